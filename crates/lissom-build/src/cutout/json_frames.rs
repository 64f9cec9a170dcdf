//! A frame of a TexturePacker sheet as a [`Cutout`].
//!
//! A frame's width and height are those of the upright sprite, even where it lies turned clockwise.

use serde_json::{Value, json};

use super::{Cutout, Piece, whole_pixels};
use crate::grid::Rect;
use crate::json::number;

pub fn read(frame: &Value) -> Option<Cutout> {
    let pair = |key: &str, names: [&str; 2]| {
        let [first, second] = names.map(|name| whole_pixels(number(&frame[key][name])?));
        first.zip(second)
    };
    let ((page_x, page_y), size) = (pair("frame", ["x", "y"])?, pair("frame", ["w", "h"])?);
    let trimmed = frame["trimmed"] != false && frame["spriteSourceSize"].is_object();
    let ((x, y), (width, height)) = if trimmed {
        (pair("spriteSourceSize", ["x", "y"])?, pair("sourceSize", ["w", "h"])?)
    } else {
        ((0, 0), size)
    };
    let in_sprite = Rect { x, y, width: size.0, height: size.1 };
    let piece = Piece { in_sprite, page_x, page_y, rotated: frame["rotated"] == true };
    Some(Cutout { width, height, pieces: vec![piece] })
}

/// Sets the keys that place a sprite of one piece, and leaves all others.
pub fn write(frame: &mut Value, cutout: &Cutout) {
    let Piece { in_sprite, page_x, page_y, rotated } = cutout.pieces[0];
    frame["frame"] = rect(Rect { x: page_x, y: page_y, ..in_sprite });
    frame["rotated"] = rotated.into();
    frame["trimmed"] = (in_sprite.area() != cutout.width * cutout.height).into();
    frame["spriteSourceSize"] = rect(in_sprite);
    frame["sourceSize"] = size(cutout.width, cutout.height);
}

pub fn rect(Rect { x, y, width, height }: Rect) -> Value {
    json!({ "x": x, "y": y, "w": width, "h": height })
}

pub fn size(width: usize, height: usize) -> Value {
    json!({ "w": width, "h": height })
}

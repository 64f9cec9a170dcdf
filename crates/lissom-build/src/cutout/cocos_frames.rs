//! A frame of a Cocos sheet as a [`Cutout`].
//!
//! A frame's size is that of the upright sprite, even where it lies turned clockwise. Its offset
//! runs from the centre of the untrimmed sprite to the centre of the kept part, with y upwards.

use plist::{Dictionary, Value};

use super::{Cutout, Piece, whole_pixels};
use crate::grid::Rect;

/// The keys for a frame's rectangle, offset, untrimmed size and rotation.
type Keys = [&'static str; 4];
const FORMAT_2: Keys = ["frame", "offset", "sourceSize", "rotated"];
const FORMAT_3: Keys = ["textureRect", "spriteOffset", "spriteSourceSize", "textureRotated"];
/// Format 0 has a key for each number of the first three.
const FORMAT_0: [&str; 8] =
    ["x", "y", "width", "height", "offsetX", "offsetY", "originalWidth", "originalHeight"];

/// `None` for format 0. Format 1 is format 2 without rotation. An empty frame takes format 3.
fn keys(frame: &Dictionary) -> Option<Keys> {
    let keys = if frame.contains_key("frame") { FORMAT_2 } else { FORMAT_3 };
    (!frame.contains_key("width")).then_some(keys)
}

pub fn read(frame: &Dictionary) -> Option<Cutout> {
    let mut numbers: Vec<f64> = Vec::new();
    let keys = keys(frame);
    for key in keys.as_ref().map_or(&FORMAT_0[..], |keys| &keys[..3]) {
        match frame.get(key)? {
            Value::String(text) => numbers.extend(
                text.split(['{', '}', ',']).filter_map(|number| number.trim().parse::<f64>().ok()),
            ),
            number => {
                numbers.push(number.as_real().or(number.as_signed_integer().map(|n| n as f64))?)
            }
        }
    }
    let [page_x, page_y, width, height, right, up, full_width, full_height] = numbers[..] else {
        return None;
    };
    // Old tools wrote these negative.
    let (full_width, full_height) = (full_width.abs(), full_height.abs());
    let in_sprite = Rect {
        x: whole_pixels((full_width - width) / 2.0 + right)?,
        y: whole_pixels((full_height - height) / 2.0 - up)?,
        width: whole_pixels(width)?,
        height: whole_pixels(height)?,
    };
    let rotated = keys.and_then(|keys| frame.get(keys[3])?.as_boolean()) == Some(true);
    let piece =
        Piece { in_sprite, page_x: whole_pixels(page_x)?, page_y: whole_pixels(page_y)?, rotated };
    Some(Cutout {
        width: whole_pixels(full_width)?,
        height: whole_pixels(full_height)?,
        pieces: vec![piece],
    })
}

/// Sets the keys that place a sprite of one piece, in the frame's own format, and leaves all others.
pub fn write(frame: &mut Dictionary, cutout: &Cutout) {
    let Piece { in_sprite, page_x, page_y, rotated } = cutout.pieces[0];
    let Rect { x, y, width, height } = in_sprite;
    let right = ((2 * x + width) as f64 - cutout.width as f64) / 2.0;
    let up = (cutout.height as f64 - (2 * y + height) as f64) / 2.0;
    let Some(keys) = keys(frame) else {
        let whole = |pixels: usize| Value::from(pixels as u64);
        let place = [page_x, page_y, width, height].map(whole);
        let rest = [right.into(), up.into(), whole(cutout.width), whole(cutout.height)];
        frame.extend(FORMAT_0.map(String::from).into_iter().zip(place.into_iter().chain(rest)));
        return;
    };
    let rect = |x, y| Value::from(format!("{{{{{x},{y}}},{{{width},{height}}}}}"));
    let values =
        [rect(page_x, page_y), pair(right, up), pair(cutout.width, cutout.height), rotated.into()];
    frame.extend(keys.map(String::from).into_iter().zip(values));
    if keys == FORMAT_3 {
        frame.insert("spriteSize".into(), pair(width, height));
    }
    for key in ["sourceColorRect", "spriteColorRect"] {
        if let Some(kept) = frame.get_mut(key) {
            *kept = rect(x, y);
        }
    }
}

/// A point or a size.
pub fn pair<T: std::fmt::Display>(first: T, second: T) -> Value {
    format!("{{{first},{second}}}").into()
}

//! libGDX's text atlas in its older form, with keys in a fixed order. New versions read it too.

use super::{Atlas, File};
use crate::{cutout::Piece, grid::Rect};

pub fn write(atlas: &Atlas) -> File {
    let mut text = String::new();
    for (page, image) in atlas.pages() {
        text += &format!("\n{image}\nsize: {}, {}\n", page.width, page.height);
        text += "format: RGBA8888\nfilter: Linear, Linear\nrepeat: none\n";
        if atlas.premultiplied {
            text += "pma: true\n";
        }
        for (frame, cutout) in atlas.frames_of(page) {
            let Piece { in_sprite, page_x, page_y, .. } = cutout.pieces[0];
            let Rect { x, width, height, .. } = in_sprite;
            text += &format!("{}\n  rotate: false\n", frame.name);
            text += &format!("  xy: {page_x}, {page_y}\n  size: {width}, {height}\n");
            if let Some([left, top, right, bottom]) = atlas.border_pixels(frame) {
                text += &format!("  split: {left}, {right}, {top}, {bottom}\n");
            }
            let from_bottom = cutout.height - in_sprite.rows().end;
            text += &format!("  orig: {}, {}\n", cutout.width, cutout.height);
            text += &format!("  offset: {x}, {from_bottom}\n  index: -1\n");
        }
    }
    File { name: format!("{}.atlas", atlas.name), bytes: text.into_bytes() }
}

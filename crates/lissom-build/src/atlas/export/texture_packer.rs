//! TexturePacker's JSON: a hash for each page, and for several pages Phaser's multi-atlas too.

use serde_json::{Map, Value, json};

use super::{Atlas, File, Frame, page_stem};
use crate::cutout::{Cutout, json_frames};
use crate::grid::Rect;

pub fn write(atlas: &Atlas) -> Vec<File> {
    let page_count = atlas.layout.pages.len();
    let sheet_name = |page| format!("{}.json", page_stem(atlas.name, page));
    let file = |name, sheet: Value| File { name, bytes: sheet.to_string().into_bytes() };
    let (mut files, mut textures) = (Vec::new(), Vec::new());
    for (index, (page, image)) in atlas.pages().enumerate() {
        let frames =
            || atlas.frames_of(page).map(|(frame, cutout)| (frame, describe(atlas, frame, cutout)));
        let mut meta = json!({
            "app": "Lissom",
            "image": image,
            "format": "RGBA8888",
            "size": json_frames::size(page.width, page.height),
            "scale": atlas.scale,
        });
        if atlas.premultiplied {
            meta["premultiplyAlpha"] = true.into();
        }
        if page_count > 1 {
            let named = |(frame, mut value): (&Frame, Value)| {
                value["filename"] = frame.name.as_str().into();
                value
            };
            let mut texture = meta.clone();
            texture["frames"] = frames().map(named).collect();
            textures.push(texture);
        }
        // PixiJS waits for the sheets that one links to, so a link back could make it wait forever.
        if page_count > 1 && index == 0 {
            meta["related_multi_packs"] = (1..page_count).map(sheet_name).collect();
        }
        let frames: Map<_, _> =
            frames().map(|(frame, value)| (frame.name.clone(), value)).collect();
        files.push(file(sheet_name(index), json!({ "frames": frames, "meta": meta })));
    }
    if page_count > 1 {
        let sheet = json!({ "textures": textures, "meta": { "app": "Lissom" } });
        files.push(file(format!("{}.multiatlas.json", atlas.name), sheet));
    }
    files
}

fn describe(atlas: &Atlas, frame: &Frame, cutout: &Cutout) -> Value {
    let mut value = json!({});
    json_frames::write(&mut value, cutout);
    // PixiJS reads logical borders, and Phaser the centre in pixels.
    if let Some([left, top, right, bottom]) = frame.nine_slice {
        value["borders"] = json!({ "left": left, "top": top, "right": right, "bottom": bottom });
    }
    if let Some([x, y, right, bottom]) = atlas.border_pixels(frame) {
        let (width, height) = (cutout.width - x - right, cutout.height - y - bottom);
        value["scale9Borders"] = json_frames::rect(Rect { x, y, width, height });
    }
    value
}

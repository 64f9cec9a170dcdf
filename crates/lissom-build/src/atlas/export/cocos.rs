//! Cocos's property lists, one for each page.

use plist::{Dictionary, Value};

use super::{Atlas, File, page_stem};
use crate::cutout::cocos_frames;

pub fn write(atlas: &Atlas) -> Vec<File> {
    let file = |(index, (page, image)): (usize, (_, &str))| {
        let frames = atlas.frames_of(page).map(|(frame, cutout)| {
            // Cocos2d-x reads this key without checking that it is there.
            let mut keys = Dictionary::from_iter([("aliases", Value::Array(Vec::new()))]);
            cocos_frames::write(&mut keys, cutout);
            (frame.name.as_str(), keys)
        });
        let metadata = Dictionary::from_iter([
            ("format", Value::from(3)),
            ("pixelFormat", "RGBA8888".into()),
            ("premultiplyAlpha", atlas.premultiplied.into()),
            ("realTextureFileName", image.into()),
            ("size", cocos_frames::pair(page.width, page.height)),
            ("textureFileName", image.into()),
        ]);
        let root = Dictionary::from_iter([("frames", frames.collect()), ("metadata", metadata)]);
        let mut bytes = Vec::new();
        Value::from(root).to_writer_xml(&mut bytes).expect("XML holds every value used here");
        File { name: format!("{}.plist", page_stem(atlas.name, index)), bytes }
    };
    atlas.pages().enumerate().map(file).collect()
}

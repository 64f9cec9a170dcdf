//! Translates between ID3v2, which MP3 and some WAV files carry, and our tags.

use std::io::Cursor;

use id3::frame::ExtendedText;
use id3::{Content, Tag, TagLike, Version};

use super::tags::{COMMON_NAMES, Tags};
use crate::Fault;

/// The text in the ID3v2 tag that `bytes` start with.
///
/// Players ignore a broken tag, so this takes what can be read and never fails.
pub(super) fn read(bytes: &[u8]) -> Tags {
    let tag = id3::partial_tag_ok(Tag::read_from2(Cursor::new(bytes))).unwrap_or_default();
    let mut tags = Tags::default();
    for frame in tag.frames() {
        match frame.content() {
            Content::ExtendedText(text) => tags.push(&text.description, &text.value),
            Content::Comment(note) if note.description.is_empty() => {
                tags.push("COMMENT", &note.text);
            }
            Content::Comment(note) => tags.push(&note.description, &note.text),
            Content::Text(text) => {
                if let Some((name, ..)) = COMMON_NAMES.iter().find(|(_, id, _)| *id == frame.id()) {
                    text.split('\0').for_each(|value| tags.push(name, value));
                }
            }
            _ => {}
        }
    }
    tags
}

/// An ID3v2.4 tag, or nothing when there are no tags.
pub(super) fn write(tags: &Tags) -> Result<Vec<u8>, Fault> {
    let mut tag = Tag::new();
    for (name, _) in &tags.0 {
        // A frame may not repeat, so each holds all the values of its name.
        let namesakes = tags.0.iter().filter(|(other, _)| other.eq_ignore_ascii_case(name));
        let values: Vec<_> = namesakes.map(|(_, value)| value.as_str()).collect();
        match COMMON_NAMES.iter().find(|(common, ..)| common.eq_ignore_ascii_case(name)) {
            Some((_, id, _)) => tag.set_text_values(id, values),
            None => {
                tag.add_frame(ExtendedText { description: name.clone(), value: values.join("; ") });
            }
        }
    }
    let mut bytes = Vec::new();
    if !tags.0.is_empty() {
        tag.write_to(&mut bytes, Version::Id3v24).map_err(Fault::damaged)?;
    }
    Ok(bytes)
}

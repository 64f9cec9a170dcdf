//! Cocos's sprite sheets: property lists, in XML or binary.

use std::io::Cursor;

use plist::stream::{Event, Reader};
use plist::{Dictionary, Value};

use super::{Kind, Page, Sheet};
use crate::Fault;

pub const BINARY_MAGIC: &[u8] = b"bplist";

const NAME_KEYS: [&str; 2] = ["textureFileName", "realTextureFileName"];
/// What holds a frame's place in formats 0, 1 and 2, and 3.
const PLACE_KEYS: [&str; 3] = ["width", "frame", "textureRect"];

pub struct Document {
    pub sheet: Sheet,
    root: Dictionary,
    binary: bool,
}

impl Document {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        memchr::memmem::find(bytes, b"frames")?;
        let root = parse(bytes)?.into_dictionary()?;
        let frames = root.get("frames")?.as_dictionary()?;
        let frames: Vec<_> = frames.values().map(Value::as_dictionary).collect::<Option<_>>()?;
        let first = frames.first()?;
        PLACE_KEYS.iter().find(|key| first.contains_key(key))?;
        let about = |key| root.get("metadata")?.as_dictionary()?.get(key);
        let page = Page {
            premultiplied: about("premultiplyAlpha").and_then(Value::as_boolean) == Some(true),
            ..Page::named(NAME_KEYS.iter().find_map(|key| about(key)?.as_string()))
        };
        // Polygons interlock, so a frame's rectangle holds parts of its neighbours.
        let scalable = !frames.iter().any(|frame| frame.contains_key("vertices"));
        let sheet = Sheet { kind: Kind::CocosPlist, scalable, pages: vec![page] };
        Some(Self { sheet, root, binary: bytes.starts_with(BINARY_MAGIC) })
    }

    /// A dictionary at the top level.
    pub fn section(&mut self, key: &str) -> Option<&mut Dictionary> {
        self.root.get_mut(key)?.as_dictionary_mut()
    }

    pub fn into_bytes(self) -> Result<Vec<u8>, Fault> {
        let (root, mut bytes) = (Value::from(self.root), Vec::new());
        let write = if self.binary { Value::to_writer_binary } else { Value::to_writer_xml };
        write(&root, &mut bytes).map_err(Fault::damaged)?;
        Ok(bytes)
    }
}

/// A binary list can use one value many times over, and so come to far more than any sheet does.
fn parse(bytes: &[u8]) -> Option<Value> {
    let mut room = 4 * bytes.len() * size_of::<Value>();
    let events = Reader::new(Cursor::new(bytes)).map_while(|event| {
        let held_bytes = match &event {
            Ok(Event::String(text)) => text.len(),
            Ok(Event::Data(data)) => data.len(),
            _ => 0,
        };
        room = room.checked_sub(size_of::<Value>() + held_bytes)?;
        Some(event)
    });
    Value::from_events(events).ok()
}

//! Sheets that are edited as text, so that all but the edited name stays as it was.

use std::{borrow::Cow, ops::Range};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::Fault;

/// A decoded file.
pub struct Text<'a> {
    text: Cow<'a, str>,
    encoding: &'static Encoding,
    lossy: bool,
}

/// Where a name is written, and by what rules.
pub struct Place {
    pub range: Range<usize>,
    pub syntax: Syntax,
}

/// What surrounds a name.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// The name is a line of its own.
    Line,
    /// The name and its quotes, if it has any, follow `key=`. There are no escapes.
    Quoted,
    /// The name is between the quotes of an XML attribute.
    XmlAttribute,
}

impl Place {
    /// The place of `part`, which must be a slice of `whole`.
    pub fn of(part: &str, whole: &str, syntax: Syntax) -> Self {
        let start = part.as_ptr().addr() - whole.as_ptr().addr();
        Self { range: start..start + part.len(), syntax }
    }
}

impl<'a> Text<'a> {
    pub fn decode(bytes: &'a [u8]) -> Self {
        let (text, encoding, lossy) = UTF_8.decode(bytes);
        Self { text, encoding, lossy }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The file with another name at `place`, in the encoding that an XML header would declare.
    pub fn replaced(self, place: &Place, name: &str) -> Result<Vec<u8>, Fault> {
        if self.lossy {
            return Err(Fault::Unsupported("an encoding other than UTF-8 or UTF-16".into()));
        }
        let written = match place.syntax {
            Syntax::Line if !name.contains([':', '\r', '\n']) => name.into(),
            Syntax::Quoted if !name.contains(['"', '\r', '\n']) => format!("\"{name}\"").into(),
            Syntax::XmlAttribute => quick_xml::escape::escape(name),
            _ => return Err(Fault::Unsupported(format!("a format that cannot name {name:?}"))),
        };
        let mut text = self.text.into_owned();
        text.replace_range(place.range.clone(), &written);
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        Ok(if self.encoding == UTF_16LE {
            units.flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            units.flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        })
    }
}

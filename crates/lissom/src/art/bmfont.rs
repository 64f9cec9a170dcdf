//! Reads AngelCode's BMFont files. The text and XML forms are both tags with `key=value` fields.

use crate::Error;

/// The names of a font's page images, by page number, as they are written in its file.
pub fn page_files(source: &str) -> Result<Vec<&str>, Error> {
    let mut files = Vec::new();
    let count = tags(source).filter(|tag| tag.name == "page").count();
    files.resize(count, "");
    for page in tags(source).filter(|tag| tag.name == "page") {
        let file = files.get_mut(page.number("id")? as usize).ok_or(Error::BadFont("id"))?;
        *file = page.field("file")?;
    }
    if files.is_empty() { Err(Error::BadFont("page")) } else { Ok(files) }
}

/// A line of the text form, or an element of the XML form.
#[derive(Clone, Copy)]
pub(super) struct Tag<'a> {
    pub name: &'a str,
    fields: &'a str,
}

pub(super) fn tags(source: &str) -> impl Iterator<Item = Tag<'_>> {
    let is_xml = source.bytes().find(u8::is_ascii_graphic) == Some(b'<');
    let mut rest = source;
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let tag;
        (tag, rest) = split(rest, |byte| byte == if is_xml { b'<' } else { b'\n' });
        let (name, fields) = split(tag.trim_ascii(), |byte| byte.is_ascii_whitespace());
        Some(Tag { name, fields })
    })
}

/// What comes before and after the first ASCII character that `is_divider` accepts.
fn split(text: &str, is_divider: impl Fn(u8) -> bool) -> (&str, &str) {
    let halves = |at: usize| text.get(..at).zip(text.get(at + 1..));
    text.bytes().position(is_divider).and_then(halves).unwrap_or((text, ""))
}

impl<'a> Tag<'a> {
    fn field(self, wanted: &'static str) -> Result<&'a str, Error> {
        let mut rest = self.fields;
        while !rest.is_empty() {
            let (key, after) = split(rest, |byte| byte == b'=');
            let value;
            (value, rest) = match after.as_bytes().first() {
                Some(&quote @ (b'"' | b'\'')) => {
                    split(split(after, |_| true).1, |byte| byte == quote)
                }
                _ => split(after, |byte| byte.is_ascii_whitespace()),
            };
            if key.trim_ascii() == wanted {
                return Ok(value);
            }
        }
        Err(Error::BadFont(wanted))
    }

    /// A whole number.
    pub fn number(self, key: &'static str) -> Result<i32, Error> {
        self.field(key)?.parse().map_err(|_| Error::BadFont(key))
    }

    /// A length. Some exporters write fractions.
    pub fn length(self, key: &'static str) -> Result<f32, Error> {
        // The standard parser of floats is 10 kB of WebAssembly.
        let (whole, fraction) = split(self.field(key)?, |byte| byte == b'.');
        let mut value = whole.parse::<i32>().map_err(|_| Error::BadFont(key))? as f32;
        let mut unit = if whole.as_bytes().first() == Some(&b'-') { -1.0 } else { 1.0 };
        for digit in fraction.bytes().take_while(u8::is_ascii_digit) {
            unit /= 10.0;
            value += unit * f32::from(digit - b'0');
        }
        Ok(value)
    }
}

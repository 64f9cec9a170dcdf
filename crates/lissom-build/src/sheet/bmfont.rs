//! AngelCode's bitmap fonts in their text and binary forms.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    Found, Kind, Page, Sheet,
    text::{Place, Syntax},
};

/// Reads the text form, whose lines are a tag and `key=value` pairs.
pub fn find_in_text(text: &str) -> Option<Found<Place>> {
    let mut lines = text.lines().filter_map(|line| line.trim().split_once([' ', '\t'])).peekable();
    lines.peek().filter(|(tag, _)| matches!(*tag, "info" | "common"))?;
    let (mut files, mut data) = (Vec::new(), false);
    for (tag, pairs) in lines {
        match tag {
            "page" => files.push(value(pairs, "file")?),
            "common" => data |= value(pairs, "packed") == Some("1"),
            "distanceField" => data |= value(pairs, "fieldType").map(unquoted) != Some("none"),
            _ => {}
        }
    }
    let page = |file| Page { data, ..Page::named(Some(unquoted(file))) };
    let pages = files.into_iter().map(|file| (page(file), Place::of(file, text, Syntax::Quoted)));
    Found::new(Kind::BmFont, pages)
}

/// The value of `key`, with its quotes.
fn value<'a>(pairs: &'a str, key: &str) -> Option<&'a str> {
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"(\w+)\s*=\s*("[^"]*"|\S*)"#).expect("a valid pattern"));
    Some(PAIR.captures_iter(pairs).find(|pair| &pair[1] == key)?.get(2)?.as_str())
}

fn unquoted(value: &str) -> &str {
    value.trim_matches('"')
}

/// The binary form: blocks of a type, a length and a body.
pub struct Binary<'a> {
    pub sheet: Sheet,
    bytes: &'a [u8],
    /// The body of the block that holds the pages' names, each ended by a zero.
    names: Range<usize>,
}

impl<'a> Binary<'a> {
    const MAGIC: &'static [u8] = b"BMF\x03";
    const COMMON_BLOCK: u8 = 2;
    const PAGES_BLOCK: u8 = 3;
    /// The specification's "bit 7", which writers count from either end.
    const PACKED_BITS: u8 = 0x81;

    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let (mut rest, mut data) = (bytes.strip_prefix(Self::MAGIC)?, false);
        loop {
            let (&[block, length @ ..], tail) = rest.split_first_chunk::<5>()?;
            let (body, after) = tail.split_at_checked(u32::from_le_bytes(length) as usize)?;
            if block == Self::COMMON_BLOCK {
                data = body.get(10)? & Self::PACKED_BITS != 0;
            } else if block == Self::PAGES_BLOCK {
                let names = body.strip_suffix(&[0])?.split(|&byte| byte == 0);
                let page =
                    |name| Page { data, ..Page::named(Some(&String::from_utf8_lossy(name))) };
                let pages = names.map(page).collect();
                let sheet = Sheet { kind: Kind::BmFont, scalable: false, pages };
                let start = bytes.len() - tail.len();
                return Some(Self { sheet, bytes, names: start..start + body.len() });
            }
            rest = after;
        }
    }

    /// Readers expect names of one length, so the caller renames all pages alike.
    pub fn renamed(&self, page: usize, image: &str) -> Vec<u8> {
        let mut names: Vec<_> = self.bytes[self.names.clone()].split(|&byte| byte == 0).collect();
        names[page] = image.as_bytes();
        let body = names.join(&0);
        let length = (body.len() as u32).to_le_bytes();
        let before = &self.bytes[..self.names.start - length.len()];
        [before, &length, &body, &self.bytes[self.names.end..]].concat()
    }
}

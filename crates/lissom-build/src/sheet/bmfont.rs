//! AngelCode's bitmap fonts in their text and binary forms.

use std::sync::LazyLock;

use regex::Regex;

use super::{Kind, Page, Sheet};

/// Reads the text form, whose lines are a tag and `key=value` pairs.
pub fn find_in_text(text: &str) -> Option<Sheet> {
    let mut lines =
        text.split(['\r', '\n']).filter_map(|line| line.trim().split_once([' ', '\t'])).peekable();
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
    Sheet::new(Kind::BmFont, files.into_iter().map(page))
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

/// Reads the binary form: blocks of a type, a length and a body.
pub fn find_in_binary(bytes: &[u8]) -> Option<Sheet> {
    const COMMON_BLOCK: u8 = 2;
    const PAGES_BLOCK: u8 = 3;
    /// The specification's "bit 7", which writers count from either end.
    const PACKED_BITS: u8 = 0x81;

    let (mut rest, mut data) = (bytes.strip_prefix(b"BMF\x03")?, false);
    loop {
        let (&[block, length @ ..], tail) = rest.split_first_chunk::<5>()?;
        let (body, after) = tail.split_at_checked(u32::from_le_bytes(length) as usize)?;
        if block == COMMON_BLOCK {
            data = body.get(10)? & PACKED_BITS != 0;
        } else if block == PAGES_BLOCK {
            let names = body.strip_suffix(&[0])?.split(|&byte| byte == 0);
            let page = |name| Page { data, ..Page::named(Some(&String::from_utf8_lossy(name))) };
            return Sheet::new(Kind::BmFont, names.map(page));
        }
        rest = after;
    }
}

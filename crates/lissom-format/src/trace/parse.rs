//! Reads a trace as it was recorded, or as someone typed, pasted and saved it.

use percent_encoding::percent_decode_str;

use super::{Trace, Use, VERSION};

/// Why a trace could not be read. Lines count from 1.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is in a legacy encoding, or is no text at all.
    #[error("line {0} is not Unicode text. Save the list as plain text in UTF-8.")]
    NotText(usize),
    /// A later Lissom wrote it.
    #[error("the trace has version {0}, and this Lissom reads up to {VERSION}. Upgrade Lissom.")]
    TooNew(u32),
    /// A line is a row of a table.
    #[error(
        "line {0} has several columns. Give a path on each line, alone or after a time with its unit, as in `1250ms art/hero.png`."
    )]
    Columns(usize),
    /// It has no paths, as when a recording was stopped before the game was opened.
    #[error("it names no files. Record a playthrough, or list a path on each line.")]
    Empty,
    /// It is rich text or markup.
    #[error("it is {0}, not a list. Save it as plain text, with a path on each line.")]
    NotAList(&'static str),
}

impl Trace {
    /// Reads a file in UTF-8, or in UTF-16 with its byte order mark. Each heading in it starts
    /// another playthrough, and they are [merged](Self::merge).
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n");
        for (start, kind) in [("{\\rtf", "rich text"), ("{\"", "JSON"), ("<!", "a web page")] {
            if text.starts_with(start) {
                return Err(Error::NotAList(kind));
            }
        }
        let (mut earlier, mut uses, mut is_escaped) = (Vec::new(), Vec::new(), false);
        for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
            // Joined files have a mark in the middle, and DOS ends one with a character.
            let line = line.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\x1a".contains(c));
            if let Some(Ok(version)) = line.strip_prefix("# lissom trace ").map(str::parse) {
                is_escaped = true;
                earlier.push(Self { uses: std::mem::take(&mut uses) });
                if version > VERSION {
                    return Err(Error::TooNew(version));
                }
            }
            if line.starts_with('#') || line.starts_with("// ") || matches!(line, "[" | "]") {
                continue;
            }
            if line.contains(['\u{fffd}', '\0']) {
                return Err(Error::NotText(number));
            }
            let timed = line
                .split_once(char::is_whitespace)
                .and_then(|(time, rest)| Some((Some(milliseconds(time)?), rest.trim_start())));
            let (at_ms, typed) = timed.unwrap_or_else(|| (None, without_bullet(line)));
            if typed.contains('\t') {
                return Err(Error::Columns(number));
            }
            let mut path = tidy(typed);
            if is_escaped {
                path = percent_decode_str(&path).decode_utf8_lossy().into_owned();
            }
            if !path.is_empty() {
                uses.push(Use { path, at_ms });
            }
        }
        earlier.push(Self { uses });
        Some(Self::merge(&earlier)).filter(|trace| !trace.uses.is_empty()).ok_or(Error::Empty)
    }
}

/// Reads `1250ms`, `1.25s` or `1,25s`.
fn milliseconds(time: &str) -> Option<u32> {
    let (number, unit_ms) = match time.strip_suffix("ms") {
        Some(number) => (number, 1.0),
        None => (time.strip_suffix('s')?, 1000.0),
    };
    let is_plain = number.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
    let number: f64 = number.replace(',', ".").parse().ok().filter(|_| is_plain)?;
    Some((number * unit_ms).round() as u32)
}

fn without_bullet(line: &str) -> &str {
    line.strip_prefix(['-', '*', '•'])
        .filter(|rest| rest.starts_with(char::is_whitespace))
        .map_or(line, str::trim_start)
}

/// Drops quotes and a list's commas, and spells the path with single forward slashes.
fn tidy(typed: &str) -> String {
    let bare = typed.trim_end_matches([',', ';']).trim_end();
    let unquoted = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”')]
        .into_iter()
        .find_map(|(open, close)| bare.strip_prefix(open)?.strip_suffix(close))
        .unwrap_or(bare);
    let parts = unquoted.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

//! Which files a playthrough used, in the order of their first use.
//!
//! ```text
//! # lissom trace 1
//!       0ms  index.html
//!    1250ms  art/hero.png
//!            music/boss.ogg
//! ```
//!
//! The heading and the times may be left out, so a plain list of paths is a trace too. Reading
//! one takes the `traces` feature, which a game that only records does without.

#[cfg(feature = "traces")]
mod merge;
#[cfg(feature = "traces")]
mod parse;
#[cfg(feature = "traces")]
mod resolve;
#[cfg(all(test, feature = "traces"))]
mod tests;

use std::fmt::Write;

#[cfg(feature = "traces")]
pub use self::parse::Error;

/// The version that this crate writes, and the newest that it reads.
pub const VERSION: u32 = 1;
/// The first line of a trace of this version.
pub const HEADING: &str = "# lissom trace 1\n";

/// Files in the order in which they are needed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    /// Each path once.
    pub uses: Vec<Use>,
}

/// The first use of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Use {
    /// Its logical path.
    pub path: String,
    /// Milliseconds since the playthrough began. A typed line has none.
    pub at_ms: Option<u32>,
}

impl Trace {
    /// The trace as a file holds it.
    pub fn to_text(&self) -> String {
        let mut text = String::from(HEADING);
        self.uses.iter().for_each(|used| write_line(&mut text, &used.path, used.at_ms));
        text
    }
}

/// Appends one use to a text that starts with [`HEADING`]. A path may be written again: readers
/// keep its first line.
pub fn write_line(text: &mut String, path: &str, at_ms: Option<u32>) {
    let _ = match at_ms {
        Some(ms) => write!(text, "{ms:7}ms  "),
        None => text.write_str("           "),
    };
    for (at, letter) in path.char_indices() {
        // Whatever a reader would take for a typist's decoration, or for a time.
        let is_at_edge = at == 0 || at + letter.len_utf8() == path.len();
        let is_escaped = letter < ' '
            || matches!(letter, '%' | '\\' | '"' | '\u{feff}')
            || letter.is_whitespace() && (is_at_edge || at_ms.is_none())
            || is_at_edge && matches!(letter, '#' | '\'' | '`' | ',' | ';');
        if is_escaped {
            for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(text, "%{byte:02X}");
            }
        } else {
            text.push(letter);
        }
    }
    text.push('\n');
}

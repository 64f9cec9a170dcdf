//! What an account has seen. It is text, since that is what browsers and mini-game hosts store.
//!
//! ```text
//! lissom-marks 1
//! ACCOUNT
//! DAY EARLIEST_DAY ID<tab>KEY
//! end
//! ```

use std::fmt;

const HEAD: &str = "lissom-marks ";
const VERSION_LINE: &str = "1\n";
const END: &str = "\nend";

/// When a dot was seen, in the game's days since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    /// The latest day that the clock had shown by then.
    pub day: u32,
    /// The earliest that it has shown since. It is less only if the clock was set back.
    pub earliest_day: u32,
}

/// The marks of one account. `to_string` gives the text to store.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks<'a> {
    /// Whose they are.
    pub account: &'a str,
    /// Each dot's id, with its keys after tabs, and its mark.
    pub seen: Vec<(&'a str, Mark)>,
}

/// Why stored marks could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MarksError {
    /// They are cut short, or are something else.
    #[error("The stored marks are damaged. Log in without them.")]
    Damaged,
    /// A later Lissom wrote them.
    #[error("The stored marks are of a later version. Upgrade Lissom.")]
    TooNew,
}

impl<'a> Marks<'a> {
    /// Reads stored marks.
    pub fn parse(text: &'a str) -> Result<Self, MarksError> {
        let whole = text.trim_ascii_end().strip_prefix(HEAD).and_then(|all| all.strip_suffix(END));
        let body = whole.ok_or(MarksError::Damaged)?;
        let mut lines = body.strip_prefix(VERSION_LINE).ok_or(MarksError::TooNew)?.split('\n');
        let mut marks = Self { account: lines.next().unwrap_or_default(), seen: Vec::new() };
        for line in lines {
            marks.seen.push(mark(line).ok_or(MarksError::Damaged)?);
        }
        Ok(marks)
    }
}

fn mark(line: &str) -> Option<(&str, Mark)> {
    let (day, rest) = line.split_once(' ')?;
    let (earliest_day, dot) = rest.split_once(' ')?;
    Some((dot, Mark { day: day.parse().ok()?, earliest_day: earliest_day.parse().ok()? }))
}

impl fmt::Display for Marks<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{HEAD}{VERSION_LINE}{}", self.account)?;
        for (dot, Mark { day, earliest_day }) in &self.seen {
            write!(out, "\n{day} {earliest_day} {dot}")?;
        }
        out.write_str(END)
    }
}

//! All that the command prints goes through here.
//!
//! A reader that has gone, as `head` does, is no reason to fail work that is done. Control
//! characters in file names are kept from acting on the terminal.

use std::fmt::Display;
use std::io::{Write, stderr, stdout};

use console::{Style, style};

/// The rest of a longer list is in a report.
const MAX_LISTED: usize = 50;

/// Prints a result.
pub fn say(line: &str) {
    say_in(&Style::new(), line);
}

pub fn say_in(style: &Style, line: &str) {
    say_exactly(style.apply_to(printable(line)));
}

/// Prints what a program will read, such as JSON.
pub fn say_exactly(text: impl Display) {
    let _ = writeln!(stdout(), "{text}");
}

/// Prints progress, which a script that reads the results does not want.
pub fn mention(line: &str) {
    let _ = writeln!(stderr(), "{}", printable(line));
}

pub fn warn(warning: &str) {
    let label = style("warning:").for_stderr().yellow().bold();
    let _ = writeln!(stderr(), "{label} {}", printable(warning));
}

pub fn fail(error: &str) {
    let label = style("error:").for_stderr().red().bold();
    let _ = writeln!(stderr(), "{label} {}", printable(error));
}

fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// "1 file", or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first lines of a list, and then the number of the rest.
pub fn listed(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more =
        (lines.len() > MAX_LISTED).then(|| format!("and {} more.", lines.len() - MAX_LISTED));
    lines.take(MAX_LISTED).chain(more)
}

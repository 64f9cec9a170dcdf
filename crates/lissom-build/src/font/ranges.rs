//! Ranges of characters, as people type them.

use std::{collections::BTreeSet, ops::RangeInclusive, sync::LazyLock};

use regex::Regex;

/// A part of a list that is not a range, or could be read in two ways.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "\"{0}\" is not a range of characters. \
     Write it from low to high, like \"U+0020-007E\", \"0x4E00-0x9FFF\" or \"a-z\"."
)]
pub struct BadRange(pub String);

/// The characters in a list of ranges that commas or spaces separate.
///
/// A range is `U+0020-007E`, `0x4E00-0x9FFF`, `U+30??`, `a-z`, `a-zA-Z`, or one code or character.
///
/// # Errors
///
/// For the first part that is none of these. `1024-1279` is refused: it could be decimal or hex.
pub fn parse_ranges(text: &str) -> Result<BTreeSet<char>, BadRange> {
    static DASH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s*(?:[-–—]|\.\.)\s*").expect("a valid pattern"));
    let mut characters = BTreeSet::new();
    let text = DASH.replace_all(text, "-");
    let parts = text.split(|next: char| matches!(next, ',' | ';') || next.is_ascii_whitespace());
    for part in parts.filter(|part| !part.is_empty()) {
        let is_sound =
            |range: &RangeInclusive<u32>| !range.is_empty() && *range.end() <= char::MAX.into();
        let ranges = codes(part).map(|range| vec![range]).or_else(|| literals(part));
        let ranges = ranges.filter(|ranges| ranges.iter().all(is_sound));
        let ranges = ranges.ok_or_else(|| BadRange(part.into()))?;
        characters.extend(ranges.into_iter().flatten().filter_map(char::from_u32));
    }
    Ok(characters)
}

/// `U+0020-007E`, `U+20AC` or `U+30??`.
fn codes(part: &str) -> Option<RangeInclusive<u32>> {
    let part = part.to_ascii_lowercase();
    let (first, last) = part.split_once('-').unwrap_or((&part, &part));
    let [first_digits, last_digits] = [first, last]
        .map(|code| ["u+", "0x", "\\u"].iter().find_map(|prefix| code.strip_prefix(prefix)));
    // Code charts leave the prefix out, and show hex by a leading zero or a letter.
    let as_in_charts = first.len() >= 4
        && (first.starts_with('0') || part.contains(|digit| matches!(digit, 'a'..='f')));
    let first = first_digits.or(as_in_charts.then_some(first))?;
    let hex = |digits: &str, wildcard| u32::from_str_radix(&digits.replace('?', wildcard), 16).ok();
    Some(hex(first, "0")?..=hex(last_digits.unwrap_or(last), "f")?)
}

/// `€`, `a-z` or `a-zA-Z`.
fn literals(part: &str) -> Option<Vec<RangeInclusive<u32>>> {
    let range = |characters: &[char]| match *characters {
        [first, '-', last] => Some(first.into()..=last.into()),
        [only] if only.len_utf8() == part.len() => Some(only.into()..=only.into()),
        _ => None,
    };
    part.chars().collect::<Vec<_>>().chunks(3).map(range).collect()
}

//! Gathers the characters that a subset font must keep.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::error::{Error, Result};
use crate::font::parse_ranges;
use crate::settings::Subset;
use crate::survey::Asset;

/// Characters as JSON and scripts spell them: `\u4e2d`, `\u{4e2d}`, `\U00004e2d`, `\xfc`.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let spellings = r"((?:\\u[[:xdigit:]]{4})+)|\\u\{([[:xdigit:]]+)\}|\\U([[:xdigit:]]{8})|\\x([[:xdigit:]]{2})";
    Regex::new(spellings).expect("a valid pattern")
});

pub(super) fn wanted(font: &Asset, subset: &Subset, assets: &[Asset]) -> Result<BTreeSet<char>> {
    let fault = |fault: String| Error::Settings(format!("{} cannot be subset: {fault}", font.path));
    let mut characters = BTreeSet::new();
    for ranges in subset.ranges.iter().flat_map(|ranges| ranges.items()) {
        characters.extend(parse_ranges(ranges).map_err(|error| fault(error.to_string()))?);
    }
    for patterns in subset.text.iter().flat_map(|text| text.each()) {
        let texts: Vec<_> = assets.iter().filter(|asset| patterns.matches(&asset.path)).collect();
        if texts.is_empty() {
            return Err(fault(format!(
                "its `text` {patterns} matches no file of the build. Patterns start from the game's folder."
            )));
        }
        for asset in texts {
            let bytes = asset.blob.read()?;
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            if is_malformed || text.contains('\0') {
                return Err(fault(format!(
                    "{} is not Unicode text. Save it as UTF-8, or match only text files.",
                    asset.path
                )));
            }
            characters.extend(text.chars().chain(escaped(&text)));
        }
    }
    if characters.is_empty() {
        Err(fault("its `subset` names no characters. Give it `text` or `ranges`.".into()))
    } else {
        Ok(characters)
    }
}

fn escaped(text: &str) -> Vec<char> {
    let in_scripts = ESCAPE.captures_iter(text).flat_map(|groups| {
        let units = groups.get(1).into_iter().flat_map(|units| units.as_str().split("\\u"));
        let units = units.filter_map(|unit| u16::from_str_radix(unit, 16).ok());
        let code =
            (2..5).find_map(|group| u32::from_str_radix(groups.get(group)?.as_str(), 16).ok());
        char::decode_utf16(units).flatten().chain(code.and_then(char::from_u32))
    });
    in_scripts.chain(html_escape::decode_html_entities(text).chars()).collect()
}

#[test]
fn characters_are_found_however_they_are_spelt() {
    let text = r"\u4e2d\uD83D\uDE00 \u{6587} \xFC \U000003A9 \uD83D &#x5b57; &#31526; &eacute; &#99999999999;";
    let found: String = escaped(text).into_iter().filter(|letter| !letter.is_ascii()).collect();
    assert_eq!(found, "中😀文üΩ字符é");
}

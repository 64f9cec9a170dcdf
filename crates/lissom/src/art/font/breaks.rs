//! Where a line of Latin or CJK text may break.
//!
//! These are the rules of Unicode's annex 14 that such text meets. Its full tables would add a
//! sixth to the download.

/// Closing marks, and the small kana and signs that belong to the letter before.
const NEVER_FIRST: &str = ",.!?:;%)]}’”…、。，．！？：；％）］｝〉》」』】〕・ー々～ぁぃぅぇぉっゃゅょァィゥェォッャュョ\u{3099}\u{309A}";
/// Opening marks and currency signs.
const NEVER_LAST: &str = "([{‘“$£¥（［｛〈《「『【〔￥";

/// Whether a letter is a space that a line may break after, and that may hang past its end.
pub(super) fn is_space(letter: char) -> bool {
    matches!(letter, ' ' | '\t' | '\u{3000}')
}

/// Whether a letter takes no room and draws nothing.
pub(super) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\r' | '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}')
}

/// Ideographs, kana, Hangul, full-width forms and emoji, which need no space between words.
pub(super) fn is_wide(letter: char) -> bool {
    matches!(letter, '\u{2E80}'..='\u{FAFF}' | '\u{FF00}'..='\u{FFEF}' | '\u{1F000}'..)
}

pub(super) fn may_break(before: char, after: char) -> bool {
    let is_glue = |letter| matches!(letter, '\u{A0}' | '\u{202F}' | '\u{2060}' | '\u{200D}');
    let is_in = |letters: &str, letter| letters.chars().any(|other| other == letter);
    let is_gap = is_space(before)
        || matches!(before, '\u{200B}' | '–' | '—')
        || (before == '-' && !after.is_ascii_digit())
        || is_wide(before)
        || is_wide(after);
    let is_glued = is_space(after) || is_glue(before) || is_glue(after);
    is_gap && !(is_glued || is_in(NEVER_FIRST, after) || is_in(NEVER_LAST, before))
}

//! What designers write in cells, and what spreadsheets make of it.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

/// Only letters and digits, in lower case.
pub(super) fn fold(text: &str) -> String {
    text.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A whole number without what a cell's format adds, as in `1,001.00`. Other text is unchanged.
pub(super) fn plain(text: &str) -> String {
    static WHOLE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"^(?:'|=")?(?:\+|([-−–]))?([0-9]+|[1-9][0-9]{0,2}(?:[, '’][0-9]{3})+)(?:\.0{1,2})?"?$"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.to_owned();
    }
    match WHOLE.captures(&text.nfkc().collect::<String>()) {
        Some(parts) => {
            let sign = parts.get(1).map(|_| '-');
            sign.into_iter().chain(parts[2].chars().filter(char::is_ascii_digit)).collect()
        }
        None => text.nfc().collect(),
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a cell says that there is no parent or feature.
pub(super) fn is_nothing(text: &str) -> bool {
    text == "-1" || matches!(fold(text).as_str(), "" | "0" | "none" | "null" | "nil" | "na" | "无")
}

/// Whether a spreadsheet has lost what was typed: a failed formula, a date, or `1.2E+11`.
pub(super) fn is_spoilt(text: &str) -> bool {
    static SPOILT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(#N/A|#[A-Z/0]+[!?]|[0-9]([.,][0-9]+)?[eE]\+[0-9]+)$")
            .expect("a valid pattern")
    });
    SPOILT.is_match(text)
}

/// Whether a cell names a type, as those in the row under a header often do.
pub(super) fn is_type(text: &str) -> bool {
    let word = fold(text.split(['#', '&', '(', ',', '!']).next().unwrap_or(""));
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    matches!(stem, "int" | "uint" | "integer" | "long" | "number" | "string" | "str")
}

/// A code, or the usual word for it, in lower case.
pub(super) fn word(text: &str) -> String {
    let plain = plain(text);
    if let Ok(code) = plain.parse::<i64>() {
        return code.to_string();
    }
    let usual = match fold(text).as_str() {
        "" | "default" => "",
        "frontend" | "local" | "前端" | "客户端" => "client",
        "backend" | "后端" | "服务端" | "服务器" => "server",
        "realtime" | "实时" | "及时" => "live",
        "perlogin" | "登录" => "login",
        "daily" | "每日" | "每天" => "day",
        "weekly" | "每周" => "week",
        "reddot" | "红点" => "dot",
        "greenarrow" | "箭头" => "arrow",
        "满" => "full",
        "新" => "new",
        "auto" | "任意" => "any",
        _ => return plain.to_lowercase(),
    };
    usual.to_owned()
}

pub(super) fn flag(text: &str) -> Result<bool, &'static str> {
    match word(text).as_str() {
        "" | "0" | "no" | "n" | "false" | "否" => Ok(false),
        "1" | "yes" | "y" | "true" | "x" | "keyed" | "是" => Ok(true),
        _ => Err("0 or no, or 1 or yes"),
    }
}

/// The code of a standard show type, with nothing for `dot`; or the code or name of a further one.
pub(super) fn show_type(text: &str) -> Result<String, &'static str> {
    let word = word(text);
    let is_name = word.starts_with(char::is_alphabetic)
        && word.chars().all(|letter| letter.is_alphanumeric() || "_- ".contains(letter));
    Ok(match word.as_str() {
        "" | "0" | "dot" => String::new(),
        "arrow" => "1".into(),
        "full" => "2".into(),
        "new" => "3".into(),
        "-1" | "any" => "-1".into(),
        _ if is_name || word.parse::<u16>().is_ok() => word,
        _ => return Err("a code from -1 up, or a name such as dot, arrow, full, new or any"),
    })
}

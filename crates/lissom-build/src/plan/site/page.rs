//! Finds the place in a page for the loader's script.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::code;

/// All that may stand before a script without any of it fetching or running anything.
static PROLOGUE: LazyLock<Regex> = LazyLock::new(|| {
    code(
        r#"(?is-u)\A(?:\xEF\xBB\xBF|\s|<!--.*?-->|<title\b.*?</title\s*>|<(?:!doctype|\?xml|html|head|meta|base)\b(?:[^>"']|"[^"]*"|'[^']*')*>)*"#,
    )
});
/// A browser looks for this in the first kilobyte only.
static CHARSET: LazyLock<Regex> =
    LazyLock::new(|| code(r"(?is-u)<!--.*?-->|<script\b.*?</script|(<meta\b[^>]*charset[^>]*>)"));
static POLICY: LazyLock<Regex> =
    LazyLock::new(|| code(r#"(?i-u)<meta\b[^>]*http-equiv\s*=\s*["']?content-security-policy"#));
static FOREIGN_BASE: LazyLock<Regex> =
    LazyLock::new(|| code(r#"(?i-u)<base\b[^>]*href\s*=\s*["']?(?:\w+:)?//"#));
static MODULE: LazyLock<Regex> =
    LazyLock::new(|| code(r#"(?i-u)<script\b[^>]*type\s*=\s*["']?module"#));

/// An offset ahead of the page's own scripts, or why there is none.
pub(super) fn place_for_script(html: &[u8]) -> Result<usize, &'static str> {
    if html.iter().take(64).any(|&byte| byte == 0) {
        return Err("it is saved in UTF-16. Save it in UTF-8");
    }
    if POLICY.is_match(html) {
        return Err(
            "its Content-Security-Policy may forbid inline scripts. Send the policy as a header instead",
        );
    }
    if FOREIGN_BASE.is_match(html) {
        return Err("its <base> points to another host");
    }
    let prologue = PROLOGUE.find(html).map_or(0, |found| found.end());
    let charset = CHARSET
        .captures_iter(html)
        .find_map(|found| found.get(1))
        .filter(|found| found.start() < 1024);
    Ok(prologue.max(charset.map_or(0, |found| found.end())))
}

pub(super) fn has_modules(html: &[u8]) -> bool {
    MODULE.is_match(html)
}

#[test]
fn the_script_goes_after_the_charset_and_before_the_games_scripts() {
    for marked in [
        "<!DOCTYPE html>\r\n<html lang=en><head><meta charset=utf-8><title>a > b</title>^<script src=a.js></script>",
        "\u{feff}<!doctype html><!-- <script> <meta charset=x> --><HTML><HEAD>^<LINK rel=stylesheet href=a.css>",
        "<html><head><link rel=icon href=a.ico><meta charset=\"gbk\">^</head>",
        "<html><head><meta name=a content='1 > 0'>^</head><header></header>",
        "^<canvas></canvas><script>'<meta charset=x>'</script>",
        "^",
    ] {
        assert_eq!(
            place_for_script(marked.replace('^', "").as_bytes()).ok(),
            marked.find('^'),
            "{marked}"
        );
    }
    for refused in [
        "<\0h\0",
        "<base href='https://a/'>",
        "<meta http-equiv=\"Content-Security-Policy\" content=a>",
    ] {
        assert!(place_for_script(refused.as_bytes()).is_err(), "{refused}");
    }
}

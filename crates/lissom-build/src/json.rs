//! What readers of JSON share, and the removal of its whitespace.

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::Fault;

/// A number, which exporters may have put in quotes.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
        .filter(|number| number.is_finite())
}

/// Key order, the spelling of numbers and escapes, and a byte-order mark all stay.
pub(crate) fn minify(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let text = str::from_utf8(bytes)
        .map_err(|_| Fault::Unsupported("a text encoding other than UTF-8".into()))?;
    // Only in valid JSON is it certain which spaces mean nothing.
    serde_json::from_str::<IgnoredAny>(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Fault::damaged(format_args!("it is not strict JSON: {error}")))?;
    let (mut in_string, mut escaped) = (false, false);
    let mut output = bytes.to_vec();
    output.retain(|&byte| {
        in_string ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        in_string || !byte.is_ascii_whitespace()
    });
    Ok(output)
}

//! Removes the whitespace from JSON, and nothing else.

use serde::de::IgnoredAny;

use crate::Fault;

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

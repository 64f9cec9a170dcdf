//! Assets' ids, as records abbreviate them and as files are named after them.

use data_encoding::{BASE64, HEXLOWER};

/// Spells out an id of 22 characters as a UUID. A sub-asset's `@` suffix stays, as do other ids.
pub(super) fn expand(id: &str) -> String {
    let (short, suffix) = id.split_at(id.find('@').unwrap_or(id.len()));
    let digits = || {
        let (start, rest) = short.split_at_checked(2)?;
        let bytes = BASE64.decode(rest.as_bytes()).ok().filter(|bytes| bytes.len() == 15)?;
        Some(format!("{start}{}", HEXLOWER.encode(&bytes)))
    };
    digits().map_or(id.to_owned(), |digits| {
        let groups = [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]);
        groups.join("-") + suffix
    })
}

/// The asset that a sub-asset belongs to.
pub(super) fn parent(id: &str) -> &str {
    id.split('@').next().unwrap_or(id)
}

pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 5 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

#[test]
fn short_ids_are_spelt_out_and_others_stay() {
    assert_eq!(
        expand("abAAEj////AAAAAAAAAAAB@6c48a"),
        "ab000123-ffff-ff00-0000-000000000001@6c48a"
    );
    for other in ["0582b9c1c", "", "abcdefghijklmnopqrst!!", "aéAAAAAAAAAAAAAAAAAAA"] {
        assert_eq!(expand(other), other);
    }
}

//! The two halves of a stored file's name. Neither can hold a `/` or a `.`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The first 16 bytes of some content's BLAKE3 hash, as in the manifest's `files/HASH.EXT`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hash(pub [u8; 16]);

impl Hash {
    /// Hashes bytes.
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// Reads 32 hexadecimal digits.
    pub fn from_hex(digits: &str) -> Option<Self> {
        from_hex(digits).map(Self)
    }

    /// `HASH.EXT`.
    pub fn file_name(self, format: Format) -> String {
        [&to_hex(&self.0), ".", format.as_str()].concat()
    }
}

impl From<blake3::Hash> for Hash {
    fn from(hash: blake3::Hash) -> Self {
        Self(std::array::from_fn(|at| hash.as_bytes()[at]))
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&to_hex(&self.0))
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

/// Hashes content that is not in memory whole. What it finalises to converts into a [`Hash`](struct@Hash).
pub type Hasher = blake3::Hasher;

/// The extension that suits a file's content, which need not be its path's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format([u8; 6]);

impl Format {
    /// For content of no known kind.
    pub const BINARY: Self = Self(*b"bin\0\0\0");

    /// The extension of a path, if it is up to six letters and digits, or else [`Self::BINARY`].
    pub fn of(path: &str) -> Self {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension).as_bytes();
        let format =
            Self(std::array::from_fn(|at| extension.get(at).map_or(0, u8::to_ascii_lowercase)));
        if format.as_str().len() == extension.len() && format.is_valid() {
            format
        } else {
            Self::BINARY
        }
    }

    /// The extension, in lower case and without a dot.
    pub fn as_str(&self) -> &str {
        let len = self.0.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        std::str::from_utf8(&self.0[..len]).unwrap_or_default()
    }

    #[inline]
    pub(super) fn is_valid(self) -> bool {
        self.0[0].is_ascii_alphanumeric()
            && self.0.iter().all(|byte| matches!(byte, 0 | b'a'..=b'z' | b'0'..=b'9'))
    }
}

pub(super) fn to_hex(bytes: &[u8]) -> String {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

pub(super) fn from_hex<const N: usize>(digits: &str) -> Option<[u8; N]> {
    // Digits and letters come at random, so a table is several times as fast as a branch.
    const VALUES: [u8; 256] = {
        let (mut values, mut byte) = ([u8::MAX; 256], 0);
        while byte < 128 {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as u8;
            }
            byte += 1;
        }
        values
    };
    let (mut bytes, mut seen) = ([0; N], 0);
    for (byte, pair) in bytes.iter_mut().zip(digits.as_bytes().as_chunks::<2>().0) {
        let [high, low] = pair.map(|digit| VALUES[usize::from(digit)]);
        seen |= high | low;
        *byte = high << 4 | low;
    }
    (digits.len() == 2 * N && seen < 16).then_some(bytes)
}

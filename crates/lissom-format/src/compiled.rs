//! The envelope of every source that the build compiles for the runtime.
//!
//! A file is its kind's name, a zero byte, a version byte, and then the value in
//! [postcard](https://postcard.jamesmunns.com), which adds little to a WebAssembly module.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value that is stored in compiled form.
pub trait Format: Serialize + DeserializeOwned {
    /// What it is, in lower case, for the file's head, the manifest and messages.
    const KIND: &'static str;
    /// Goes up whenever a field changes: postcard stores neither names nor defaults.
    const VERSION: u8;

    /// Whether all indices are in range and all numbers usable, so that no reader need check.
    fn is_sound(&self) -> bool;

    /// The value as a file.
    fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, Self::head()).expect("every sequence knows its length")
    }

    /// Reads and checks a file.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        match postcard::take_from_bytes::<Self>(Self::body(bytes)?) {
            Ok((value, [])) if value.is_sound() => Ok(value),
            _ => Err(Error::Damaged(Self::KIND)),
        }
    }

    /// What a file starts with.
    fn head() -> Vec<u8> {
        [Self::KIND.as_bytes(), &[0, Self::VERSION]].concat()
    }

    /// Checks a file's head, and returns the rest.
    fn body(bytes: &[u8]) -> Result<&[u8], Error> {
        match bytes.strip_prefix(Self::KIND.as_bytes()) {
            Some([0, version, body @ ..]) if *version == Self::VERSION => Ok(body),
            Some([0, _, ..]) => Err(Error::WrongVersion(Self::KIND)),
            _ => Err(Error::WrongKind(Self::KIND)),
        }
    }
}

/// Why a compiled file could not be read. Each names the kind that was expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It is something else, such as the source.
    #[error("This is not a compiled {0}. `lissom build --target` makes one from its source.")]
    WrongKind(&'static str),
    /// Another Lissom wrote it.
    #[error("This {0} was compiled by another version of Lissom. Build it with this one.")]
    WrongVersion(&'static str),
    /// It is cut short, or contradicts itself.
    #[error("This {0} is damaged. Build or download it again.")]
    Damaged(&'static str),
}

#[test]
fn only_a_whole_sound_file_of_the_right_kind_and_version_is_read() {
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Digits(Vec<u32>);
    impl Format for Digits {
        const KIND: &'static str = "pin";
        const VERSION: u8 = 2;
        fn is_sound(&self) -> bool {
            self.0.iter().all(|&digit| digit < 10)
        }
    }
    let frozen = b"pin\0\x02\x03\x04\x00\x09";
    assert_eq!(Digits(vec![4, 0, 9]).to_bytes(), frozen);
    assert_eq!(Digits::from_bytes(frozen), Ok(Digits(vec![4, 0, 9])));
    assert!((0..frozen.len()).all(|length| Digits::from_bytes(&frozen[..length]).is_err()));
    assert_eq!(Digits::from_bytes(b"{}"), Err(Error::WrongKind("pin")));
    assert_eq!(Digits::from_bytes(b"pin\0\x03\0"), Err(Error::WrongVersion("pin")));
    assert_eq!(Digits::from_bytes(b"pin\0\x02\x01\x0a"), Err(Error::Damaged("pin")));
    assert_eq!(Digits::from_bytes(b"pin\0\x02\0\0"), Err(Error::Damaged("pin")));
}

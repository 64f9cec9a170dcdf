//! A release: which files a game has, where each lies, and in what order they are wanted.
//!
//! It lies under the asset manifest and knows no engine. A folder that holds one has a [`Head`] at
//! [`HEAD_PATH`], which alone is ever replaced. The head names the [`Index`], and the index names
//! the rest. Those are *objects*: files that are named after their content, by [`object_path`].

mod hash;
mod head;
mod index;
mod keys;
mod patch;
#[cfg(test)]
mod tests;

pub use self::hash::{Format, Hash, Hasher};
pub use self::head::{Head, Object};
pub use self::index::{
    Content, Devices, File, FileOf, Home, Index, IndexOf, Packaged, Parcel, ParcelOf, Tier,
};
pub use self::keys::{Key, PublicKey, SigningKey};
pub use self::patch::{Patch, apply_patch, patches};

/// The version that this crate writes, and the newest that it reads.
pub const VERSION: u8 = 1;
/// The folder of the head and of every object.
pub const FOLDER: &str = "lissom-release";
/// Where the head lies. WeChat leaves files with unknown extensions out of a package.
pub const HEAD_PATH: &str = "lissom-release/head.bin";
/// The folder of an output that goes into an app or a mini-game's package.
pub const PACKAGE_FOLDER: &str = "package";
/// The folder beside it, which goes to the CDN.
pub const CDN_FOLDER: &str = "cdn";
/// Ends the path of an image's ASTC texture, after the image's own.
pub const ASTC_SUFFIX: &str = ".astc";
/// The folder that atlas pages' paths are in.
pub const ATLAS_FOLDER: &str = "lissom-atlas";
/// The longest file that a release may hold. The loader has a file in memory whole.
pub const MAX_FILE_BYTES: u32 = 1 << 30;

/// Where an object lies, from a release's folder. Encrypted, it has another name for each key.
pub fn object_path(object: Hash, key: Option<&Key>) -> String {
    let name = key.map_or(object, |key| key.name(object));
    [FOLDER, "/", &name.file_name(Format::BINARY)].concat()
}

/// Why a part of a release could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Its bytes are not what they should be.
    #[error("It is damaged, or is not a part of a release. Publish it again.")]
    Damaged,
    /// A later Lissom wrote it.
    #[error("A newer Lissom wrote it. Upgrade Lissom.")]
    TooNew,
    /// It has no signature, or not that of the expected key.
    #[error("It is not signed with the game's key. Publish it with that key.")]
    Signature,
    /// A key is not written as it should be.
    #[error("A key is 64 hexadecimal digits.")]
    Key,
}

/// Reads a value that must fill `bytes`.
fn decode<'a, T: serde::Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::Damaged),
    }
}

fn encode(value: &impl serde::Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::new()).expect("a release is plain data")
}

//! The list of a release's files. It is the version and then postcard.
//!
//! Offsets follow from the sizes, so a file that changes moves nothing else in the index's bytes,
//! and a patch of it stays small.

use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};

use super::{Error, FOLDER, Format, Hash, MAX_FILE_BYTES, VERSION, decode, encode};

/// Every file that a loader can give a game.
pub type Index = IndexOf<String>;
/// Files that lie together: a pack, or one file.
pub type Parcel = ParcelOf<String>;
/// One file of a release.
pub type File = FileOf<String>;

/// An [`Index`] with any kind of path. A launch borrows them from the index's bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IndexOf<Path> {
    /// In the order of fetching, among files that are due together.
    pub parcels: Vec<ParcelOf<Path>>,
}

/// A [`Parcel`] with any kind of path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParcelOf<Path> {
    /// Where they lie on the CDN.
    pub home: Home,
    /// How soon they are wanted.
    pub tier: Tier,
    /// Which devices want them.
    pub devices: Devices,
    /// The files.
    pub files: Vec<FileOf<Path>>,
}

/// Where a parcel's files lie on the CDN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Home {
    /// One after another in the object with this hash, each deflated or not on its own.
    Object(Hash),
    /// Each at its own path, neither deflated nor encrypted, as in an output that was not split.
    Loose,
}

/// How soon files are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// The first package. A loader leaves an older release only once it has all of these.
    Required,
    /// The rest of the trace.
    Priority,
    /// Everything else.
    Background,
}

/// Which devices fetch a file ahead of need. Any device may ask for any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Devices {
    /// Every device.
    All,
    /// Those whose GPU reads ASTC.
    WithAstc,
    /// The others.
    WithoutAstc,
}

impl Devices {
    /// Whether a device is among these.
    pub fn include(self, has_astc: bool) -> bool {
        self == Self::All || (self == Self::WithAstc) == has_astc
    }
}

/// A [`File`] with any kind of path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileOf<Path> {
    /// What a game asks for it by, with `/` between its parts.
    pub path: Path,
    /// Other paths with the same content.
    pub aliases: Vec<Path>,
    /// What kind of content it has.
    pub format: Format,
    /// When the trace first used it, or 0.
    pub due_ms: u32,
    /// Where it lies in this release's first package, besides the CDN.
    pub packaged: Packaged,
    /// Other content that will do until this arrives: an ASTC texture's fallback.
    pub stand_in: Option<Hash>,
    /// Its bytes.
    pub content: Content,
}

/// Where a file lies in the first package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Packaged {
    /// It does not.
    No,
    /// At its own path.
    AtPath,
    /// As `lissom-release/HASH.EXT`.
    Plain,
    /// As raw DEFLATE in `lissom-release/HASH.dat`, for hosts that do not compress a package.
    Deflated,
}

/// Bytes, known by their hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The hash of the bytes that a game gets.
    pub hash: Hash,
    /// How many those are.
    pub bytes: u32,
    /// Their length as raw DEFLATE, if that is how an object holds them.
    pub deflated_bytes: Option<u32>,
}

impl Content {
    /// The room that it takes in an object.
    pub fn stored_bytes(&self) -> u32 {
        self.deflated_bytes.unwrap_or(self.bytes)
    }

    /// Turns its part of a decrypted object into the content, and checks that.
    pub fn open(&self, stored: Vec<u8>) -> Result<Vec<u8>, Error> {
        self.check(match self.deflated_bytes {
            Some(_) => decompress_to_vec_with_limit(&stored, self.bytes as usize)
                .map_err(|_| Error::Damaged)?,
            None => stored,
        })
    }

    /// Gives bytes back if they are this content.
    pub fn check(&self, plain: Vec<u8>) -> Result<Vec<u8>, Error> {
        let matches = plain.len() == self.bytes as usize && Hash::of(&plain) == self.hash;
        if matches { Ok(plain) } else { Err(Error::Damaged) }
    }

    pub(super) fn fits(&self) -> bool {
        self.bytes.max(self.stored_bytes()) <= MAX_FILE_BYTES
    }
}

impl File {
    /// A file with one path, that no trace names and no package holds.
    pub fn new(path: String, content: Content) -> Self {
        let (format, aliases) = (Format::of(&path), Vec::new());
        Self { path, aliases, format, due_ms: 0, packaged: Packaged::No, stand_in: None, content }
    }
}

impl<Path: AsRef<str>> FileOf<Path> {
    /// Where it lies, from the first package's folder.
    pub fn package_path(&self) -> Option<String> {
        let hashed = |format| Some([FOLDER, "/", &self.content.hash.file_name(format)].concat());
        match self.packaged {
            Packaged::No => None,
            Packaged::AtPath => Some(self.path.as_ref().into()),
            Packaged::Plain => hashed(self.format),
            Packaged::Deflated => hashed(Format::of(".dat")),
        }
    }
}

impl<Path: AsRef<str>> ParcelOf<Path> {
    /// Each file with its offset in the parcel's object.
    pub fn offsets(&self) -> impl Iterator<Item = (u64, &FileOf<Path>)> {
        self.files.iter().scan(0, |end, file| {
            let start = *end;
            *end += u64::from(file.content.stored_bytes());
            Some((start, file))
        })
    }

    fn is_valid(&self) -> bool {
        let is_loose = self.home == Home::Loose;
        self.files.iter().all(|file| {
            let is_found_by_path = is_loose || file.packaged == Packaged::AtPath;
            file.format.is_valid()
                && file.content.fits()
                && !(is_loose && file.content.deflated_bytes.is_some())
                && (!is_found_by_path || stays_inside(file.path.as_ref()))
        })
    }
}

/// Whether a path leads only downwards, on any system.
fn stays_inside(path: &str) -> bool {
    path.as_bytes().get(1) != Some(&b':')
        && path.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."))
}

impl Index {
    /// The index of a folder that was not split, from each file's path, hash and length.
    pub fn loose(files: impl IntoIterator<Item = (String, Hash, u32)>) -> Self {
        let file =
            |(path, hash, bytes)| File::new(path, Content { hash, bytes, deflated_bytes: None });
        let files = files.into_iter().map(file).collect();
        let (home, tier, devices) = (Home::Loose, Tier::Background, Devices::All);
        Self { parcels: vec![Parcel { home, tier, devices, files }] }
    }

    /// Every file.
    pub fn files(&self) -> impl Iterator<Item = &File> {
        self.parcels.iter().flat_map(|parcel| &parcel.files)
    }

    /// Every object that holds files.
    pub fn objects(&self) -> impl Iterator<Item = Hash> {
        self.parcels.iter().filter_map(|parcel| match parcel.home {
            Home::Object(hash) => Some(hash),
            Home::Loose => None,
        })
    }

    /// Writes an index.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&(VERSION, self))
    }
}

impl<'a, Path: AsRef<str> + Deserialize<'a>> IndexOf<Path> {
    /// Reads and checks an index, as [`Content::open`] gives it.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Error> {
        let index: Self = match bytes {
            [VERSION, fields @ ..] => decode(fields)?,
            [version, ..] if *version > VERSION => return Err(Error::TooNew),
            _ => return Err(Error::Damaged),
        };
        if index.parcels.iter().all(ParcelOf::is_valid) { Ok(index) } else { Err(Error::Damaged) }
    }
}

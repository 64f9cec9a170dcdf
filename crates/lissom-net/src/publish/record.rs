//! What a destination remembers of each release: a small record, and the list of its files.
//!
//! Every record is read at every change, and only the lists that are needed.

use std::collections::BTreeSet;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use chrono::{DateTime, Utc};
use flate2::read::{GzDecoder, GzEncoder};
use lissom_format::release::{Hash, Head};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, refuse};
use crate::store::{HISTORY, Headers, Store};

/// The version that this crate writes, and the newest that it reads.
const VERSION: u32 = 1;
/// Holds `NUMBER.json` and `NUMBER.files.gz`.
pub(super) const FOLDER: &str = "lissom-history/releases";
/// Holds `HASH-TAG`, where the tag stands for the headers, which a copy into place brings along.
pub(super) const COPIES: &str = "lissom-history/files/";
/// Enough for a million files.
const MAX_LIST_BYTES: u64 = 256 << 20;

/// One release at one destination. It is written first, and never changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Its number, which is the same at every destination.
    pub sequence: u64,
    /// When publishing began.
    pub time: DateTime<Utc>,
    /// Equal for releases with the same files.
    pub id: String,
    /// How many files it has.
    pub files: usize,
    /// Their length.
    pub bytes: u64,
    /// The release that was live here before.
    pub replaces: Option<u64>,
    /// The release that this one repeats, if it is a rollback.
    pub restores: Option<u64>,
    /// What its publisher said of it.
    pub note: Option<String>,
    /// The public key of its signature.
    pub signer: Option<String>,
    /// Whether its objects are encrypted.
    pub encrypted: bool,
    pub(super) game: Game,
    /// In base 64, as it was published.
    head: String,
}

/// What tells one game from another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Game {
    pub name: Option<String>,
    /// The manifest's target and profile.
    pub edition: Option<String>,
    /// Whether its build made the release.
    #[serde(default)]
    pub is_split: bool,
    /// The lowest hashes of its logical paths, in order: a fair sample that gives no name away.
    pub sample: Vec<u32>,
}

/// A file of a release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub path: String,
    pub bytes: u64,
    /// Absent where the path is named after the content, and so needs no copy.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hash: Option<String>,
    #[serde(flatten)]
    pub headers: Headers,
}

/// Everything that a release names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct List {
    pub files: Vec<Entry>,
    /// These depend on what came before, so a rollback makes its own.
    pub patches: Vec<Entry>,
    /// The paths at which someone else had put the same bytes in this destination.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub found: BTreeSet<String>,
}

impl Game {
    /// What its players count on, in words. Plain files have nothing of the kind.
    pub fn kind(&self) -> Option<String> {
        let edition = self.edition.as_ref().map(|edition| format!("the {edition} build"));
        edition.or_else(|| self.is_split.then(|| "a split with no manifest".into()))
    }
}

impl Entry {
    pub fn object(path: String, bytes: u64) -> Self {
        Self { path, bytes, hash: None, headers: Headers::binary(true) }
    }

    /// The path that always has this content.
    pub fn stored(&self) -> String {
        self.hash.as_ref().map_or(self.path.clone(), |hash| {
            format!("{COPIES}{hash}-{:.6}", Hash::of(&json(&self.headers)).to_string())
        })
    }

    /// Anyone who can write to a destination can write a list.
    fn is_sound(&self) -> bool {
        is_publishable(&self.path) && self.hash.iter().all(|hash| Hash::from_hex(hash).is_some())
    }
}

/// Whether a path stays inside a destination and out of its history, on this system and in S3.
pub(super) fn is_publishable(path: &str) -> bool {
    let is_plain = |part: &str| {
        !matches!(part, "" | "." | "..")
            && !part.contains(|c: char| c.is_control() || c == '\\' || cfg!(windows) && c == ':')
    };
    path.split('/').all(is_plain) && !path.to_lowercase().starts_with(&format!("{HISTORY}/"))
}

/// The number of the release whose list lies at a path.
pub(super) fn list_sequence(path: &str) -> Option<u64> {
    path.strip_prefix(FOLDER)?.strip_prefix('/')?.strip_suffix(".files.gz")?.parse().ok()
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("records are plain data")
}

fn damaged(store: &dyn Store, path: &str) -> Error {
    Error::Refused(format!(
        "{path} in {store} is damaged or gone. Restore it, or delete that release's two files to forget it."
    ))
}

impl Record {
    pub(super) fn new(head: &Head, head_bytes: &[u8], files: &[Entry], game: Game) -> Self {
        Self {
            version: VERSION,
            sequence: head.sequence,
            time: Utc::now(),
            id: Hash::of(&json(&(head.index.hash, files))).to_string(),
            files: files.len(),
            bytes: files.iter().map(|file| file.bytes).sum(),
            replaces: None,
            restores: None,
            note: None,
            signer: None,
            encrypted: head.key_id.is_some(),
            game,
            head: BASE64_STANDARD.encode(head_bytes),
        }
    }

    pub(super) fn head_bytes(&self) -> Vec<u8> {
        BASE64_STANDARD.decode(&self.head).unwrap_or_default()
    }

    pub(super) fn head(&self) -> Head {
        Head::from_bytes(&self.head_bytes(), None).expect("checked when it was read")
    }

    /// Where the record and its list lie.
    pub(super) fn paths(&self) -> [String; 2] {
        ["json", "files.gz"].map(|end| format!("{FOLDER}/{:06}.{end}", self.sequence))
    }

    pub(super) fn read(store: &dyn Store, path: &str) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let Some(bytes) = store.get(path)? else { return Ok(None) };
        if serde_json::from_slice(&bytes).is_ok_and(|it: Versioned| it.version > VERSION) {
            refuse!("A newer Lissom wrote {path} in {store}. Upgrade Lissom.");
        }
        let is_sound = |record: &Self| {
            let head = Head::from_bytes(&record.head_bytes(), None);
            record.paths()[0] == path && head.is_ok_and(|head| head.sequence == record.sequence)
        };
        let record = serde_json::from_slice(&bytes).ok().filter(is_sound);
        record.map(Some).ok_or_else(|| damaged(store, path))
    }

    pub(super) fn read_list(&self, store: &dyn Store) -> Result<List> {
        let ([_, path], mut text) = (self.paths(), Vec::new());
        let packed = store.get(&path)?.unwrap_or_default();
        let unpacked = GzDecoder::new(&packed[..]).take(MAX_LIST_BYTES).read_to_end(&mut text);
        let list = unpacked.ok().and_then(|_| serde_json::from_slice::<List>(&text).ok());
        list.filter(|list| list.entries().all(Entry::is_sound)).ok_or_else(|| damaged(store, &path))
    }

    pub(super) fn to_bytes(&self) -> Bytes {
        json(self).into()
    }
}

impl List {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.files.iter().chain(&self.patches)
    }

    pub fn to_bytes(&self) -> Bytes {
        let mut packed = Vec::new();
        let read = GzEncoder::new(&json(self)[..], Default::default()).read_to_end(&mut packed);
        read.expect("reading memory cannot fail");
        packed.into()
    }
}

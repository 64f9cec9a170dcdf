//! The one file of a release that is replaced in place: small, and signed if anything is.
//!
//! It is [`MAGIC`], the version, the fields as postcard, their hash, and then 64 bytes of Ed25519
//! signature over all of that, which are zero if it is unsigned.

use miniz_oxide::deflate::compress_to_vec;
use serde::{Deserialize, Serialize};

use super::{Content, Error, Hash, Index, Patch, PublicKey, SigningKey, VERSION, decode, encode};

const MAGIC: &[u8] = b"LSMR";

/// Names a release's index, and places the release among others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// Rises with each publication. A build's own head has 0.
    pub sequence: u64,
    /// The index. Its content's hash identifies the release, whatever its sequence or keys.
    pub index: Object,
    /// The start of the index's hash for every release published before, oldest first. A package
    /// is built before it has a sequence, and this is how it learns whether a release is later.
    pub earlier: Vec<[u8; 4]>,
    /// [`Key::id`](super::Key::id) of the key that every object is encrypted with, if any.
    pub key_id: Option<[u8; 4]>,
    /// Short ways to this release's content from that of earlier ones.
    pub patches: Vec<Patch>,
}

/// An object that holds one piece of content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Object {
    /// The hash of the object's bytes, before any encryption.
    pub hash: Hash,
    /// What those bytes hold.
    pub content: Content,
}

impl Object {
    /// Makes an object of some content. Returns its bytes too.
    pub fn deflate(plain: &[u8]) -> (Self, Vec<u8>) {
        let stored = compress_to_vec(plain, 9);
        let content = Content {
            hash: Hash::of(plain),
            bytes: plain.len() as u32,
            deflated_bytes: Some(stored.len() as u32),
        };
        (Self { hash: Hash::of(&stored), content }, stored)
    }
}

impl Head {
    /// An unpublished head for an index. Returns the bytes of the index's object too.
    pub fn new(index: &Index) -> (Self, Vec<u8>) {
        let (index, stored) = Object::deflate(&index.to_bytes());
        let (earlier, patches) = (Vec::new(), Vec::new());
        (Self { sequence: 0, index, earlier, key_id: None, patches }, stored)
    }

    /// The same release as the one to publish after `live`, with no patches yet.
    pub fn after(&self, live: Option<&Head>) -> Self {
        let mut earlier = live.map_or(Vec::new(), |live| live.earlier.clone());
        earlier.extend(live.map(Self::mark).filter(|mark| !earlier.contains(mark)));
        let sequence = live.map_or(0, |live| live.sequence).saturating_add(1);
        Self { sequence, earlier, patches: Vec::new(), ..self.clone() }
    }

    /// Whether the release of `other` is this one, or was published before it.
    pub fn descends_from(&self, other: &Head) -> bool {
        self.index.content.hash == other.index.content.hash || self.earlier.contains(&other.mark())
    }

    fn mark(&self) -> [u8; 4] {
        std::array::from_fn(|at| self.index.content.hash.0[at])
    }

    /// The objects that the head itself names: the index's and the patches'.
    pub fn objects(&self) -> impl Iterator<Item = Hash> {
        [self.index.hash].into_iter().chain(self.patches.iter().map(|patch| patch.object.hash))
    }

    /// Reads a head. With a key, it must bear that key's signature.
    pub fn from_bytes(bytes: &[u8], signer: Option<&PublicKey>) -> Result<Self, Error> {
        let rest = match bytes.strip_prefix(MAGIC) {
            Some([VERSION, rest @ ..]) => rest,
            Some([version, ..]) if *version > VERSION => return Err(Error::TooNew),
            _ => return Err(Error::Damaged),
        };
        let (rest, signature) = rest.split_last_chunk::<64>().ok_or(Error::Damaged)?;
        let (fields, hash) = rest.split_last_chunk().ok_or(Error::Damaged)?;
        if Hash::of(fields) != Hash(*hash) {
            return Err(Error::Damaged);
        }
        signer.map_or(Ok(()), |key| key.verify(&bytes[..bytes.len() - 64], signature))?;
        let head: Self = decode(fields)?;
        let fits = head.index.content.fits()
            && head.patches.iter().all(|patch| patch.object.content.fits());
        if fits { Ok(head) } else { Err(Error::Damaged) }
    }

    /// Writes a head, signed if there is a key.
    pub fn to_bytes(&self, signer: Option<&SigningKey>) -> Vec<u8> {
        let fields = encode(self);
        let mut bytes = [MAGIC, &[VERSION], &fields, &Hash::of(&fields).0].concat();
        bytes.extend(signer.map_or([0; 64], |key| key.sign(&bytes)));
        bytes
    }
}

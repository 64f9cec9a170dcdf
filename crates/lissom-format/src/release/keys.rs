//! Signing and encryption. Each key is written as 64 hexadecimal digits, and no secret one can be
//! printed.

use std::fmt;
use std::str::FromStr;

use ed25519_compact::{KeyPair, Seed, Signature};

use super::hash::{from_hex, to_hex};
use super::{Error, Hash};

/// Encrypts objects, by XOR with keyed BLAKE3's output for the object's hash.
///
/// That keeps lengths and offsets, so any file can still be fetched alone, and the same content
/// gives the same object, so only new content is uploaded. The index's hashes detect tampering.
#[derive(Clone)]
pub struct Key([u8; 32]);

impl Key {
    /// Tells keys apart without giving anything away.
    pub fn id(&self) -> [u8; 4] {
        let hash = self.hasher(b'i', Hash::default()).finalize();
        std::array::from_fn(|at| hash.as_bytes()[at])
    }

    /// Encrypts or decrypts the bytes that start `offset` into an object.
    pub fn apply(&self, object: Hash, offset: u64, bytes: &mut [u8]) {
        let mut stream = self.hasher(b's', object).finalize_xof();
        stream.set_position(offset);
        let mut pad = [0; 1024];
        for chunk in bytes.chunks_mut(pad.len()) {
            stream.fill(&mut pad[..chunk.len()]);
            chunk.iter_mut().zip(&pad).for_each(|(byte, pad)| *byte ^= pad);
        }
    }

    pub(super) fn name(&self, object: Hash) -> Hash {
        self.hasher(b'n', object).finalize().into()
    }

    fn hasher(&self, purpose: u8, object: Hash) -> blake3::Hasher {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(&[purpose]).update(&object.0);
        hasher
    }
}

/// Signs heads. It is an Ed25519 seed, and never ships.
#[derive(Clone)]
pub struct SigningKey(KeyPair);

impl SigningKey {
    /// The key that a game checks signatures with.
    pub fn public_key(&self) -> PublicKey {
        PublicKey(*self.0.pk)
    }

    pub(super) fn sign(&self, message: &[u8]) -> [u8; 64] {
        *self.0.sk.sign(message, None)
    }
}

/// Checks signatures. It is an Ed25519 public key, and ships in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey([u8; 32]);

impl PublicKey {
    pub(super) fn verify(&self, message: &[u8], signature: &[u8; 64]) -> Result<(), Error> {
        let key = ed25519_compact::PublicKey::new(self.0);
        key.verify(message, &Signature::new(*signature)).map_err(|_| Error::Signature)
    }
}

fn digits(text: &str) -> Result<[u8; 32], Error> {
    from_hex(text.trim_ascii()).ok_or(Error::Key)
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        digits(text).map(Self)
    }
}

impl FromStr for SigningKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        // The library panics on a seed of zeros.
        let seed = digits(text).ok().filter(|seed| *seed != [0; 32]).ok_or(Error::Key)?;
        Ok(Self(KeyPair::from_seed(Seed::new(seed))))
    }
}

impl FromStr for PublicKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        digits(text).map(Self)
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&to_hex(&self.0))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("Key(..)")
    }
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("SigningKey(..)")
    }
}

//! Bytes that are known by their hash, and read only when they are needed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use lissom_disk::At;

use crate::error::{Error, Result};

/// The first `len` bytes of a file: all of a source, or the payload of a cache entry.
#[derive(Clone, Debug)]
pub(crate) struct Blob {
    pub file: PathBuf,
    pub hash: Hash,
    pub len: u64,
    pub zipped_len: u64,
}

impl Blob {
    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.len as usize);
        self.copy_to(&mut bytes, &self.file)?;
        Ok(bytes)
    }

    /// Streams the bytes into `sink`, which is the file `to`, and checks them on the way.
    pub fn copy_to(&self, sink: &mut impl Write, to: &Path) -> Result<()> {
        let file = File::open(&self.file).at("read", &self.file)?.take(self.len);
        let mut reader = BufReader::with_capacity(self.len.clamp(1, 1 << 20) as usize, file);
        let mut hasher = Hasher::new();
        while let chunk @ [_, ..] = reader.fill_buf().at("read", &self.file)? {
            hasher.update(chunk);
            sink.write_all(chunk).at("write", to)?;
            let taken = chunk.len();
            reader.consume(taken);
        }
        if hasher.finalize() == self.hash { Ok(()) } else { Err(Error::Changed(self.file.clone())) }
    }
}

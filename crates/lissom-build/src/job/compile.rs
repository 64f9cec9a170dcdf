//! Compiles a source for the runtime.

use std::cell::Cell;

use serde::Serialize;

use crate::Fault;
use crate::compile::{Sources, compile, embedded_images};
use crate::paths::Index;
use crate::store::key;
use crate::survey::Asset;
use crate::workshop::{Effort, Failure, Job};

/// All of a game that a compiler can see. Which files one reads is known only once it has run, so
/// a change to any of them compiles everything again.
#[derive(Serialize)]
pub(crate) struct Surroundings<'a> {
    digest: blake3::Hash,
    #[serde(skip)]
    assets: &'a [Asset],
    #[serde(skip)]
    files: Vec<(&'a str, Option<[u32; 2]>)>,
    #[serde(skip)]
    index: Index,
}

impl<'a> Surroundings<'a> {
    pub fn new(assets: &'a [Asset]) -> Self {
        let listed = |asset: &'a Asset| (&*asset.path, asset.is_image().then(|| asset.size()));
        let files: Vec<_> = assets.iter().map(listed).collect();
        let readable: Vec<_> = assets.iter().filter(|asset| !asset.is_image()).collect();
        let index = Index::new(files.iter().map(|(path, _)| *path));
        Self { digest: key(&(&files, readable)), assets, files, index }
    }

    fn lend<T>(&self, work: impl FnOnce(&Sources) -> Result<T, Fault>) -> Result<T, Failure> {
        let Self { assets, files, index, .. } = self;
        // The disk's trouble is not the file's fault, and must not be cached as one.
        let trouble = Cell::new(None);
        let read = |at: usize| assets[at].blob.read().map_err(|why| trouble.set(Some(why))).ok();
        let done = work(&Sources { files, index, read: &read });
        trouble.take().map_or(Ok(()), Err)?;
        Ok(done?)
    }
}

#[derive(Serialize)]
pub(crate) struct Compile<'a> {
    pub path: &'a str,
    pub source_bytes: u64,
    pub among: &'a Surroundings<'a>,
}

impl Job for Compile<'_> {
    type Record = ();

    fn run(&self) -> Result<((), Vec<u8>), Failure> {
        Ok(((), self.among.lend(|sources| compile(self.path, sources))?))
    }

    fn effort(&self) -> Effort {
        Effort { micros: 100 + self.source_bytes / 20, memory_bytes: 30 * self.source_bytes }
    }
}

/// Takes a model's embedded images out. Its bytes are their files, one after another.
#[derive(Serialize)]
pub(crate) struct Unpack<'a>(pub Compile<'a>);

impl Job for Unpack<'_> {
    /// Each image's name, and the length of its file.
    type Record = Vec<(String, usize)>;

    fn run(&self) -> Result<(Self::Record, Vec<u8>), Failure> {
        let images = self.0.among.lend(|sources| embedded_images(self.0.path, sources))?;
        let listed = images.iter().map(|(name, file)| (name.clone(), file.len())).collect();
        Ok((listed, images.into_iter().flat_map(|(_, file)| file).collect()))
    }

    fn effort(&self) -> Effort {
        self.0.effort()
    }
}

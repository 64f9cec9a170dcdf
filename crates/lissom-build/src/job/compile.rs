//! Compiles a source for the runtime.

use std::cell::Cell;

use serde::Serialize;

use crate::compile::{Sources, compile};
use crate::store::key;
use crate::survey::{Asset, Index};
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
        let Surroundings { assets, files, index, .. } = self.among;
        // The disk's trouble is not the file's fault, and must not be cached as one.
        let trouble = Cell::new(None);
        let read = |at: usize| assets[at].blob.read().map_err(|why| trouble.set(Some(why))).ok();
        let compiled = compile(self.path, &Sources { files, index, read: &read });
        trouble.take().map_or(Ok(()), Err)?;
        Ok(((), compiled?))
    }

    fn effort(&self) -> Effort {
        Effort { micros: 100 + self.source_bytes / 20, memory_bytes: 30 * self.source_bytes }
    }
}

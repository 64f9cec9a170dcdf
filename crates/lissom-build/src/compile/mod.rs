//! Sources that the runtime reads in [compiled](lissom_format::compiled) form.
//!
//! Under a target, each is compiled beside its original, and listed in the manifest's `compiled`.

mod dragonbones;
mod gltf;
pub mod reddot;
mod sources;
mod spreadsheet;
mod tiled;

pub(crate) use self::gltf::embedded_images;
pub(crate) use self::sources::Sources;
use crate::Fault;
use crate::paths::Index;

/// Turns one kind of source into its binary.
pub(crate) struct Compiler {
    /// The [`Format::KIND`](lissom_format::compiled::Format::KIND) of what it writes.
    pub kind: &'static str,
    /// Whether a file is of this kind, sound or not. It is given the logical path and the bytes of
    /// every file that is not an image, a sound or a font, so it must be quick to say no.
    pub recognises: fn(&str, &[u8]) -> bool,
    /// Compiles the file at a logical path, whose bytes are given.
    pub compile: fn(&str, &[u8], &Sources) -> Compiled,
}

type Compiled = Result<Vec<u8>, Fault>;

const COMPILERS: &[Compiler] =
    &[dragonbones::COMPILER, gltf::COMPILER, reddot::COMPILER, tiled::COMPILER];

/// The compiler for a file, if there is one.
pub(crate) fn compiler(path: &str, bytes: &[u8]) -> Option<&'static Compiler> {
    COMPILERS.iter().find(|compiler| (compiler.recognises)(path, bytes))
}

/// Compiles one of a game's files, as a build would.
pub(crate) fn compile(path: &str, sources: &Sources) -> Result<Vec<u8>, Fault> {
    let bytes = sources.read(path)?;
    let unknown = || Fault::damaged("it is of no kind that Lissom compiles");
    (compiler(path, &bytes).ok_or_else(unknown)?.compile)(path, &bytes, sources)
}

/// Compiles the file at `path` among `files`, which are logical paths with their contents.
pub fn compile_among(path: &str, files: &[(&str, &[u8])]) -> Result<Vec<u8>, Fault> {
    let listed: Vec<_> =
        files.iter().map(|&(path, bytes)| (path, crate::image::measure(bytes))).collect();
    let index = Index::new(listed.iter().map(|(path, _)| *path));
    let read = |position: usize| Some(files[position].1.to_vec());
    compile(path, &Sources { files: &listed, index: &index, read: &read })
}

//! What a compiler may know of the game's other files.

use crate::Fault;
use crate::paths::Index;

/// A game's files, by logical path.
pub(crate) struct Sources<'a> {
    /// Each file's path, and its size if it is an image.
    pub files: &'a [(&'a str, Option<[u32; 2]>)],
    pub index: &'a Index,
    pub read: &'a dyn Fn(usize) -> Option<Vec<u8>>,
}

impl<'a> Sources<'a> {
    /// The logical path of the file that `from` calls `name`, which is a path from its own folder.
    /// Case, the form of accents and the direction of slashes are ignored where they must be.
    pub fn find(&self, from: &str, name: &str) -> Option<&'a str> {
        let found = || self.index.beside(from, name).iter().map(|&at| self.files[at].0);
        let spelling = name.rsplit(['/', '\\']).next().unwrap_or(name);
        found().find(|path| path.ends_with(spelling)).or_else(|| found().next())
    }

    /// An image's logical width and height.
    pub fn image_size(&self, path: &str) -> Option<[u32; 2]> {
        self.files[self.position(path)?].1
    }

    /// The bytes of a file. Images cannot be read, so that painting one compiles nothing again.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, Fault> {
        let position = self.position(path).filter(|&at| self.files[at].1.is_none());
        position.and_then(self.read).ok_or_else(|| Fault::Missing(path.to_owned()))
    }

    fn position(&self, path: &str) -> Option<usize> {
        self.index.at(path).iter().copied().find(|&at| self.files[at].0 == path)
    }
}

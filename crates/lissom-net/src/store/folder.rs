//! A store on disk. Unlike `object_store`'s own, it takes any file name, flushes what it writes,
//! and has a lock that ends with the process that held it.

use std::fmt;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use bytes::Bytes;
use lissom_disk::{At, logical_path, write_via};

use super::{HISTORY, Headers, Listed, Lock, Store};
use crate::error::{Result, refuse};

/// A folder, which need not exist yet.
pub struct Folder(PathBuf);

impl Folder {
    /// Names a folder, by its real path as far as that exists.
    pub fn new(path: &Path) -> Result<Self> {
        let mut root = PathBuf::new();
        for part in std::path::absolute(path).at("find", path)?.components() {
            match part {
                Component::ParentDir => drop(root.pop()),
                Component::Normal(name) => {
                    root.push(name);
                    root = dunce::canonicalize(&root).unwrap_or(root);
                }
                // `X:` alone means that drive's current folder, so it must not be resolved.
                start => root.push(start),
            }
        }
        if root.is_file() {
            refuse!("{} is a file. Name a folder.", path.display());
        }
        Ok(Self(root))
    }

    fn scratch(&self) -> PathBuf {
        self.0.join(HISTORY).join("unfinished")
    }

    fn write(&self, path: &str, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let (path, scratch) = (self.0.join(path), self.scratch());
        fs::create_dir_all(&scratch).at("write", &path)?;
        Ok(write_via(&scratch, &path, |file| {
            let made = fill(file).and_then(|()| file.sync_data());
            made.and_then(|()| fs::create_dir_all(path.parent().unwrap_or(&self.0)))
                .at("write", &path)
        })?)
    }
}

fn if_there<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use ErrorKind::{IsADirectory, NotADirectory, NotFound};
    match result {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory | IsADirectory) => Ok(None),
        result => result.map(Some),
    }
}

impl Store for Folder {
    fn list(&self, folder: &str) -> Result<Vec<Listed>> {
        let mut listed = Vec::new();
        for entry in walkdir::WalkDir::new(self.0.join(folder)).min_depth(1) {
            let (path, about) = match entry.and_then(|it| Ok((it.metadata()?, it.into_path()))) {
                Ok((about, path)) => (path, about),
                Err(error) => {
                    let path = error.path().unwrap_or(&self.0).to_owned();
                    // A volume's root has this folder, which only the system may read.
                    if !path.ends_with("lost+found") {
                        if_there::<()>(Err(error.into())).at("read", &path)?;
                    }
                    continue;
                }
            };
            if !about.is_dir() {
                listed.push(Listed {
                    path: logical_path(path.strip_prefix(&self.0).unwrap_or(&path)),
                    bytes: about.len(),
                    modified: about.modified().at("read", &path)?,
                    tag: None,
                });
            }
        }
        Ok(listed)
    }

    fn get(&self, path: &str) -> Result<Option<Bytes>> {
        let path = self.0.join(path);
        // Reading a pipe would wait for ever.
        let is_file = if_there(path.metadata()).at("read", &path)?.is_some_and(|it| it.is_file());
        Ok(is_file.then(|| fs::read(&path).map(Bytes::from)).transpose().at("read", &path)?)
    }

    fn put(&self, path: &str, bytes: Bytes, _: &Headers) -> Result<()> {
        self.write(path, |file| file.write_all(&bytes))
    }

    fn copy(&self, from: &str, to: &str) -> Result<()> {
        let mut source = File::open(self.0.join(from)).at("read", &self.0.join(from))?;
        self.write(to, |file| io::copy(&mut source, file).map(drop))
    }

    fn delete(&self, path: &str) -> Result<()> {
        let path = self.0.join(path);
        if_there(fs::remove_file(&path)).at("remove", &path)?;
        // Folders go with their last file.
        let above = path.ancestors().skip(1);
        let _ = above.take_while(|folder| *folder != self.0).try_for_each(fs::remove_dir);
        Ok(())
    }

    fn lock(&self, waiting: &dyn Fn()) -> Result<Box<dyn Lock>> {
        let path = self.0.join(HISTORY).join("lock");
        fs::create_dir_all(self.0.join(HISTORY)).at("create", &self.0)?;
        let file = File::create(&path).at("write", &path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                waiting();
                file.lock()
            }
            result => result.map_err(io::Error::from),
        }
        .at("lock", &path)?;
        if_there(fs::remove_dir_all(self.scratch())).at("remove", &self.scratch())?;
        Ok(Box::new(file))
    }
}

impl Lock for File {
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.display().fmt(out)
    }
}

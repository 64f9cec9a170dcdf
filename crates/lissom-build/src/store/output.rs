//! Brings an output folder up to date, touching only files that Lissom wrote.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use blake3::Hash;
use lissom_disk::{At, logical_path};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::record::{Record, Written};
use super::{Blob, Cache, Stamps, sweep_unfinished, write_via};
use crate::error::{Error, Result};

/// A file that the output folder should hold.
#[derive(Clone)]
pub(crate) struct OutputFile {
    pub relative: PathBuf,
    pub blob: Blob,
    #[cfg_attr(not(unix), expect(dead_code))]
    pub executable: bool,
}

pub(crate) struct Output {
    folder: PathBuf,
    record: Record,
}

impl Output {
    pub fn open(folder: &Path) -> Result<Self> {
        let record = Record::open(folder)?;
        sweep_unfinished(folder);
        Ok(Self { folder: folder.to_owned(), record })
    }

    /// Writes what is new and removes what is stale. Returns the stale files that were edited, and
    /// so stay. Nothing is touched if a foreign file is in the way.
    pub fn update(
        &mut self,
        cache: &Cache,
        files: &[OutputFile],
        empty_folders: &[PathBuf],
    ) -> Result<Vec<PathBuf>> {
        let stamps = Stamps::load(cache, "output", &self.folder);
        let wanted: FxHashSet<_> = files.iter().map(|file| file.relative.as_path()).collect();
        let (mut stale, mut edited) = (BTreeSet::new(), BTreeSet::new());
        for (path, _) in
            self.record.written.iter().filter(|(path, _)| !wanted.contains(path.as_path()))
        {
            match self.current(&stamps, path)? {
                Current::File(hash)
                    if self.is_spare(path, hash, None) && self.blocker(path).is_none() =>
                {
                    stale.insert(path.clone())
                }
                Current::File(_) => edited.insert(path.clone()),
                Current::Nothing | Current::Other => false,
            };
        }

        let current: Vec<_> = files
            .par_iter()
            .map(|file| self.current(&stamps, &file.relative))
            .collect::<Result<_>>()?;
        let differs =
            |(file, current): &(&OutputFile, Current)| *current != Current::File(file.blob.hash);
        let changed: Vec<_> = files.iter().zip(current).filter(differs).collect();
        self.check_way_is_clear(&changed, &stale)?;

        // The record goes first, so that a killed build still owns whatever it got to write.
        let mut written: Written =
            files.iter().map(|file| (file.relative.clone(), *file.blob.hash.as_bytes())).collect();
        written
            .extend(self.record.written.iter().filter(|(path, _)| edited.contains(path)).cloned());
        self.record.save(self.record.written.union(&written).cloned().collect())?;
        fs::create_dir_all(&self.folder).at("create", &self.folder)?;
        stale.iter().try_for_each(|path| self.remove(path))?;
        for (file, _) in changed.iter().filter(|(_, current)| *current == Current::Other) {
            self.remove_empty_folders(&file.relative);
        }
        // Where case is ignored, a stale name may have been a wanted file's too.
        let is_missing =
            |file: &&OutputFile| !stale.is_empty() && !self.folder.join(&file.relative).exists();
        let due: BTreeSet<_> = changed
            .iter()
            .map(|(file, _)| *file)
            .chain(files.iter().filter(is_missing))
            .map(|file| &file.relative)
            .collect();
        files
            .par_iter()
            .filter(|file| due.contains(&file.relative))
            .try_for_each(|file| self.write(file))?;
        for folder in empty_folders.iter().filter(|folder| self.blocker(folder).is_none()) {
            fs::create_dir_all(self.folder.join(folder)).at("create", &self.folder.join(folder))?;
        }
        self.record.save(written)?;
        stamps.save(cache, wanted.into_iter())?;
        Ok(edited.into_iter().collect())
    }

    /// Whether a file can go with nothing lost: Lissom wrote it, or it is what a power cut leaves.
    fn is_spare(&self, relative: &Path, hash: Hash, wanted: Option<&Blob>) -> bool {
        self.record.has(relative, hash)
            || is_remnant(&self.folder.join(relative), wanted).unwrap_or(false)
    }

    fn current(&self, stamps: &Stamps<Hash>, relative: &Path) -> Result<Current> {
        let path = self.folder.join(relative);
        match fs::symlink_metadata(&path) {
            Ok(about) if about.is_file() => {
                let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
                stamps
                    .get(relative, &about, || {
                        Ok(File::open(&path).and_then(hash).at("read", &path)?)
                    })
                    .map(Current::File)
            }
            Ok(_) => Ok(Current::Other),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Current::Nothing)
            }
            Err(error) => Err(error).at("read", &path)?,
        }
    }

    /// The file or link that stands where a folder above `relative` should.
    fn blocker<'a>(&self, relative: &'a Path) -> Option<&'a Path> {
        let mut above =
            relative.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
        above.find(|folder| {
            fs::symlink_metadata(self.folder.join(folder)).is_ok_and(|about| !about.is_dir())
        })
    }

    fn check_way_is_clear(
        &self,
        changed: &[(&OutputFile, Current)],
        stale: &BTreeSet<PathBuf>,
    ) -> Result<()> {
        // Where case is ignored, a file renamed to `hero.png` finds its own `Hero.png` in the way.
        let folded = |path: &Path| logical_path(path).to_lowercase();
        let renamed: FxHashMap<_, _> = stale.iter().map(|path| (folded(path), path)).collect();
        let mut foreign = BTreeSet::new();
        for (OutputFile { relative, blob, .. }, current) in changed {
            let is_ours = match current {
                Current::Nothing => true,
                Current::File(hash) => {
                    let old = renamed.get(&folded(relative));
                    old.is_some_and(|old| self.record.has(old, *hash))
                        || self.is_spare(relative, *hash, Some(blob))
                }
                // A folder may give way if all that it holds is stale.
                Current::Other => walkdir::WalkDir::new(self.folder.join(relative))
                    .follow_root_links(false)
                    .into_iter()
                    .all(|entry| {
                        entry.is_ok_and(|entry| {
                            entry.file_type().is_dir()
                                || entry
                                    .path()
                                    .strip_prefix(&self.folder)
                                    .is_ok_and(|path| stale.contains(path))
                        })
                    }),
            };
            let obstacle = self
                .blocker(relative)
                .filter(|blocker| !stale.contains(*blocker))
                .or((!is_ours).then_some(relative));
            foreign.extend(obstacle.map(|path| self.folder.join(path)));
        }
        if foreign.is_empty() { Ok(()) } else { Err(Error::Foreign(foreign.into_iter().collect())) }
    }

    fn remove(&self, relative: &Path) -> Result<()> {
        let path = self.folder.join(relative);
        fs::remove_file(&path).at("remove", &path)?;
        // Folders go with their last file.
        let _ = path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.folder)
            .try_for_each(fs::remove_dir);
        Ok(())
    }

    fn remove_empty_folders(&self, relative: &Path) {
        let inside = walkdir::WalkDir::new(self.folder.join(relative)).follow_root_links(false);
        for entry in inside.contents_first(true).into_iter().flatten() {
            let _ = fs::remove_dir(entry.path());
        }
    }

    fn write(&self, file: &OutputFile) -> Result<()> {
        let path = self.folder.join(&file.relative);
        let parent = path.parent().expect("outputs lie in a folder");
        fs::create_dir_all(parent).at("create", parent)?;
        write_via(&self.folder, &path, |sink| {
            file.blob.copy_to(sink, &path)?;
            #[cfg(unix)]
            if file.executable {
                use std::os::unix::fs::PermissionsExt;
                let mode = sink.metadata().at("read", &path)?.permissions().mode();
                sink.set_permissions(fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))
                    .at("write", &path)?;
            }
            Ok(())
        })
    }
}

/// Whether a file has only zeros, or is the start of `whole` with zeros in places.
fn is_remnant(file: &Path, whole: Option<&Blob>) -> io::Result<bool> {
    let bytes =
        |file: &Path, len| File::open(file).map(|file| BufReader::new(file).take(len).bytes());
    let mut whole =
        whole.map(|blob| bytes(&blob.file, blob.len)).transpose()?.into_iter().flatten();
    let (mut is_blank, mut is_start) = (true, true);
    for byte in bytes(file, u64::MAX)? {
        let (byte, right) = (byte?, whole.next().transpose()?);
        is_blank &= byte == 0;
        is_start &= right.is_some_and(|right| byte == right || byte == 0);
        if !is_blank && !is_start {
            return Ok(false);
        }
    }
    Ok(true)
}

#[derive(Clone, Copy, PartialEq)]
enum Current {
    Nothing,
    File(Hash),
    /// A folder or a link.
    Other,
}

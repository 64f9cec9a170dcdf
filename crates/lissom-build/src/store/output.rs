//! Brings an output folder up to date, touching only files that Lissom wrote.
//!
//! The record of those lies beside the folder, so that it neither ships nor goes with the cache.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use blake3::Hash;
use percent_encoding::{CONTROLS, percent_decode_str, percent_encode};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Blob, Cache, Stamps, sweep_unfinished, write_via, write_whole};
use crate::error::{At, Error, Result};

/// A file that the output folder should hold.
#[derive(Clone)]
pub(crate) struct OutputFile {
    pub relative: PathBuf,
    pub blob: Blob,
    pub executable: bool,
}

/// Where the record for `out` lies: `.NAME.lissom` beside it.
pub(crate) fn record_folder(out: &Path) -> PathBuf {
    out.with_file_name(format!(".{}.lissom", out.file_name().unwrap_or_default().display()))
}

/// Each path that Lissom wrote, with the hash of what it wrote there.
type Written = BTreeSet<(PathBuf, [u8; 32])>;

pub(crate) struct Output {
    folder: PathBuf,
    record: PathBuf,
    written: Written,
    /// Makes a second build into the same folder wait.
    _lock: File,
}

impl Output {
    pub fn open(folder: &Path) -> Result<Self> {
        let records = record_folder(folder);
        fs::create_dir_all(&records).at("create", &records)?;
        let (lock_path, record) = (records.join("lock"), records.join("written"));
        let lock = File::create(&lock_path)
            .and_then(|lock| lock.lock().map(|()| lock))
            .at("lock", &lock_path)?;
        let text = match fs::read(&record) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            text => text.at("read", &record)?,
        };
        let written = String::from_utf8_lossy(&text).lines().filter_map(parse_line).collect();
        sweep_unfinished(&records);
        sweep_unfinished(folder);
        Ok(Self { folder: folder.to_owned(), record, written, _lock: lock })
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
        for (path, _) in self.written.iter().filter(|(path, _)| !wanted.contains(path.as_path())) {
            match self.current(&stamps, path)? {
                Current::File(hash) if self.wrote(path, hash) && self.blocker(path).is_none() => {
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
        written.extend(self.written.iter().filter(|(path, _)| edited.contains(path)).cloned());
        self.save(self.written.union(&written).cloned().collect())?;
        fs::create_dir_all(&self.folder).at("create", &self.folder)?;
        stale.iter().try_for_each(|path| self.remove(path))?;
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
        self.save(written)?;
        stamps.save(cache, wanted.into_iter())?;
        Ok(edited.into_iter().collect())
    }

    fn wrote(&self, path: &Path, hash: Hash) -> bool {
        self.written.contains(&(path.to_owned(), *hash.as_bytes()))
    }

    fn current(&self, stamps: &Stamps<Hash>, relative: &Path) -> Result<Current> {
        let path = self.folder.join(relative);
        match fs::symlink_metadata(&path) {
            Ok(about) if about.is_file() => {
                let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
                stamps
                    .get(relative, &about, || File::open(&path).and_then(hash).at("read", &path))
                    .map(Current::File)
            }
            Ok(_) => Ok(Current::Other),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Current::Nothing)
            }
            Err(error) => Err(error).at("read", &path),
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
        let mut foreign = BTreeSet::new();
        for (OutputFile { relative, .. }, current) in changed {
            let is_ours = match current {
                Current::Nothing => true,
                Current::File(hash) => self.wrote(relative, *hash),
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

    fn save(&mut self, written: Written) -> Result<()> {
        if written != self.written {
            write_whole(
                &self.record,
                written.iter().map(format_line).collect::<String>().as_bytes(),
            )?;
            self.written = written;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Current {
    Nothing,
    File(Hash),
    /// A folder or a link.
    Other,
}

/// A hash, a space and the path, percent-encoded and with `/` on every system.
fn format_line((path, hash): &(PathBuf, [u8; 32])) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &CONTROLS.add(b'%');
    let parts: Vec<_> = path
        .iter()
        .map(|part| percent_encode(part.as_encoded_bytes(), ESCAPED).to_string())
        .collect();
    format!("{} {}\n", Hash::from(*hash), parts.join("/"))
}

fn parse_line(line: &str) -> Option<(PathBuf, [u8; 32])> {
    let (hash, path) = line.split_once(' ')?;
    #[cfg(unix)]
    let path = PathBuf::from(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(
        percent_decode_str(path).collect(),
    ));
    #[cfg(not(unix))]
    let path = PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy());
    // A record can arrive through version control, so it is never trusted to stay inside.
    let stays_inside =
        path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    stays_inside.then_some((path, Hash::from_hex(hash).ok()?.into()))
}

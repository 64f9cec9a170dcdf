//! One output folder's worth of files, with its report: encoded, but not yet written.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::report::Report;
use crate::store::{Blob, OutputFile};

/// Where files lie that are named after their content.
pub(crate) const HASHED_FOLDER: &str = "files";

#[derive(Default)]
pub(crate) struct Edition {
    pub files: Vec<OutputFile>,
    pub report: Report,
    /// Whether it has been divided for delivery already.
    pub delivered: bool,
    /// For each output path, its file and the source that it came from.
    placed: FxHashMap<PathBuf, (usize, String)>,
    /// The first path with each content.
    pub firsts: FxHashMap<blake3::Hash, String>,
}

impl Edition {
    /// Adds a file to the output, and tells whether it is new there.
    pub fn place(
        &mut self,
        relative: PathBuf,
        blob: &Blob,
        source: &str,
        executable: bool,
    ) -> Result<bool> {
        if let Some((position, first)) = self.placed.get(&relative) {
            // Only a name that is a hash may be shared.
            let is_shared =
                self.files[*position].blob.hash == blob.hash && relative.starts_with(HASHED_FOLDER);
            let clash = || {
                format!(
                    "{first} and {source} would both be written as {}. Rename one, or leave one out with `include = false`.",
                    relative.display()
                )
            };
            return if is_shared { Ok(false) } else { Err(Error::Settings(clash())) };
        }
        self.placed.insert(relative.clone(), (self.files.len(), source.to_owned()));
        self.files.push(OutputFile { relative, blob: blob.clone(), executable });
        Ok(true)
    }

    /// Adds a file that has no row in the report, such as one that says where the others are.
    pub fn add_index(&mut self, relative: &Path, blob: &Blob, name: &str) -> Result<()> {
        if self.place(relative.into(), blob, name, false)? {
            self.report.manifest_bytes += blob.len;
            self.report.manifest_zipped += blob.zipped_len;
        }
        Ok(())
    }
}

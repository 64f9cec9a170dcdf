//! Gives the report's page its before and after pictures.
//!
//! Most are linked where they lie. Those with the lowest scores are copied, so that a report kept
//! from a CI job still shows the ones most worth a look.

use std::fs;
use std::path::Path;

use lissom_disk::At;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustc_hash::FxHashSet;

use super::{FileReport, Preview, Report};
use crate::error::Result;
use crate::image;
use crate::store::{Blob, sweep_unfinished, write_whole};

const FOLDER: &str = "pictures";
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
const MAX_COPIES: usize = 100;
const MAX_COPIED_BYTES: u64 = 20_000_000;

pub(super) fn attach(report: &mut Report, folder: &Path, game: &Path, out: &Path) -> Result<()> {
    // A split moves most outputs into packs.
    let is_split = report.delivery.is_some();
    let is_there = |output: &str| !is_split || out.join(output).is_file();
    let [game, out] = [game, out].map(|to| address(to, folder));
    let link = |base: &str, path: &str| format!("{base}/{}", url(Path::new(path)));
    let (mut copies, mut copied_bytes) =
        (Copies { folder: &folder.join(FOLDER), names: FxHashSet::default() }, 0);
    for page in &mut report.pages {
        page.preview = Some(match page.picture.take() {
            Some(picture) => copies.add(&picture, false)?,
            None => link(&out, &page.output),
        });
    }

    let mut files: Vec<_> =
        report.files.iter_mut().filter(|file| file.pictures.is_some()).collect();
    files.sort_by(|a, b| a.score.unwrap_or(100.0).total_cmp(&b.score.unwrap_or(100.0)));
    for (rank, file) in files.into_iter().enumerate() {
        let [before, after] = file.pictures.take().expect("filtered above");
        let is_copied =
            rank < MAX_COPIES && copied_bytes + before.len + after.len <= MAX_COPIED_BYTES;
        file.preview = if is_copied {
            copied_bytes += before.len + after.len;
            Some(Preview {
                before: copies.add(&before, false)?,
                after: copies.add(&after, is_astc(file))?,
            })
        } else {
            (!is_astc(file) && is_there(&file.output)).then(|| Preview {
                before: link(&game, &file.source),
                after: link(&out, &file.output),
            })
        };
    }
    copies.remove_others();
    Ok(())
}

/// Whether the output itself is a texture, which no browser shows.
fn is_astc(file: &FileReport) -> bool {
    file.astc.as_ref().is_some_and(|astc| astc.output == file.output)
}

/// The URL of one folder in a page that lies in another.
fn address(to: &Path, from: &Path) -> String {
    match pathdiff::diff_paths(to, from).filter(|way| way.is_relative()) {
        Some(way) => url(&way),
        // On Windows, no relative path leads to another drive.
        None => {
            const OUTSIDE_PATH: &AsciiSet = &ESCAPED.remove(b':').remove(b'/');
            let path = to.to_string_lossy().replace('\\', "/");
            format!("file:///{}", percent_encode(path.as_bytes(), OUTSIDE_PATH))
        }
    }
}

fn url(path: &Path) -> String {
    path.iter()
        .map(|part| percent_encode(part.as_encoded_bytes(), ESCAPED).to_string())
        .collect::<Vec<_>>()
        .join("/")
}

struct Copies<'a> {
    folder: &'a Path,
    names: FxHashSet<String>,
}

impl Copies<'_> {
    /// Browsers know an image by its content, so the name is only its hash.
    fn add(&mut self, blob: &Blob, is_astc: bool) -> Result<String> {
        let name = blob.hash.to_hex().to_string();
        let path = self.folder.join(&name);
        let is_whole = |copy: Vec<u8>| {
            if is_astc { copy.ends_with(PNG_END) } else { blake3::hash(&copy) == blob.hash }
        };
        if !fs::read(&path).is_ok_and(is_whole) {
            let mut bytes = blob.read()?;
            if is_astc && let Ok(picture) = crate::astc::decode(&bytes) {
                bytes = image::quick_png(&picture);
            }
            fs::create_dir_all(self.folder).at("create", self.folder)?;
            write_whole(&path, &bytes)?;
        }
        let url = format!("{FOLDER}/{name}");
        self.names.insert(name);
        Ok(url)
    }

    fn remove_others(self) {
        sweep_unfinished(self.folder);
        for entry in fs::read_dir(self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if blake3::Hash::from_hex(&name).is_ok() && !self.names.contains(&name) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

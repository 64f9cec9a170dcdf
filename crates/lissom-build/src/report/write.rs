//! Writes a report's folder.

use std::fs;
use std::io::Read;
use std::path::Path;

use lissom_disk::At;

use super::{FILE_NAME, Report, page, pictures};
use crate::error::{Error, Result};
use crate::store::{sweep_unfinished, write_whole};

const PAGE_NAME: &str = "index.html";

/// Fails if writing a report would overwrite something that is not one.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    let is_foreign = |(name, signature): &(&str, &str)| {
        let mut start = Vec::new();
        let _ = fs::File::open(folder.join(name))
            .and_then(|file| file.take(4096).read_to_end(&mut start));
        // A power cut leaves files empty, or full of zeros.
        start.iter().any(|&byte| byte != 0) && !String::from_utf8_lossy(&start).contains(signature)
    };
    let ours = [(PAGE_NAME, page::SIGNATURE), (FILE_NAME, "\"download_with_astc\"")];
    let foreign: Vec<_> =
        ours.iter().filter(|file| is_foreign(file)).map(|(name, _)| folder.join(name)).collect();
    if foreign.is_empty() { Ok(()) } else { Err(Error::Foreign(foreign)) }
}

/// Removes the report of a single output, which would pass for that of the several that replace it.
pub(crate) fn retire(folder: &Path) {
    if check_folder(folder).is_ok() {
        let _ = [FILE_NAME, PAGE_NAME].map(|name| fs::remove_file(folder.join(name)));
    }
}

pub(crate) fn write(report: &mut Report, folder: &Path, game: &Path, out: &Path) -> Result<()> {
    fs::create_dir_all(folder).at("create", folder)?;
    sweep_unfinished(folder);
    pictures::attach(report, folder, game, out)?;
    let json = serde_json::to_string(report).expect("a report has only text keys");
    let (json, page) = rayon::join(
        || write_whole(&folder.join(FILE_NAME), json.as_bytes()),
        || write_whole(&folder.join(PAGE_NAME), page::render(&json).as_bytes()),
    );
    json.and(page)
}

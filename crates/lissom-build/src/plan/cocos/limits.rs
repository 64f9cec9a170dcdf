//! Holds a mini-game's packages to the host's limits.

use bytesize::ByteSize;
use lissom_disk::logical_path;
use lissom_format::release::PACKAGE_FOLDER;
use serde_json::Value;

use crate::cocos::{Engine, Host};
use crate::edition::Edition;
use crate::error::Result;
use crate::split::Home;

const MAIN_PACKAGE_BYTES: u64 = 4 << 20;

/// Notes the packages' sizes, and warns of those that the host would refuse.
pub(super) fn check(edition: &mut Edition, engine: &Engine) -> Result<()> {
    let (host, total_limit) = match engine.host {
        Host::WeChat => ("WeChat", 30 << 20),
        Host::OtherMiniGame => ("Douyin", 20 << 20),
        Host::Browser | Host::Native => return Ok(()),
    };
    let root = match edition.report.delivery {
        Some(_) => format!("{PACKAGE_FOLDER}/{}", engine.root),
        None => engine.root.clone(),
    };
    let folders = Folders::of(edition, &root)?;
    let sum = |home| {
        let files =
            edition.files.iter().filter(|file| folders.home(&logical_path(&file.relative)) == home);
        files.map(|file| file.blob.len).sum::<u64>()
    };
    let (main, total) = (sum(Home::MainPackage), sum(Home::MainPackage) + sum(Home::Subpackage));

    let size = |bytes| ByteSize(bytes).display().iec();
    let report = &mut edition.report;
    report.notes.push(format!(
        "The main package is {} of {host}'s {}, and all packages are {} of {}.",
        size(main),
        size(MAIN_PACKAGE_BYTES),
        size(total),
        size(total_limit)
    ));
    for (what, bytes, limit) in [
        ("The main package is", main, MAIN_PACKAGE_BYTES),
        ("All packages together are", total, total_limit),
    ] {
        if bytes > limit {
            report.warnings.push(format!(
                "{what} {} over {host}'s limit of {}. Give --trace and --cdn to move assets out, or crop the engine's modules in the editor.",
                size(bytes - limit), size(limit)
            ));
        }
    }
    Ok(())
}

/// Tells which package a path is in.
pub(super) struct Folders {
    root: String,
    subpackages: Vec<String>,
}

impl Folders {
    /// `root` is the folder of the edition that holds `game.json`.
    pub fn of(edition: &Edition, root: &str) -> Result<Self> {
        let file = edition
            .files
            .iter()
            .find(|file| logical_path(&file.relative) == format!("{root}game.json"));
        let bytes = file.map(|file| file.blob.read()).transpose()?.unwrap_or_default();
        let game: Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).unwrap_or_default();
        let listed =
            ["subpackages", "subPackages"].into_iter().filter_map(|key| game[key].as_array());
        let folders = listed.flatten().filter_map(|subpackage| subpackage["root"].as_str());
        let subpackages = folders.map(|folder| format!("{}/", folder.trim_matches('/'))).collect();
        Ok(Self { root: root.to_owned(), subpackages })
    }

    pub fn home(&self, path: &str) -> Home {
        // The editor puts remote bundles in a folder that is taken out before the upload.
        match path.strip_prefix(&self.root).filter(|path| !path.starts_with("remote/")) {
            Some(path) if self.subpackages.iter().any(|folder| path.starts_with(folder)) => {
                Home::Subpackage
            }
            Some(_) => Home::MainPackage,
            None => Home::Cdn,
        }
    }
}

//! Lists a game's files.

use std::path::{Path, PathBuf};

use lissom_disk::{At, logical_path};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::error::Result;
use crate::secrets;
use crate::settings::Settings;

/// A file of the game.
pub(crate) struct Source {
    /// The logical path: from the game's folder, with `/` between its parts.
    pub path: String,
    /// The same as the system spells it, which need not be valid text.
    pub relative: PathBuf,
}

/// A file that the output does not have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its logical path.
    pub path: String,
    /// Why, as a sentence.
    pub reason: String,
}

#[derive(Default)]
pub(crate) struct Listing {
    pub files: Vec<Source>,
    /// A game may expect these to be there, to save into.
    pub empty_folders: Vec<PathBuf>,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
}

/// Walks `game`, a canonical path, in the order of its names.
pub(crate) fn scan(game: &Path, settings: &Settings) -> Result<Listing> {
    let mut listing = Listing::default();
    let mut walk =
        WalkDir::new(game).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    let relative = |path: &Path| path.strip_prefix(game).unwrap_or(path).to_owned();
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(game).to_owned();
                if !path.is_symlink() {
                    Err(error).at("read", &path)?;
                }
                listing.warn(
                    logical_path(&relative(&path)),
                    "It is a link that leads nowhere, or in a circle.",
                );
                continue;
            }
        };
        let (relative, is_folder) = (relative(entry.path()), entry.file_type().is_dir());
        let path = logical_path(&relative);
        let real = if entry.path_is_symlink() {
            dunce::canonicalize(entry.path()).at("read", entry.path())?
        } else {
            entry.path().to_owned()
        };

        let enter = if let Some(reason) = out_of_reach(&entry, real.starts_with(game)) {
            listing.warn(path, reason);
            false
        } else if let Some(reason) = unwanted(&path, &real, game, settings) {
            // A rule may want something inside a folder that is left out, but one line lists it.
            if !listing.left_out.last().is_some_and(|last| Path::new(&path).starts_with(&last.path))
            {
                listing.leave_out(path, reason);
            }
            settings.includes_anything()
        } else {
            if !is_folder {
                listing.files.push(Source { path, relative });
            } else if entry.path().read_dir().is_ok_and(|mut contents| contents.next().is_none()) {
                listing.empty_folders.push(relative);
            }
            true
        };
        if is_folder && !enter {
            walk.skip_current_dir();
        }
    }
    Ok(listing)
}

fn out_of_reach(entry: &DirEntry, inside_game: bool) -> Option<&'static str> {
    if !inside_game {
        return Some("It is a link that leaves the game's folder. Copy its target in to ship it.");
    }
    (!entry.file_type().is_dir() && !entry.file_type().is_file())
        .then_some("It is a device, socket or pipe.")
}

fn unwanted(path: &str, real: &Path, game: &Path, settings: &Settings) -> Option<&'static str> {
    if settings.excludes(path) {
        return Some("A rule leaves it out.");
    }
    let is_settings = settings.origin.as_deref() == Some(real);
    let names = Path::new(path)
        .iter()
        .chain(real.strip_prefix(game).ok()?)
        .map(|name| name.to_string_lossy());
    let mut unnamed = names.filter(|name| !settings.includes_secret(path, name));
    unnamed.find_map(|name| {
        secrets::by_name(&name)
            .or((is_settings && real.ends_with(&*name)).then_some(secrets::SETTINGS))
    })
}

impl Listing {
    pub fn leave_out(&mut self, path: String, reason: &str) {
        self.left_out.push(LeftOut { path, reason: reason.to_owned() });
    }

    fn warn(&mut self, path: String, reason: &str) {
        self.warnings.push(format!("{path} is left out. {reason}"));
        self.leave_out(path, reason);
    }
}

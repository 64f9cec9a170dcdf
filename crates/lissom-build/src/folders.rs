//! Where a build reads and writes, checked so that it never writes where it reads.

use std::path::{Component, Path, PathBuf};

use lissom_disk::At;

use crate::Request;
use crate::error::{Error, Result};
use crate::store::record_folder;

/// Absolute, with links followed.
pub(crate) struct Folders {
    pub game: PathBuf,
    pub out: PathBuf,
    pub report: PathBuf,
    pub cache: PathBuf,
}

/// `NAME-report`, beside the output.
pub(crate) fn default_report(out: &Path) -> PathBuf {
    out.with_file_name(format!("{}-report", out.file_name().unwrap_or_default().display()))
}

impl Folders {
    pub fn of(request: &Request) -> Result<Self> {
        let game = dunce::canonicalize(&request.game).at("read", &request.game)?;
        let out = resolve(&request.out)?;
        let overlap = |a: &Path, b: &Path| a.starts_with(b) || b.starts_with(a);
        let is_apart = |folder: &PathBuf| !overlap(folder, &game) && !overlap(folder, &out);
        let report = match &request.report {
            Some(folder) => resolve(folder)?,
            None => Some(resolve(&default_report(&out))?)
                .filter(is_apart)
                .unwrap_or_else(|| record_folder(&out).join("report")),
        };
        let cache = match &request.cache {
            Some(folder) => resolve(folder)?,
            None => {
                let users =
                    dirs::cache_dir().and_then(|folder| resolve(&folder.join("lissom")).ok());
                users.filter(is_apart).unwrap_or_else(|| record_folder(&out).join("cache"))
            }
        };

        let refuse = |message: String| Err(Error::Folders(message));
        if let Some(file) =
            [&game, &out, &report, &cache].into_iter().find(|folder| folder.is_file())
        {
            return refuse(format!("{} is a file. Name a folder.", file.display()));
        }
        if overlap(&game, &out) {
            return refuse(format!(
                "The game's folder {} and the output {} overlap. Lissom never writes where it reads: choose an output beside the game.",
                game.display(),
                out.display()
            ));
        }
        for (name, folder) in [("report", &report), ("cache", &cache)] {
            for (outer_name, outer) in [("game's folder", &game), ("output", &out)] {
                if folder.starts_with(outer)
                    || ["entries", "pictures"].iter().any(|own| outer.starts_with(folder.join(own)))
                {
                    return refuse(format!(
                        "The {name} {} overlaps the {outer_name} {}. Give --{name} a folder outside it.",
                        folder.display(),
                        outer.display()
                    ));
                }
            }
        }
        Ok(Self { game, out, report, cache })
    }
}

/// Canonicalises a path that need not exist yet.
fn resolve(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).at("find", path)?.components() {
        match part {
            Component::ParentDir => drop(resolved.pop()),
            Component::Normal(name) => {
                resolved.push(name);
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
            root => resolved.push(root),
        }
    }
    Ok(resolved)
}

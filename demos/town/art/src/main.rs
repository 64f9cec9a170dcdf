//! Paints the town in ink and wash, and lays out its map: `town-art FOLDER`.
//!
//! It writes what artists would hand over: PNG files, a Tiled map and a DragonBones skeleton.

mod brush;
mod extras;
mod ground;
mod houses;
mod landmarks;
mod noise;
mod palette;
mod plan;
mod plants;
mod roofs;
mod things;
mod tiled;
mod walkers;
mod walls;
mod waterside;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::brush::Canvas;

/// The folder that is being written.
struct Folder(PathBuf);

impl Folder {
    fn file(&self, path: &str) -> Result<PathBuf> {
        let file = self.0.join(path);
        fs::create_dir_all(file.parent().context("a file lies in a folder")?)?;
        Ok(file)
    }

    fn text(&self, path: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.file(path)?, text)?)
    }

    fn picture(&self, path: &str, canvas: &Canvas) -> Result<()> {
        Ok(canvas.to_image().save(self.file(path)?)?)
    }
}

fn main() -> Result<()> {
    let folder = Folder(std::env::args_os().nth(1).context("usage: town-art FOLDER")?.into());
    let things = things::all();
    folder.text("lissom.toml", include_str!("../lissom.toml"))?;
    tiled::write(&folder, &plan::Plan::new(&things), &things)?;
    walkers::write(&folder)?;
    extras::write(&folder)
}

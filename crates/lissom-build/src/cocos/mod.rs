//! Reads a Cocos Creator build: its engine, its bundles, and how each image is used.
//!
//! `docs/cocos.md` says what is made of that. The layout is checked against the engine's sources,
//! from 2.4.0 to 3.8.

mod bundle;
mod engine;
mod id;
mod images;
mod names;
mod record;

use std::collections::BTreeMap;

pub(crate) use self::bundle::{Bundle, Part};
pub(crate) use self::engine::{Engine, Host};
pub(crate) use self::images::{Image, Usage};
use crate::error::{Error, Result};
use crate::image::protect::DataKind;
use crate::survey::{Asset, data_kind_by_name};

/// A build that Lissom understands in full.
pub(crate) struct Build {
    pub engine: Engine,
    /// Those that may be rewritten.
    pub bundles: Vec<Bundle>,
    /// By id. Bundles may each hold a copy of one image, and the copies must stay alike.
    pub images: BTreeMap<String, Image>,
    /// What a trace may call a file besides its path, by the file's position.
    pub aliases: BTreeMap<usize, Vec<String>>,
    /// Sentences on the bundles that are left as they are.
    pub notes: Vec<String>,
}

/// What a folder is, as far as Cocos goes.
pub(crate) enum Recognised {
    Not,
    /// It is Cocos's, but for this reason it cannot be rewritten.
    Unknown(String),
    Build(Box<Build>),
}

/// Why reading stopped.
enum Stop {
    Unknown(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Reads the build, and gives its files their assets' names.
pub(crate) fn recognise(assets: &mut [Asset]) -> Result<Recognised> {
    match read(assets) {
        Ok(build) => Ok(build.map_or(Recognised::Not, |build| Recognised::Build(build.into()))),
        Err(Stop::Unknown(why)) => Ok(Recognised::Unknown(why)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

fn read(assets: &mut [Asset]) -> Result<Option<Build>, Stop> {
    let found = bundle::find(assets)?;
    let Some(engine) = Engine::find(assets, &found)? else { return Ok(None) };
    let (bundles, sealed): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|bundle| bundle.seal(&engine).is_none());
    let notes = sealed.iter().filter_map(|bundle| {
        Some(format!("The bundle {} keeps its formats, as {}.", bundle.name, bundle.seal(&engine)?))
    });

    let records = record::read_all(assets, &bundles)?;
    let images = images::collect(assets, &engine, &bundles, &sealed, &records);
    let aliases = names::give(assets, &bundles, &records);
    for image in images.values() {
        for &(_, position) in &image.copies {
            let asset = &mut assets[position];
            let by_name = asset.name.as_deref().and_then(data_kind_by_name);
            // "Normal" is a button at rest far more often than a sprite is a normal map.
            let by_name =
                by_name.filter(|&kind| !(image.usage.is_sprite && kind == DataKind::NormalMap));
            asset.data = image.usage.data.or(by_name).or(asset.data);
        }
    }
    Ok(Some(Build { notes: notes.collect(), engine, bundles, images, aliases }))
}

/// A file's text. Editors on Windows may have put a byte-order mark before it.
fn text(asset: &Asset) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&asset.blob.read()?).0.into_owned())
}

/// A path without its hash suffix, and the hash: `a/b.1f2e3.js` is `a/b.js` and `1f2e3`.
pub(crate) fn unhashed(path: &str) -> Option<(String, &str)> {
    let (rest, extension) = path.rsplit_once('.')?;
    let (stem, hash) = rest.rsplit_once('.')?;
    id::is_hash(hash).then(|| (format!("{stem}.{extension}"), hash))
}

/// A path without its hash suffix, if it has one.
pub(crate) fn stable(path: &str) -> String {
    unhashed(path).map_or_else(|| path.to_owned(), |(path, _)| path)
}

//! Learns what each file is, and what the game's other files say about it.

mod facts;
mod mentions;
mod names;

use std::path::{Path, PathBuf};

use lissom_disk::At;
use rayon::prelude::*;
use serde::{Serialize, Serializer};

pub(crate) use self::facts::Content;
use self::facts::Facts;
pub(crate) use self::mentions::pattern;
use self::mentions::{Claim, Mention};
use crate::Progress;
use crate::error::Result;
use crate::image::protect::DataKind;
use crate::paths::{Index, extension, file_name};
use crate::scan::{Listing, Source};
use crate::secrets;
use crate::settings::{Names, Settings};
use crate::sheet::Sheet;
use crate::store::{Blob, Cache, Stamps};

/// A file of the game, with all that is known of it.
pub(crate) struct Asset {
    pub path: String,
    pub relative: PathBuf,
    /// What its makers call it, where an engine has named the file after an id.
    pub name: Option<String>,
    pub blob: Blob,
    pub executable: bool,
    pub content: Content,
    /// If it is a sheet: what it says, and which asset each of its pages is.
    pub sheet: Option<(Sheet, Vec<Option<usize>>)>,
    /// The kind of binary that it can be compiled to.
    pub compiles_to: Option<String>,
    /// The sheets that have it as a page, each with the page's number.
    pub page_of: Vec<(usize, usize)>,
    /// The path of a file that holds its checksum.
    pub pinned_by: Option<String>,
    /// The path of a page or model that fetches it by its own path.
    pub linked_from: Option<String>,
    pub data: Option<DataKind>,
    pub premultiplied: bool,
}

/// In a cache key an asset is its content, so identical files share their work.
impl Serialize for Asset {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.blob.hash.serialize(serializer)
    }
}

/// Takes the files out of `listing`, and notes there those that turn out to be private keys.
pub(crate) fn survey(
    game: &Path,
    listing: &mut Listing,
    settings: &Settings,
    cache: &Cache,
    progress: &dyn Progress,
) -> Result<Vec<Asset>> {
    let stamps = Stamps::load(cache, "source", game);
    progress.start("Reading", listing.files.len() as u64);
    let examine = |source: &Source| {
        let file = game.join(&source.relative);
        let about = file.metadata().at("read", &file)?;
        let facts = stamps
            .get(&source.relative, &about, || Facts::learn(&file, &source.path, about.len()))?;
        progress.advance(1);
        Ok((facts, file, is_executable(&about)))
    };
    let examined: Vec<_> = listing.files.par_iter().map(examine).collect::<Result<_>>()?;
    stamps.save(cache, listing.files.iter().map(|source| source.relative.as_path()))?;

    let (mut assets, mut mentions) = (Vec::new(), Vec::new());
    for (Source { path, relative }, (facts, file, executable)) in
        std::mem::take(&mut listing.files).into_iter().zip(examined)
    {
        if !settings.includes_secret(&path, file_name(&path)) && screen(listing, &path, &facts) {
            continue;
        }
        mentions.push(facts.mentions);
        assets.push(Asset {
            path,
            relative,
            name: None,
            blob: Blob { file, hash: facts.hash, len: facts.len, zipped_len: facts.zipped_len },
            executable,
            content: facts.content,
            sheet: facts.sheet.map(|sheet| (sheet, Vec::new())),
            compiles_to: facts.compiles_to,
            page_of: Vec::new(),
            pinned_by: None,
            linked_from: None,
            data: None,
            premultiplied: false,
        });
    }

    let index = Index::new(assets.iter().map(|asset| asset.path.as_str()));
    assets
        .par_iter_mut()
        .filter(|asset| asset.is_image())
        .for_each(|asset| asset.data = names::data_kind(&asset.path, &index));
    for (from, mentions) in mentions.iter().enumerate() {
        apply_mentions(&mut assets, &index, from, mentions);
        link_pages(&mut assets, &index, from);
    }
    Ok(assets)
}

/// Lists or warns of a file with a secret in it, and tells whether it is left out.
fn screen(listing: &mut Listing, path: &str, facts: &Facts) -> bool {
    let is_needed = secrets::is_more_than_a_key(path, facts.len);
    if facts.holds_private_key && (is_needed || facts.content == Content::Json) {
        let outcome = if is_needed { "which every player can read" } else { "so it is left out" };
        listing.warnings.push(format!("{path} holds a private key, {outcome}. Take the key out, or name the file in a rule with `include = true`."));
    }
    let reason = (facts.holds_private_key && !is_needed)
        .then_some(secrets::PRIVATE_KEY)
        .or(facts.holds_variables.then_some(secrets::VARIABLES));
    reason.inspect(|reason| listing.leave_out(path.to_owned(), reason)).is_some()
}

/// The kind of data that an image's name alone suggests.
pub(crate) fn data_kind_by_name(name: &str) -> Option<DataKind> {
    names::data_kind(name, &Index::new([].into_iter()))
}

impl Asset {
    /// Its path and its name, by either of which a rule may match it.
    pub fn names(&self) -> Names<'_> {
        Names(&self.path, self.name.as_deref())
    }

    pub fn is_script(&self) -> bool {
        matches!(extension(&self.path).as_str(), "js" | "mjs" | "cjs" | "wasm")
    }

    pub fn is_image(&self) -> bool {
        matches!(self.content, Content::Image { .. })
    }

    /// An image, or a file that only its name says is one.
    pub fn may_be_image(&self) -> bool {
        self.is_image() || facts::IMAGE_EXTENSIONS.contains(&extension(&self.path).as_str())
    }

    /// The size that an image's header gives; zero for other files.
    pub fn size(&self) -> [u32; 2] {
        if let Content::Image { size, .. } = self.content { size } else { [0; 2] }
    }

    pub fn pixels(&self) -> u64 {
        self.size().map(u64::from).iter().product()
    }
}

fn apply_mentions(assets: &mut [Asset], index: &Index, from: usize, mentions: &[Mention]) {
    for (name, claim) in mentions {
        let from = assets[from].path.clone();
        for target in index.resolve(&from, name) {
            let target = &mut assets[target];
            match claim {
                Claim::Pinned => target.pinned_by = Some(from.clone()),
                Claim::Linked => target.linked_from = Some(from.clone()),
                Claim::Data(kind) => target.data = Some(*kind),
            }
        }
    }
}

fn link_pages(assets: &mut [Asset], index: &Index, from: usize) {
    let Some((sheet, _)) = assets[from].sheet.take() else { return };
    let path = assets[from].path.clone();
    let stem =
        file_name(&path).trim_end_matches(".txt").rsplit_once('.').map_or("", |(stem, _)| stem);
    let mut pages = Vec::new();
    for (number, page) in sheet.pages.iter().enumerate() {
        // Sheets get renamed with their image, and then still hold its old name.
        let namesakes = ["png", "webp", "jpg"]
            .map(|extension| format!("{stem}.{extension}"))
            .into_iter()
            .filter(|_| sheet.pages.len() == 1);
        let names = page
            .image
            .iter()
            .flat_map(|name| [name.clone(), file_name(&name.replace('\\', "/")).to_owned()])
            .chain(namesakes);
        let found = names
            .flat_map(|name| index.beside(&path, &name))
            .copied()
            .find(|&target| assets[target].is_image());
        if let Some(target) = found.map(|target| &mut assets[target]) {
            target.page_of.push((from, number));
            target.premultiplied |= page.premultiplied;
            target.data = target.data.or(page.data.then_some(DataKind::SheetData));
        }
        pages.push(found);
    }
    assets[from].sheet = Some((sheet, pages));
}

fn is_executable(about: &std::fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&about.permissions()) & 0o100 != 0;
    #[cfg(not(unix))]
    return about.is_dir();
}

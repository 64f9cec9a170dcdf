//! One output folder's worth of files, with its report: planned, encoded, but not yet written.

mod astc_only;
mod atlas_only;
mod atlases;
mod blocks;
mod characters;
mod cocos;
mod compiled;
mod drop_in;
mod embedded;
mod manifest;
mod outcome;
mod page_report;
mod parts;
mod sheets;
mod site;
mod targeted;
mod tiles;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub(crate) use self::manifest::HASHED_FOLDER;
use self::outcome::Outcome;
pub(crate) use self::targeted::is_code;
use crate::cocos::Recognised;
use crate::error::{Error, Result};
use crate::paths::{extension, logical_path};
use crate::report::{AstcReport, FileReport, Kind, Report};
use crate::settings::{Flavour, Names, Settings, Treatment};
use crate::store::{Blob, OutputFile};
use crate::survey::{Asset, Content};
use crate::workshop::Workshop;
use crate::{Goal, Target};

const UNREAD_IMAGES: [&str; 6] = ["avif", "bmp", "gif", "tga", "tif", "tiff"];

/// What every edition of a game is made from.
pub(crate) struct Materials<'a> {
    pub assets: &'a [Asset],
    pub cocos: &'a Recognised,
    pub settings: &'a Settings,
    pub workshop: Workshop<'a>,
    pub split: Option<&'a crate::split::Options>,
}

#[derive(Default)]
pub(crate) struct Edition {
    pub files: Vec<OutputFile>,
    pub report: Report,
    /// Whether it has been divided for delivery already.
    pub delivered: bool,
    /// For each output path, its file and the source that it came from.
    placed: FxHashMap<PathBuf, (usize, String)>,
    /// The first path with each content.
    firsts: FxHashMap<blake3::Hash, String>,
}

impl<'a> Materials<'a> {
    pub fn edition(&self, goal: &Goal, flavour: Flavour) -> Result<Edition> {
        let treat = |asset: &'a Asset| {
            let mut treatment = self.settings.treatment(asset.names(), flavour);
            let subset = treatment.subset.filter(|_| asset.content == Content::Font);
            treatment.characters =
                subset.map(|subset| characters::wanted(asset, subset, self.assets)).transpose()?;
            Ok(treatment)
        };
        let treatments: Vec<_> = self.assets.iter().map(treat).collect::<Result<_>>()?;
        if flavour.target.is_some() || matches!(goal, Goal::Atlas(_)) {
            let images: Vec<_> =
                self.assets.iter().filter(|asset| asset.is_image()).map(Asset::names).collect();
            self.settings.check_conflicts(&images, flavour)?;
        }
        let files: Vec<_> = self.assets.iter().zip(&treatments).collect();
        let mut edition = match (goal, flavour.target) {
            (Goal::Astc, _) => astc_only::make(self, &files),
            (Goal::Atlas(format), _) => atlas_only::make(self, &files, *format),
            (_, Some(target)) if !matches!(self.cocos, Recognised::Not) => {
                cocos::make(self, &files, target)
            }
            (_, target)
                if self.split.is_some()
                    && let Some(page) = site::unaware_page(self)? =>
            {
                site::make(self, &files, page, target)
            }
            (_, None) => drop_in::make(self, &files),
            (_, Some(target)) => targeted::make(self, &files, target, flavour),
        }?;
        if flavour.target.is_some() && !edition.delivered && site::would_miss_its_files(self)? {
            edition.report.notes.push("No script here reads the manifest, so this game will not find its files. Give a --trace, which keeps every address, or use a plugin.".into());
        }
        if !matches!(goal, Goal::Game { .. }) {
            let unread = self.assets.iter().filter(|asset| {
                UNREAD_IMAGES.contains(&extension(&asset.path).as_str()) && !asset.is_image()
            });
            let warning = |asset: &Asset| {
                format!(
                    "{} is left out, as Lissom does not read its format. Export it as PNG, or give it `include = false`.",
                    asset.path
                )
            };
            edition.report.warnings.extend(unread.map(warning));
        }
        edition.report.quality = self.settings.treatment(Names("", None), flavour).quality;
        edition.report.sum_up();
        Ok(edition)
    }
}

/// An asset and what the settings say about it.
type File<'a> = (&'a Asset, &'a Treatment<'a>);

impl Edition {
    /// Adds a file to the output, and tells whether it is new there.
    fn place(
        &mut self,
        relative: PathBuf,
        blob: &Blob,
        source: &str,
        executable: bool,
    ) -> Result<bool> {
        if let Some((position, first)) = self.placed.get(&relative) {
            // Only a name that is a hash may be shared.
            let is_shared = self.files[*position].blob.hash == blob.hash
                && relative.starts_with(manifest::HASHED_FOLDER);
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
    fn add_index(&mut self, relative: &Path, blob: &Blob, name: &str) -> Result<()> {
        if self.place(relative.into(), blob, name, false)? {
            self.report.manifest_bytes += blob.len;
            self.report.manifest_zipped += blob.zipped_len;
        }
        Ok(())
    }

    /// Adds an asset's result to the output and the report.
    fn add(
        &mut self,
        asset: &Asset,
        outcome: &Outcome,
        relative: PathBuf,
    ) -> Result<&mut FileReport> {
        let output = logical_path(&relative);
        let is_new = self.place(relative, &outcome.blob, &asset.path, asset.executable)?;
        let row = self.add_row(asset, outcome, output);
        row.shares_output = !is_new;
        Ok(row)
    }

    fn add_row(&mut self, asset: &Asset, outcome: &Outcome, output: String) -> &mut FileReport {
        self.report
            .warnings
            .extend(outcome.warning.as_ref().map(|warning| format!("{} {warning}", asset.path)));
        let first = self.firsts.entry(asset.blob.hash).or_insert_with(|| asset.path.clone());
        let image = outcome.image.as_ref();
        let [width, height] = image.map_or(asset.size(), |image| image.logical_size);
        let gpu_before = if outcome.warning.is_some() { 0 } else { 4 * asset.pixels() };
        self.report.files.push(FileReport {
            source: asset.path.clone(),
            name: asset.name.clone(),
            output,
            kind: match asset.content {
                Content::Image { .. } => Kind::Image,
                Content::Sound(_) => Kind::Audio,
                Content::Json => Kind::Json,
                Content::Font => Kind::Font,
                Content::Other if asset.is_script() => Kind::Script,
                Content::Impostor(_) | Content::Other => Kind::Other,
            },
            bytes_before: asset.blob.len,
            bytes_after: outcome.blob.len,
            zipped_before: asset.blob.zipped_len,
            zipped_after: outcome.blob.zipped_len,
            gpu_before,
            gpu_after: image.map_or(gpu_before, |image| image.gpu_bytes),
            score: image.map(|image| rounded_down(image.score())),
            reason: outcome.reason.clone(),
            duplicate_of: (*first != asset.path && asset.blob.len > 0).then(|| first.clone()),
            width: image.map(|_| width),
            height: image.map(|_| height),
            scale: image
                .filter(|image| image.size != image.logical_size)
                .map(|image| rounded_down(image.size[0] as f32 / width as f32)),
            pictures: image.map(|_| [asset.blob.clone(), outcome.blob.clone()]),
            ..FileReport::default()
        });
        self.report.files.last_mut().expect("just added")
    }
}

impl FileReport {
    fn note_astc(&mut self, astc: &Outcome, output: String) {
        if let Some(image) = &astc.image
            && let Some((block, _)) = image.blocks
        {
            self.gpu_after = image.gpu_bytes;
            self.astc = Some(AstcReport {
                block,
                bytes: astc.blob.len,
                score: rounded_down(image.score()),
                output,
            });
        }
    }
}

/// To hundredths, and never more than was reached.
fn rounded_down(value: f32) -> f32 {
    (value * 100.0).floor() / 100.0
}

/// The name of an edition, and of its folder where there are several.
pub(crate) fn name(goal: &Goal, target: Option<Target>, profile: Option<&str>) -> String {
    let kind = match goal {
        Goal::Astc => "astc".to_owned(),
        Goal::Atlas(_) => "atlas".to_owned(),
        Goal::Game { .. } => target.map_or("drop-in".to_owned(), |target| target.to_string()),
    };
    profile.map_or(kind.clone(), |profile| format!("{kind}-{profile}"))
}

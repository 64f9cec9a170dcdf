//! Decides what becomes of each file, has the workshop do it, and gathers the results as an edition.

mod astc_only;
mod atlas_only;
mod atlases;
mod blocks;
mod characters;
mod cocos;
mod compiled;
mod drop_in;
mod embedded;
mod file_report;
mod manifest;
mod outcome;
mod page_report;
mod parts;
mod sheets;
mod site;
mod targeted;
mod tiles;

use self::file_report::rounded_down;
use crate::cocos::Recognised;
use crate::edition::Edition;
use crate::error::Result;
use crate::paths::extension;
use crate::settings::{Flavour, Names, Settings, Treatment};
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

/// The name of an edition, and of its folder where there are several.
pub(crate) fn name(goal: &Goal, target: Option<Target>, profile: Option<&str>) -> String {
    let kind = match goal {
        Goal::Astc => "astc".to_owned(),
        Goal::Atlas(_) => "atlas".to_owned(),
        Goal::Game { .. } => target.map_or("drop-in".to_owned(), |target| target.to_string()),
    };
    profile.map_or(kind.clone(), |profile| format!("{kind}-{profile}"))
}

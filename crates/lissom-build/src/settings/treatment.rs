//! What the rules add up to for one file.

use std::collections::BTreeSet;

use super::rule::{Rule, Subset};
use super::{Names, Settings};
use crate::{Target, astc};

/// The score's own rounding noise is larger than what lies above this.
const LOSSLESS_QUALITY: f32 = 99.0;

/// One of the outputs that a run makes from the same game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flavour<'a> {
    pub target: Option<Target>,
    pub profile: Option<&'a str>,
    /// The points by which a budget lowers floors.
    pub quality_cut: f32,
    /// How far a budget takes each image from its `scale` to its `min_scale`, from 0 to 1.
    pub scale_cut: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Treatment<'a> {
    pub skip: bool,
    pub keep_path: bool,
    pub compile: bool,
    pub keep_source: bool,
    pub quality: f32,
    pub lossless: bool,
    pub protect: bool,
    pub premultiplied: Option<bool>,
    pub scale: f32,
    pub atlas: Option<&'a str>,
    pub nine_slice: Option<[u32; 4]>,
    pub hit_polygon: bool,
    pub outline: bool,
    /// Whether an image that Cocos would pack into its dynamic atlas is to stay fit for that.
    pub dynamic_atlas: bool,
    /// With no blocks where ASTC is off.
    pub astc: astc::Options,
    pub premultiply: bool,
    pub audio_kbps: Option<u32>,
    pub subset: Option<&'a Subset>,
    /// What `subset` comes to, once the texts have been read.
    pub characters: Option<BTreeSet<char>>,
}

impl Settings {
    pub(super) fn rules_for<'a>(
        &'a self,
        names: Names,
        flavour: Flavour,
    ) -> impl DoubleEndedIterator<Item = &'a Rule> {
        self.rules.iter().filter(move |rule| {
            rule.target.is_none_or(|target| Some(target) == flavour.target)
                && rule.profile.as_deref().is_none_or(|profile| Some(profile) == flavour.profile)
                && rule.patterns.matches_either(names)
        })
    }

    pub(crate) fn treatment<'a>(&'a self, names: Names<'a>, flavour: Flavour) -> Treatment<'a> {
        let rules: Vec<_> = self.rules_for(names, flavour).rev().collect();
        macro_rules! last {
            ($key:ident) => {
                rules.iter().find_map(|rule| rule.$key.as_ref())
            };
        }
        let profile =
            flavour.profile.and_then(|name| self.profiles.get(name)).copied().unwrap_or_default();

        let wanted = last!(quality).or(profile.quality.as_ref()).unwrap_or(&self.quality).0;
        // A rule's own quality is a promise, which a budget breaks only where a rule allows.
        let lowest = last!(min_quality)
            .or(last!(quality))
            .or(self.min_quality.as_ref())
            .map_or(60.0, |quality| quality.0);
        let quality = (wanted - flavour.quality_cut).max(lowest.min(wanted));
        let scale = last!(scale).or(self.default_scale.as_ref()).map_or(1.0, |scale| scale.0)
            * profile.scale.map_or(1.0, |scale| scale.0);
        let min_scale = last!(min_scale).map_or(scale, |lowest| lowest.0.min(scale));
        let lossless = last!(lossless) == Some(&true) || quality >= LOSSLESS_QUALITY;

        let choice = last!(astc);
        let preset = choice.and_then(|choice| choice.preset);
        let astc = astc::Options {
            quality,
            blocks: if lossless {
                Vec::new()
            } else {
                choice.map_or(&self.astc.blocks, |choice| &choice.blocks).clone()
            },
            container: last!(container)
                .copied()
                .or(preset.map(astc::Preset::container))
                .unwrap_or(self.astc.container),
            mipmaps: *last!(mipmaps).unwrap_or(&self.astc.mipmaps),
            // A target's loaders and plugins all read from the top.
            bottom_up: flavour.target.is_none()
                && preset.map_or(self.astc.bottom_up, astc::Preset::is_bottom_up),
        };
        Treatment {
            skip: last!(skip) == Some(&true),
            keep_path: last!(keep_path) == Some(&true),
            compile: last!(compile) != Some(&false),
            keep_source: last!(keep_source) != Some(&false),
            quality,
            lossless,
            protect: last!(protect) != Some(&false),
            premultiplied: last!(premultiplied).copied(),
            scale: scale + (min_scale - scale) * flavour.scale_cut,
            atlas: last!(atlas)
                .map_or(self.default_atlas.as_deref(), |atlas| atlas.name_for(names.0)),
            nine_slice: last!(nine_slice).copied(),
            hit_polygon: last!(hit_polygon) == Some(&true),
            outline: last!(outline) == Some(&true),
            dynamic_atlas: last!(dynamic_atlas) != Some(&false),
            astc,
            premultiply: *last!(premultiply).unwrap_or(&self.premultiply),
            audio_kbps: last!(audio_kbps)
                .or(profile.audio_kbps.as_ref())
                .or(self.audio_kbps.as_ref())
                .map(|kbps| kbps.0),
            subset: last!(subset),
            characters: None,
        }
    }

    /// Whether the last rule to say either way leaves a file out.
    pub(crate) fn excludes(&self, path: &str) -> bool {
        self.rules
            .iter()
            .rev()
            .find_map(|rule| rule.include.filter(|_| rule.patterns.matches(path)))
            == Some(false)
    }

    /// Whether a rule includes a file that `name`, a part of its path, would leave out. The rule
    /// must spell that name out, so that including a whole folder ships no secret.
    pub(crate) fn includes_secret(&self, path: &str, name: &str) -> bool {
        self.rules.iter().any(|rule| {
            rule.include == Some(true) && rule.patterns.matches(path) && rule.patterns.spells(name)
        })
    }

    pub(crate) fn includes_anything(&self) -> bool {
        self.rules.iter().any(|rule| rule.include == Some(true))
    }
}

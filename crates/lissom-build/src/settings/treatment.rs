//! What the rules add up to for one file.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::rule::{AtlasChoice, Rule, Subset};
use super::{Names, Settings};
use crate::error::{Error, Result, list};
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
    fn rules_for<'a>(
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

    /// Fails where two rules give a file different atlases or scales, unless the later one is
    /// plainly an exception to the earlier.
    pub(crate) fn check_conflicts(&self, images: &[Names], flavour: Flavour) -> Result<()> {
        let active: Vec<Vec<_>> = images
            .iter()
            .map(|&names| self.rules_for(names, flavour).map(std::ptr::from_ref).collect())
            .collect();
        let files_of = |rule: &Rule| {
            images
                .iter()
                .zip(&active)
                .filter(|(_, rules)| rules.contains(&std::ptr::from_ref(rule)))
                .map(|(path, _)| *path)
                .collect::<Vec<_>>()
        };
        let files: Vec<_> = self.rules.iter().map(files_of).collect();
        for (position, later) in self.rules.iter().enumerate() {
            for (earlier, earlier_files) in self.rules[..position].iter().zip(&files) {
                let Some(key) = disagreement(earlier, later) else { continue };
                let shared: Vec<_> = files[position]
                    .iter()
                    .filter(|&&names| {
                        earlier.patterns.matches_either(names) && !earlier_files.is_empty()
                    })
                    .map(|Names(path, name)| name.unwrap_or(path))
                    .collect();
                let narrower_build = (later.target.is_some() && earlier.target.is_none())
                    || (later.profile.is_some() && earlier.profile.is_none());
                let fewer_files =
                    shared.len() == files[position].len() && shared.len() < earlier_files.len();
                if !(shared.is_empty()
                    || narrower_build
                    || fewer_files
                    || earlier.patterns.surrounds(&later.patterns))
                {
                    return Err(Error::Settings(format!(
                        "The rules for {} and {} give these files different values of `{key}`:{}\nPut the general rule first, and let the later one match only its exceptions.",
                        earlier.patterns,
                        later.patterns,
                        list(shared.into_iter())
                    )));
                }
            }
        }
        Ok(())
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

    /// A warning for each rule that matches none of `paths`, or just misses its atlas's table.
    pub(crate) fn idle_rules<'a>(
        &self,
        paths: impl Iterator<Item = &'a str> + Clone,
    ) -> Vec<String> {
        let idle =
            self.rules.iter().filter(|rule| !paths.clone().any(|path| rule.patterns.matches(path)));
        idle.map(|rule| {
            format!(
                "The rule for {} matches nothing. Patterns start from the game's folder.",
                rule.patterns
            )
        })
        .chain(self.misspelt_atlases())
        .collect()
    }

    fn misspelt_atlases(&self) -> impl Iterator<Item = String> {
        let named: BTreeSet<_> = (self.rules.iter())
            .filter_map(|rule| match &rule.atlas {
                Some(AtlasChoice::Named(name)) => Some(name),
                _ => None,
            })
            .collect();
        let fold = |name: &str| -> String {
            name.nfkc()
                .filter(|letter| letter.is_alphanumeric())
                .flat_map(char::to_lowercase)
                .collect()
        };
        self.atlases.keys().filter_map(move |table| {
        let mut bare = named.iter().filter(|name| !self.atlases.contains_key(**name));
        let name = bare.find(|name| !named.contains(table) && fold(name) == fold(table))?;
        Some(format!("A rule has the atlas `{name}`, which `[atlas.{table}]` does not apply to. Spell them alike."))
    })
    }
}

fn disagreement(earlier: &Rule, later: &Rule) -> Option<&'static str> {
    fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.zip(b).is_some_and(|(a, b)| a != b)
    }
    let atlas = differ(earlier.atlas.as_ref(), later.atlas.as_ref()).then_some("atlas");
    atlas.or(differ(earlier.scale, later.scale).then_some("scale"))
}

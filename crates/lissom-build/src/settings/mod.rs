//! `lissom.toml`. `docs/settings.md` describes every key.

mod mistakes;
mod patterns;
mod publish;
mod rule;
mod treatment;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lissom_disk::At;
use serde::Deserialize;

pub(crate) use self::patterns::Names;
pub use self::publish::{Publish, Screen};
use self::rule::Rule;
pub(crate) use self::rule::Subset;
pub(crate) use self::treatment::{Flavour, Treatment};
pub use self::values::{AudioKbps, Cdn, Loader, Quality, Scale};
use crate::astc;
use crate::error::{Error, Result};

/// The name of the settings file.
pub const FILE_NAME: &str = crate::paths::SETTINGS_FILE;
/// The name of the `[atlas]` table that holds for atlases with none of their own.
pub const OTHER_ATLASES: &str = "*";
/// A commented settings file that changes nothing until it is edited.
pub const STARTER: &str = include_str!("starter.toml");

/// How a game is to be built.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The floor for images that no rule gives another.
    pub quality: Quality,
    /// The bitrate for sounds that no rule gives another.
    pub audio_kbps: Option<AudioKbps>,
    /// How far a budget may lower the floor: 60 unless set.
    pub min_quality: Option<Quality>,
    /// Where a Cocos mini-game finds what misses its package: the editor's server unless set.
    pub cdn: Option<Cdn>,
    /// Whose loader a web game with a trace uses. Its scripts tell, unless this is set.
    pub loader: Option<Loader>,
    /// With `false`, the injected loader has no service worker, and removes an earlier release's.
    pub worker: Option<bool>,
    /// Named variations, each built when asked for.
    #[serde(rename = "profile")]
    pub profiles: BTreeMap<String, Profile>,
    /// How each named atlas is laid out.
    #[serde(rename = "atlas")]
    pub atlases: BTreeMap<String, AtlasSettings>,
    /// Where and how it is published.
    pub publish: Publish,
    #[serde(rename = "rule")]
    rules: Vec<Rule>,
    /// The block sizes, container and mipmaps of images that no rule gives others.
    #[serde(skip)]
    pub astc: astc::Options,
    /// Whether those images' ASTC is premultiplied.
    #[serde(skip)]
    pub premultiply: bool,
    /// The atlas of images that no rule gives another.
    #[serde(skip)]
    pub default_atlas: Option<String>,
    /// The scale of images that no rule gives another.
    #[serde(skip)]
    pub default_scale: Option<Scale>,
    /// The file that these came from.
    #[serde(skip)]
    pub origin: Option<PathBuf>,
}

/// A `[profile.NAME]` table.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Replaces [`Settings::quality`].
    pub quality: Option<Quality>,
    /// Multiplies every image's scale.
    pub scale: Option<Scale>,
    /// Replaces [`Settings::audio_kbps`].
    pub audio_kbps: Option<AudioKbps>,
}

/// An `[atlas.NAME]` table. Sizes are in pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AtlasSettings {
    /// The longest side of a page.
    pub max_size: u16,
    /// The empty space between sprites, beyond their extrusion.
    pub padding: u8,
    /// How far each sprite's edge is continued.
    pub extrude: u8,
    /// Whether sprites may be turned.
    pub rotate: bool,
    /// Whether transparent borders are cut off.
    pub trim: bool,
    /// Whether a page's sides are powers of two.
    pub power_of_two: bool,
}

impl Default for AtlasSettings {
    fn default() -> Self {
        Self {
            max_size: 2048,
            padding: 0,
            extrude: 1,
            rotate: false,
            trim: true,
            power_of_two: false,
        }
    }
}

impl Settings {
    /// Reads a settings file.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).at("read", path)?;
        let mut settings =
            Self::parse(&encoding_rs::UTF_8.decode(&bytes).0, &path.display().to_string())?;
        settings.origin = Some(dunce::canonicalize(path).at("read", path)?);
        Ok(settings)
    }

    /// Reads settings from text. Messages call it `name`.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let explain = |error: toml::de::Error| {
            let hint = hint(error.message()).unwrap_or_default();
            Error::Settings(format!("{name}: {error}{hint}").trim_end().to_owned())
        };
        let settings: Self = toml::from_str(text).map_err(explain)?;
        settings.check().map_err(|fault| Error::Settings(format!("{name}: {fault}")))?;
        Ok(settings)
    }

    fn check(&self) -> Result<(), String> {
        self.profiles.keys().try_for_each(|name| check_name(name))?;
        for rule in &self.rules {
            rule.contradiction().map_or(Ok(()), Err)?;
            rule.profile.iter().try_for_each(|name| self.check_profile(name))?;
            if rule.include.is_some() && (rule.target.is_some() || rule.profile.is_some()) {
                return Err(format!(
                    "the rule for {} sets `include`, which holds for every target and profile. Give it a rule of its own.",
                    rule.patterns
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn check_profile(&self, name: &str) -> Result<(), String> {
        if self.profiles.contains_key(name) {
            return Ok(());
        }
        let hint = did_you_mean(name, self.profiles.keys().map(String::as_str));
        Err(format!(
            "there is no profile `{name}`. {}",
            hint.unwrap_or(format!("Add `[profile.{name}]` to {FILE_NAME}."))
        ))
    }
}

/// The names of atlases and profiles become those of files.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|letter| letter.is_alphanumeric() || "-_.@ ".contains(letter));
    if is_plain {
        Ok(())
    } else {
        Err(format!("`{name}` cannot be a name. Use letters, digits, `-` and `_`."))
    }
}

/// The way out of the commonest mistakes, from the parser's message.
fn hint(message: &str) -> Option<String> {
    if message.contains("escape") {
        return Some("Write paths with `/`, on Windows too.".into());
    }
    if message.contains("invalid type: map, expected a sequence") {
        return Some("A rule starts with `[[rule]]`, in double brackets.".into());
    }
    if message.contains("invalid type: string") {
        return Some("Write numbers, `true` and `false` without quotes.".into());
    }
    if ["target", "budget", "trace", "out"]
        .iter()
        .any(|key| message.starts_with(&format!("unknown field `{key}`")))
    {
        return Some(format!("Give it to the command, as --{}.", message.split('`').nth(1)?));
    }
    let mut quoted = message.strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    did_you_mean(quoted.next()?, quoted)
}

fn did_you_mean<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let likenesses = known.map(|known| (strsim::jaro_winkler(&typed.to_lowercase(), known), known));
    let (likeness, nearest) = likenesses.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.7).then(|| format!("Did you mean `{nearest}`?"))
}

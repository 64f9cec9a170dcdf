//! One `[[rule]]`.

use serde::Deserialize;

use super::patterns::Patterns;
use super::values::{AudioKbps, OneOrMany, Quality, Scale};
use crate::Target;
use crate::astc::{Block, Container, Preset};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rule {
    #[serde(rename = "match")]
    pub patterns: Patterns,
    pub target: Option<Target>,
    pub profile: Option<String>,

    pub skip: Option<bool>,
    /// Brings in what is left out by default, or with `false` leaves a file out.
    pub include: Option<bool>,
    pub keep_path: Option<bool>,
    pub compile: Option<bool>,
    /// With `false`, a compiled file ships without its source.
    pub keep_source: Option<bool>,

    pub quality: Option<Quality>,
    pub min_quality: Option<Quality>,
    pub lossless: Option<bool>,
    pub protect: Option<bool>,
    /// Says what the source is, where `premultiply` says what to make of it.
    pub premultiplied: Option<bool>,
    pub scale: Option<Scale>,
    pub min_scale: Option<Scale>,
    pub atlas: Option<AtlasChoice>,
    pub nine_slice: Option<[u32; 4]>,
    pub hit_polygon: Option<bool>,
    pub outline: Option<bool>,
    pub dynamic_atlas: Option<bool>,

    pub astc: Option<AstcChoice>,
    pub container: Option<Container>,
    pub mipmaps: Option<bool>,
    pub premultiply: Option<bool>,

    pub audio_kbps: Option<AudioKbps>,
    pub subset: Option<Subset>,
}

/// The characters that a font keeps.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subset {
    /// Files of the game whose text it must be able to show.
    pub text: Option<Patterns>,
    pub ranges: Option<OneOrMany>,
}

/// A name, `true` or `false`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) enum AtlasChoice {
    Named(String),
    /// One for each folder, named after it.
    ByFolder,
    None,
}

impl AtlasChoice {
    pub fn name_for<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        match self {
            Self::Named(name) => Some(name),
            Self::ByFolder => Some(path.rsplit_once('/').map_or("atlas", |(folder, _)| folder)),
            Self::None => None,
        }
    }
}

impl TryFrom<toml::Value> for AtlasChoice {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Boolean(on) => Ok(if on { Self::ByFolder } else { Self::None }),
            toml::Value::String(name) => super::check_name(&name).map(|()| Self::Named(name)),
            _ => Err("expected an atlas's name in quotes, `true` or `false`".into()),
        }
    }
}

/// The ASTC block sizes to choose from, none if it is off, and the engine that they are for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct AstcChoice {
    pub blocks: Vec<Block>,
    pub preset: Option<Preset>,
}

impl TryFrom<toml::Value> for AstcChoice {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let blocks = match value {
            toml::Value::Boolean(on) => Block::ALL.into_iter().filter(|_| on).collect(),
            toml::Value::String(name) if !name.starts_with(char::is_numeric) => {
                let preset: Preset = name.parse()?;
                return Ok(Self { blocks: preset.blocks(), preset: Some(preset) });
            }
            sizes => {
                let sizes: OneOrMany = sizes.try_into().map_err(|_| "expected `false`, an engine, a block size such as \"6x6\", or a list of sizes")?;
                sizes.items().iter().map(|size| size.parse()).collect::<Result<_, _>>()?
            }
        };
        Ok(Self { blocks, preset: None })
    }
}

impl Rule {
    /// Two of its own keys that cannot both hold.
    pub(super) fn contradiction(&self) -> Option<String> {
        let atlas = self.atlas.as_ref().is_some_and(|atlas| *atlas != AtlasChoice::None);
        let astc = self.astc.as_ref().is_some_and(|astc| !astc.blocks.is_empty());
        let lossy = [
            ("quality", self.quality.is_some()),
            ("astc", astc),
            ("audio_kbps", self.audio_kbps.is_some()),
        ];
        let reshaping =
            [("scale", self.scale.is_some()), ("atlas", atlas), ("subset", self.subset.is_some())];
        let clash = |key: &str, flag: Option<bool>, others: &[(&str, bool)]| {
            let (other, _) = others.iter().find(|(_, is_set)| *is_set && flag == Some(true))?;
            Some(format!(
                "the rule for {} sets both `{key}` and `{other}`. Keep one of them.",
                self.patterns
            ))
        };
        clash("lossless", self.lossless, &lossy)
            .or_else(|| clash("skip", self.skip, &[lossy, reshaping].concat()))
            .or_else(|| clash("keep_path", self.keep_path, &reshaping[..2]))
    }
}

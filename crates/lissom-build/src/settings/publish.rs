//! The `[publish]` table, and which of an output's files are for players.

use serde::{Deserialize, Deserializer};

use super::patterns::Patterns;
use super::values::OneOrMany;
use crate::error::{Error, Result};
use crate::secrets;

/// Defaults for the flags of the same names.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Publish {
    /// Destinations. A folder is taken from the settings file's own.
    #[serde(deserialize_with = "one_or_many")]
    pub to: Vec<String>,
    /// The game's name, by which a destination tells it from another.
    pub name: Option<String>,
    /// A shell command to run once a release is live.
    pub after: Option<String>,
    /// Whether it is an error to have no signing key.
    pub sign: bool,
    /// Whether it is an error to have no encryption key.
    pub encrypt: bool,
    /// Patterns for files to publish that would be left out.
    #[serde(deserialize_with = "one_or_many")]
    pub include: Vec<String>,
    /// Patterns for files whose names change with their content.
    #[serde(deserialize_with = "one_or_many")]
    pub immutable: Vec<String>,
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    Ok(OneOrMany::deserialize(from)?.items().to_vec())
}

/// [`Publish::include`] and [`Publish::immutable`], ready to be asked.
pub struct Screen {
    include: Patterns,
    immutable: Patterns,
}

impl Publish {
    /// Checks the patterns.
    pub fn screen(&self) -> Result<Screen> {
        let compile = |typed: &[String]| {
            Patterns::try_from(OneOrMany::Many(typed.to_vec()))
                .map_err(|error| Error::Settings(format!("{error}.")))
        };
        Ok(Screen { include: compile(&self.include)?, immutable: compile(&self.immutable)? })
    }
}

impl Screen {
    /// Why a file is not published: it is a source map, or a build would leave it out.
    pub fn leaves_out(&self, path: &str, bytes: &[u8]) -> Option<&'static str> {
        let reason = secrets::not_for_players(path, bytes)?;
        // As in a rule, a secret is only let in by name.
        let is_spelt = path.rsplit('/').next().is_some_and(|name| self.include.spells(name));
        let is_wanted = self.include.matches(path) && (is_spelt || reason == secrets::SOURCE_MAP);
        (!is_wanted).then_some(reason)
    }

    /// Whether caches may keep a file for good.
    pub fn is_immutable(&self, path: &str) -> bool {
        self.immutable.matches(path)
    }
}

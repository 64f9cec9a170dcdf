//! The globs with which a rule picks files. They work much as in `.gitignore`.

use std::fmt;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::values::OneOrMany;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "OneOrMany")]
pub(crate) struct Patterns {
    typed: Vec<String>,
    globs: GlobSet,
}

impl TryFrom<OneOrMany> for Patterns {
    type Error = globset::Error;

    fn try_from(typed: OneOrMany) -> Result<Self, Self::Error> {
        let mut globs = GlobSetBuilder::new();
        for pattern in typed.items() {
            let pattern = pattern.trim().nfc().collect::<String>().replace('\\', "/");
            let pattern = pattern.trim_end_matches('/');
            let anywhere = if pattern.contains('/') { "" } else { "**/" };
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            // A pattern that names a folder takes in all that it holds.
            for below in ["", "/**"] {
                let glob = format!("{anywhere}{pattern}{below}");
                globs.add(
                    GlobBuilder::new(&glob)
                        .literal_separator(true)
                        .case_insensitive(true)
                        .build()?,
                );
            }
        }
        Ok(Self { typed: typed.items().to_vec(), globs: globs.build()? })
    }
}

/// A file's path, and the name of the asset in it if that differs.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a>(pub &'a str, pub Option<&'a str>);

impl Patterns {
    pub fn matches_either(&self, Names(path, name): Names) -> bool {
        self.matches(path) || name.is_some_and(|name| self.matches(name))
    }

    pub fn matches(&self, path: &str) -> bool {
        // macOS may store an accent apart from its letter.
        if path.is_ascii() {
            self.globs.is_match(path)
        } else {
            self.globs.is_match(path.nfc().collect::<String>())
        }
    }

    /// Whether some part of a pattern matches a name without starting with a wildcard.
    pub fn spells(&self, name: &str) -> bool {
        let parts = self
            .typed
            .iter()
            .flat_map(|pattern| pattern.split(['/', '\\']))
            .filter(|part| !part.is_empty() && !part.starts_with(['*', '?']));
        parts
            .flat_map(|part| Self::try_from(OneOrMany::One(part.to_owned())))
            .any(|part| part.matches(name))
    }

    /// Each pattern by itself.
    pub fn each(&self) -> impl Iterator<Item = Self> {
        self.typed.iter().flat_map(|pattern| OneOrMany::One(pattern.clone()).try_into())
    }

    /// Whether `other` is written as a special case of these, as `art/far/**` is of `art/**`.
    pub fn surrounds(&self, other: &Self) -> bool {
        let covers =
            |wide: &Self, narrow: &Self| narrow.typed.iter().all(|pattern| wide.matches(pattern));
        covers(self, other) && !covers(other, self)
    }
}

impl fmt::Display for Patterns {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\"{}\"", self.typed.join("\", \""))
    }
}

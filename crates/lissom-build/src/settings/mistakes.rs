//! Mistakes in rules that are each sound alone.

use std::collections::BTreeSet;

use lissom_disk::list;
use unicode_normalization::UnicodeNormalization;

use super::rule::{AtlasChoice, Rule};
use super::{Flavour, Names, Settings};
use crate::error::{Error, Result};

impl Settings {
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

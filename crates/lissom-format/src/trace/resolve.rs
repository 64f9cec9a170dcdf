//! Matches a trace's lines to the files that a game has today.

use std::collections::{BTreeMap, HashSet};

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use super::{Trace, Use};

impl Trace {
    /// The trace in the exact spelling of `paths`, and the lines that name none of them.
    ///
    /// A line may differ in case or Unicode form if only one file fits, be a URL, or name a folder
    /// and so all that is in it. Lines may start with the game's own folder or address.
    pub fn resolve<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> (Trace, Vec<String>) {
        let game = Game::new(paths);
        let roots = self.roots(&game);
        let (mut uses, mut missing, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for Use { path, at_ms } in &self.uses {
            let inner = roots.iter().filter_map(|root| path.strip_prefix(root));
            let mut found = [path.as_str()].into_iter().chain(inner).map(|line| game.find(line));
            match found.find(|files| !files.is_empty()) {
                Some(files) => uses.extend(
                    files
                        .into_iter()
                        .filter(|file| seen.insert(*file))
                        .map(|file| Use { path: file.to_owned(), at_ms: *at_ms }),
                ),
                None => missing.push(path.clone()),
            }
        }
        (Trace { uses }, missing)
    }

    /// What stands before the logical paths: for each address or drive, and for the list as a
    /// whole if most of it needs one, the start whose removal finds the most files.
    fn roots(&self, game: &Game) -> Vec<&str> {
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        for Use { path, .. } in self.uses.iter().filter(|used| game.file(&used.path).is_none()) {
            let slashes = path.match_indices('/').take(MAX_ROOT_DEPTH);
            let mut cuts = slashes.map(|(at, _)| path.split_at(at + 1));
            if let Some((root, _)) = cuts.find(|(_, rest)| game.file(rest).is_some()) {
                *votes.entry(root).or_default() += 1;
            }
        }
        // A stray `old/icon.png` has gone: it is not the `icon.png` at the top.
        let is_root = |(root, count): &(&str, usize)| {
            root.contains(":/") || count * 2 > self.uses.len() && game.folder(root).is_empty()
        };
        let mut roots: Vec<_> = votes.into_iter().filter(is_root).collect();
        roots.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        roots.into_iter().map(|(root, _)| root).take(MAX_ROOTS).collect()
    }
}

const MAX_ROOTS: usize = 8;
/// Each folder that is tried costs a look at the whole line.
const MAX_ROOT_DEPTH: usize = 64;

/// A game's paths, by their folded spelling.
struct Game<'a>(BTreeMap<String, Vec<&'a str>>);

fn fold(path: &str) -> String {
    path.to_lowercase().nfc().collect()
}

impl<'a> Game<'a> {
    fn new(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut folded: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for path in paths {
            let spellings = folded.entry(fold(path)).or_default();
            if !spellings.contains(&path) {
                spellings.push(path);
            }
        }
        Self(folded)
    }

    fn find(&self, line: &str) -> Vec<&'a str> {
        self.file(line).map_or_else(|| self.folder(line), |file| vec![file])
    }

    fn file(&self, line: &str) -> Option<&'a str> {
        let named = |name: &str| match self.0.get(&fold(name))?[..] {
            [only] => Some(only),
            ref several => several.iter().copied().find(|path| *path == name),
        };
        named(line)
            .or_else(|| {
                named(&percent_decode_str(line.split(['?', '#']).next()?).decode_utf8_lossy())
            })
            .or_else(|| named(line.split_once(" #")?.0.trim_end()))
    }

    fn folder(&self, line: &str) -> Vec<&'a str> {
        let start = fold(line.trim_end_matches('*').trim_end_matches('/')) + "/";
        let inside = self.0.range(start.clone()..).take_while(|(path, _)| path.starts_with(&start));
        inside.flat_map(|(_, spellings)| spellings).copied().collect()
    }
}

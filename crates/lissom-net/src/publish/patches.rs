//! Short ways from the last few releases to a new one.

use std::collections::{HashMap, HashSet};

use lissom_format::release::{Head, Key, object_path, patches};

use super::destination::Destination;
use super::history::State;
use super::release::Release;

/// How many releases back a player may be and still get a patch.
const RELEASES: usize = 4;

/// Adds patches to a release and its head. An old object that cannot be read is only a patch less.
pub(super) fn add(
    head: &mut Head,
    release: &mut Release,
    destinations: &[Destination],
    key: Option<&Key>,
) {
    if head.key_id != key.map(Key::id) {
        return;
    }
    let states = destinations.iter().flat_map(|destination| destination.history.states());
    let played = states.filter(|(_, state)| *state != State::Unfinished);
    let mut earlier: Vec<_> = played.map(|(record, _)| record.head()).collect();
    earlier.sort_by_key(|old| std::cmp::Reverse(old.sequence));
    let mut seen = HashSet::from([head.index.hash]);
    earlier.retain(|old| old.key_id == head.key_id && seen.insert(old.index.hash));

    let mut pairs = HashSet::new();
    for old in earlier.iter().take(RELEASES) {
        let mut objects = HashMap::new();
        let read = |hash| {
            let fetch = || {
                let mut bytes =
                    Vec::from(release.fetch(&object_path(hash, key), destinations).ok()??);
                key.inspect(|key| key.apply(hash, 0, &mut bytes));
                Some(bytes)
            };
            objects.entry(hash).or_insert_with(fetch).clone()
        };
        for (patch, bytes) in patches(old, head, read) {
            if pairs.insert((patch.from, patch.to)) {
                head.patches.push(patch);
                release.add_object(patch.object.hash, bytes, key, true);
            }
        }
    }
}

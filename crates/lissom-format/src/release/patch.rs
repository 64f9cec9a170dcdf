//! Turns old content into new, for what changes a little in every release: the index, the asset
//! manifest, a script.
//!
//! A patch is steps in postcard. Each adds some bytes of its own, and then copies some old ones.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Content, Devices, Error, Hash, Head, Home, Index, Object, encode};

/// The shortest run of old bytes that is looked for.
const MATCH_BYTES: usize = 16;
/// A file that downloads in less is not worth a line in the head, which every launch fetches.
const MIN_FILE_BYTES: u32 = 4096;
/// The most files to patch from one release.
const MAX_FILES: usize = 8;

/// A way to make some content from other content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// What it needs.
    pub from: Hash,
    /// What it makes.
    pub to: Hash,
    /// The steps.
    pub object: Object,
}

#[derive(Serialize, Deserialize)]
struct Step<'a> {
    added: &'a [u8],
    /// From the end of the last copy to the start of this one.
    skip: i32,
    copy: u32,
}

/// Makes `new` from the content that a patch needs and the patch's own, and checks it.
pub fn apply_patch(old: &[u8], mut steps: &[u8], new: &Content) -> Result<Vec<u8>, Error> {
    let (mut made, mut at) = (Vec::new(), 0_usize);
    while !steps.is_empty() && made.len() <= new.bytes as usize {
        let (step, rest) = postcard::take_from_bytes::<Step>(steps).map_err(|_| Error::Damaged)?;
        let start = at.wrapping_add_signed(step.skip as isize);
        at = start.wrapping_add(step.copy as usize);
        made.extend_from_slice(step.added);
        made.extend_from_slice(old.get(start..at).ok_or(Error::Damaged)?);
        steps = rest;
    }
    new.check(made)
}

/// The patches worth having for a player who goes from `old` to `new`, each with its object's
/// bytes. `read` gives a decrypted object of either release; what it cannot give is not patched.
pub fn patches(
    old: &Head,
    new: &Head,
    mut read: impl FnMut(Hash) -> Option<Vec<u8>>,
) -> Vec<(Patch, Vec<u8>)> {
    let mut open = |(object, offset, content): (Hash, u64, Content)| {
        let stored = read(object)?;
        let part = stored.get(offset as usize..)?.get(..content.stored_bytes() as usize)?;
        content.open(part.to_vec()).ok()
    };
    let places = [old, new].map(|head| (head.index.hash, 0, head.index.content));
    let indexes = places.map(|place| Index::from_bytes(&open(place)?).ok());
    let [Some(old_index), Some(new_index)] = &indexes else { return Vec::new() };

    let before: HashMap<_, _> = compressible(old_index).collect();
    let mut changed: Vec<_> = compressible(new_index)
        .filter_map(|(path, after)| Some([*before.get(path)?, after]))
        .filter(|[before, after]| before.2.hash != after.2.hash)
        .collect();
    // What deflates best is the likeliest to be text.
    changed.sort_by_key(|[_, (.., new)]| Reverse(new.bytes.saturating_sub(new.stored_bytes())));
    let make = |[before, after]: [(Hash, u64, Content); 2]| {
        let (from, to) = (before.2.hash, after.2.hash);
        let (object, stored) = Object::deflate(&steps(&open(before)?, &open(after)?));
        let is_worth_it = from != to && stored.len() < after.2.stored_bytes() as usize / 2;
        is_worth_it.then_some((Patch { from, to, object }, stored))
    };
    let candidates = [places].into_iter().chain(changed).take(8 * MAX_FILES);
    candidates.filter_map(make).take(1 + MAX_FILES).collect()
}

/// Media is left out: a small change to a picture or a sound changes all of its bytes.
fn compressible(index: &Index) -> impl Iterator<Item = (&str, (Hash, u64, Content))> {
    index.parcels.iter().filter(|parcel| parcel.devices == Devices::All).flat_map(|parcel| {
        parcel.offsets().filter_map(|(offset, file)| match parcel.home {
            Home::Object(object) if file.content.deflated_bytes >= Some(MIN_FILE_BYTES) => {
                Some((file.path.as_str(), (object, offset, file.content)))
            }
            _ => None,
        })
    })
}

/// Greedy matching against blocks of `old`, as in rsync, preferring to carry on where it left off.
pub(super) fn steps(old: &[u8], new: &[u8]) -> Vec<u8> {
    let blocks = old.as_chunks::<MATCH_BYTES>().0.iter().enumerate().rev();
    let blocks: HashMap<_, _> = blocks.map(|(at, block)| (block, at * MATCH_BYTES)).collect();
    let (mut steps, mut old_done, mut new_done, mut at) = (Vec::new(), 0, 0, 0);
    while let Some(window) = new[at..].first_chunk::<MATCH_BYTES>() {
        let in_step = old_done + at - new_done;
        let is_in_step = old.get(in_step..).is_some_and(|rest| rest.starts_with(window));
        let Some(found) = is_in_step.then_some(in_step).or_else(|| blocks.get(window).copied())
        else {
            at += 1;
            continue;
        };
        let same = |(a, b): &(&u8, &u8)| a == b;
        let back = old[..found].iter().rev().zip(new[new_done..at].iter().rev());
        let back = back.take_while(same).count();
        let ahead = old[found..].iter().zip(&new[at..]).take_while(same).count();
        steps.extend(encode(&Step {
            added: &new[new_done..at - back],
            skip: (found - back) as i32 - old_done as i32,
            copy: (back + ahead) as u32,
        }));
        (old_done, new_done, at) = (found + ahead, at + ahead, at + ahead);
    }
    steps.extend(encode(&Step { added: &new[new_done..], skip: 0, copy: 0 }));
    steps
}

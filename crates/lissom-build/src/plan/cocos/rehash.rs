//! Gives each changed file a new hash suffix, from the images up to the page.
//!
//! The engine never checks a hash. It only has to change with the content, so that no cache
//! answers for a new file with an old one.

use std::collections::{BTreeMap, BTreeSet};

use blake3::Hasher;
use memchr::memmem;

use super::{Rewrite, Stop};
use crate::cocos::{Part, unhashed};
use crate::paths::{extension, file_name};

/// For each bundle, the new hashes of its imports and of its natives, by id.
pub(super) type Hashes<'a> = Vec<[BTreeMap<&'a str, String>; 2]>;

const RENAMED: &str = "It names files by their new hashes.";

pub(super) fn parts<'a>(rewrite: &mut Rewrite<'a>) -> Hashes<'a> {
    let bundles = &rewrite.build.bundles;
    let mut renew_all = |parts: &'a BTreeMap<String, Part>| {
        let renewed = parts.iter().filter_map(|(id, part)| {
            let is_kept = |&file: &usize| {
                rewrite.files[file].1.keep_path || rewrite.files[file].0.linked_from.is_some()
            };
            let old = part.hash.as_ref().filter(|_| !part.files.iter().any(is_kept))?;
            Some((id.as_str(), renew(rewrite, &part.files, &part.files, old)?))
        });
        renewed.collect()
    };
    bundles.iter().map(|bundle| [&bundle.imports, &bundle.natives].map(&mut renew_all)).collect()
}

/// A bundle's config and script share a hash, which the settings hold.
pub(super) fn bundles(rewrite: &mut Rewrite, hashes: &Hashes) -> Result<(), Stop> {
    let (build, mut renewed) = (rewrite.build, Vec::new());
    for (bundle, [imports, natives]) in build.bundles.iter().zip(hashes) {
        if !imports.is_empty() || !natives.is_empty() {
            rewrite.replace(bundle.config, &bundle.config_with([imports, natives]), RENAMED)?;
        }
        let files: Vec<_> = [bundle.config].into_iter().chain(bundle.script).collect();
        let new = bundle.hash.as_ref().and_then(|old| renew(rewrite, &files, &files, old));
        renewed.extend(new.map(|hash| (bundle.name.as_str(), hash)));
    }
    if !renewed.is_empty() {
        rewrite.replace(build.engine.settings, &build.engine.settings_with(&renewed), RENAMED)?;
    }
    Ok(())
}

/// The files outside the bundles name each other in their text.
pub(super) fn boot_files(rewrite: &mut Rewrite) -> Result<(), Stop> {
    let build = rewrite.build;
    let scripts: BTreeSet<_> = build.bundles.iter().filter_map(|bundle| bundle.script).collect();
    let is_outside = |&position: &usize| {
        let path = &rewrite.files[position].0.path;
        let is_part = path.contains("/import/") || path.contains("/native/");
        !is_part
            && !scripts.contains(&position)
            && !build.bundles.iter().any(|bundle| bundle.config == position)
    };
    let outside: Vec<_> = (0..rewrite.files.len()).filter(is_outside).collect();
    let mut texts = BTreeMap::new();
    for &position in &outside {
        if matches!(
            extension(&rewrite.drafts[position].path).as_str(),
            "js" | "json" | "html" | "htm" | "css" | "webmanifest"
        ) {
            texts.insert(position, rewrite.drafts[position].outcome.blob.read()?);
        }
    }
    let files = rewrite.files;
    let old_name = |position: usize| file_name(&files[position].0.path);
    let hashed = outside
        .iter()
        .chain(&scripts)
        .copied()
        .filter(|&position| unhashed(old_name(position)).is_some());
    let readers: BTreeMap<_, Vec<_>> = hashed
        .map(|named| {
            let finder = memmem::Finder::new(old_name(named));
            (
                named,
                texts
                    .iter()
                    .filter(|(_, text)| finder.find(text).is_some())
                    .map(|(&reader, _)| reader)
                    .collect(),
            )
        })
        .collect();

    // A file's hash covers all that it leads to, which holds even where two files name each other.
    let mut leads_to = BTreeMap::<_, BTreeSet<_>>::new();
    for &named in readers.keys() {
        let mut waiting = vec![named];
        while let Some(next) = waiting.pop() {
            if leads_to.entry(next).or_default().insert(named) {
                waiting.extend(readers.get(&next).into_iter().flatten());
            }
        }
    }
    for (&named, readers) in &readers {
        if !scripts.contains(&named) && !readers.is_empty() && !files[named].1.keep_path {
            let (_, old) = unhashed(old_name(named)).expect("only hashed files are listed");
            renew(rewrite, &[named], &Vec::from_iter(leads_to[&named].iter().copied()), old);
        }
        let (old, new) = (old_name(named), file_name(&rewrite.drafts[named].path));
        for text in
            texts.iter_mut().filter(|(reader, _)| readers.contains(reader)).map(|(_, text)| text)
        {
            for at in Vec::from_iter(memmem::find_iter(text, old)) {
                text[at..][..old.len()].copy_from_slice(new.as_bytes());
            }
        }
    }
    texts.into_iter().try_for_each(|(position, text)| rewrite.replace(position, &text, RENAMED))
}

/// Renames `files` after the content of `covered`, if any of that has changed.
fn renew(rewrite: &mut Rewrite, files: &[usize], covered: &[usize], old: &str) -> Option<String> {
    let (mut hasher, mut is_changed) = (Hasher::new(), false);
    for &position in covered {
        for (_, outcome) in rewrite.drafts[position].forms() {
            hasher.update(outcome.blob.hash.as_bytes());
            is_changed |= outcome.blob.hash != rewrite.files[position].0.blob.hash;
        }
    }
    let digits = hasher.finalize().to_hex();
    let new = [&digits[..5], &digits[5..10]]
        .into_iter()
        .find(|new| *new != old)
        .filter(|_| is_changed)?;
    for &position in files {
        let path = &mut rewrite.drafts[position].path;
        if let Some(at) = path.rfind(&format!(".{old}")) {
            path.replace_range(at + 1..at + 1 + old.len(), new);
        }
    }
    Some(new.to_owned())
}

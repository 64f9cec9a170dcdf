//! A Cocos Creator build in a target's formats, laid out as the engine expects.

mod images;
mod limits;
mod rehash;
mod ship;

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::outcome::{Outcome, Plan, untouchable};
use super::{Edition, File, Materials, drop_in};
use crate::cocos::{Build, Recognised};
use crate::error::{Error, Result};
use crate::{Target, inject};

/// What stands for one source, before it has its final name.
struct Draft {
    path: String,
    /// For an image: the form that every device reads.
    outcome: Outcome,
    /// Forms of an image that the engine prefers where it can. They lie beside it.
    webp: Option<Outcome>,
    astc: Option<Outcome>,
    astc_eligible: bool,
}

/// A build as it is being rewritten, with a draft for each file.
struct Rewrite<'a> {
    materials: &'a Materials<'a>,
    files: &'a [File<'a>],
    build: &'a Build,
    drafts: Vec<Draft>,
    notes: Vec<String>,
}

/// Why a rewrite was given up.
enum Stop {
    /// The end of a sentence.
    Blocked(String),
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) fn make(materials: &Materials, files: &[File], target: Target) -> Result<Edition> {
    let rewritten = match materials.cocos {
        Recognised::Build(build) => Rewrite::run(materials, files, build, target),
        Recognised::Unknown(why) => Err(Stop::Blocked(why.clone())),
        Recognised::Not => return drop_in::make(materials, files),
    };
    let mut edition = match rewritten {
        Ok(edition) => edition,
        Err(Stop::Failed(error)) => return Err(error),
        Err(Stop::Blocked(why)) => {
            let mut edition = drop_in::make(materials, files)?;
            edition.report.notes.clear();
            edition.delivered = true;
            edition.report.warnings.push(format!("This Cocos Creator build gets a drop-in build, with no new formats, ASTC, scaling or loader, as {why}."));
            edition
        }
    };
    if let Recognised::Build(build) = materials.cocos {
        limits::check(&mut edition, &build.engine)?;
    }
    Ok(edition)
}

impl<'a> Rewrite<'a> {
    fn run(
        materials: &'a Materials<'a>,
        files: &'a [File<'a>],
        build: &'a Build,
        target: Target,
    ) -> Result<Edition, Stop> {
        let [major, minor, patch] = build.engine.version;
        let mut notes = vec![format!("This is a build of Cocos Creator {major}.{minor}.{patch}.")];
        notes.extend(build.notes.iter().cloned());
        let mut rewrite = Self { materials, files, build, drafts: Vec::new(), notes };
        if let Some(holder) =
            build.bundles.iter().find_map(|bundle| files[bundle.config].0.pinned_by.as_ref())
        {
            return Err(Stop::Blocked(format!(
                "{holder} holds its files' checksums. Run Lissom before that file is made"
            )));
        }
        let mut images = images::encode(&mut rewrite, target)?;

        let is_plain = |(position, _): &(usize, &File)| !images.contains_key(position);
        let plans =
            files.iter().enumerate().filter(is_plain).map(|(_, &file)| (file, Plan::drop_in(file)));
        let mut others = materials.carry_out("Encoding", plans)?.into_iter();
        for (position, (asset, _)) in files.iter().enumerate() {
            let plain = || Draft::new(&asset.path, others.next().expect("one for each other file"));
            rewrite.drafts.push(images.remove(&position).unwrap_or_else(plain));
        }
        rewrite.list_formats()?;
        rewrite.add_scale_shims()?;
        ship::install_downloader(&mut rewrite)?;
        let hashes = rehash::parts(&mut rewrite);
        rehash::bundles(&mut rewrite, &hashes)?;
        rehash::boot_files(&mut rewrite)?;
        let mut edition = rewrite.finish()?;
        ship::deliver(&rewrite, &mut edition, target)?;
        Ok(edition)
    }

    /// Gives a file new bytes, if they differ from those it has.
    fn replace(&mut self, position: usize, bytes: &[u8], reason: &str) -> Result<(), Stop> {
        let (file, draft) = (self.files[position], &mut self.drafts[position]);
        if blake3::hash(bytes) == draft.outcome.blob.hash {
            return Ok(());
        }
        if untouchable(file).is_some() {
            let why = file.0.pinned_by.as_ref().map_or("a rule skips it".to_owned(), |holder| {
                format!("{holder} holds its checksum")
            });
            return Err(Stop::Blocked(format!("{} would have to change, and {why}", file.0.path)));
        }
        draft.outcome =
            draft.outcome.clone().with(self.materials.workshop.cache.keep(bytes)?, reason);
        Ok(())
    }

    /// Writes each image's formats into every copy of its record.
    fn list_formats(&mut self) -> Result<(), Stop> {
        let mut edits = BTreeMap::<_, Vec<_>>::new();
        for image in self.build.images.values() {
            let position = image.copies[0].1;
            if let Some(formats) =
                images::formats(&self.drafts[position], self.files[position].0, &self.build.engine)
            {
                for (file, at) in &image.records {
                    edits.entry(*file).or_default().push((at.clone(), formats.clone()));
                }
            }
        }
        for (file, mut edits) in edits {
            let mut bytes = self.files[file].0.blob.read()?;
            edits.sort_by_key(|(at, _)| std::cmp::Reverse(at.start));
            edits
                .into_iter()
                .for_each(|(at, formats)| drop(bytes.splice(at, formats.into_bytes())));
            self.replace(
                file,
                &crate::json::minify(&bytes).unwrap_or(bytes),
                "It lists its images' new formats.",
            )?;
        }
        Ok(())
    }

    fn add_scale_shims(&mut self) -> Result<(), Stop> {
        let mut sizes = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (id, image) in &self.build.images {
            for &(bundle, position) in &image.copies {
                let facts = self.drafts[position].outcome.image.as_ref();
                if let Some(facts) = facts.filter(|facts| facts.size != facts.logical_size) {
                    sizes.entry(bundle).or_default().insert(id, facts.logical_size);
                }
            }
        }
        for (bundle, sizes) in sizes {
            let script =
                self.build.bundles[bundle].script.expect("without a script nothing is scaled");
            self.append(script, &inject::COCOS_SCALE.with(&sizes))?;
        }
        Ok(())
    }

    /// A bundle's script runs once the engine is there, and before the bundle's first asset loads.
    fn append(&mut self, script: usize, code: &str) -> Result<(), Stop> {
        let bytes = [&self.drafts[script].outcome.blob.read()?[..], b"\n;", code.as_bytes(), b"\n"]
            .concat();
        self.replace(script, &bytes, "A script of Lissom's is added at its end.")
    }

    fn finish(&self) -> Result<Edition> {
        let (mut edition, mut astc_adds) = (Edition::default(), None);
        for ((asset, _), draft) in self.files.iter().zip(&self.drafts) {
            let mut forms = draft.forms();
            let (path, best) = forms.next().expect("a file has a form");
            let relative =
                if path == asset.path { asset.relative.clone() } else { PathBuf::from(&path) };
            let row = edition.add(asset, best, relative)?;
            row.astc_eligible = draft.astc_eligible;
            if let Some(astc) = &draft.astc {
                row.note_astc(astc, draft.beside("astc"));
                *astc_adds.get_or_insert(0) += astc.blob.len as i64 - best.blob.len as i64;
            }
            for (path, outcome) in forms {
                edition.place(path.into(), &outcome.blob, &asset.path, false)?;
            }
        }
        let plain: u64 = edition.report.files.iter().map(|file| file.bytes_after).sum();
        edition.report.download_with_astc = astc_adds.map(|adds| plain.saturating_add_signed(adds));
        edition.report.notes = self.notes.clone();
        Ok(edition)
    }
}

impl Draft {
    fn new(path: &str, outcome: Outcome) -> Self {
        Self { path: path.to_owned(), outcome, webp: None, astc: None, astc_eligible: false }
    }

    /// Its path with another extension.
    fn beside(&self, extension: &str) -> String {
        format!(
            "{}.{extension}",
            self.path.rsplit_once('.').map_or(&self.path[..], |(stem, _)| stem)
        )
    }

    /// Each file that it comes to, starting with what a browser without ASTC takes.
    fn forms(&self) -> impl Iterator<Item = (String, &Outcome)> {
        let [webp, astc] = [(&self.webp, "webp"), (&self.astc, "astc")]
            .map(|(form, extension)| Some((self.beside(extension), form.as_ref()?)));
        [webp, Some((self.path.clone(), &self.outcome)), astc].into_iter().flatten()
    }
}

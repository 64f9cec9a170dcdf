//! Files in whatever form suits a target, under their hashes, with the manifest that finds them.

use std::path::PathBuf;

use lissom_format::manifest::{self, Manifest, Stored};

use super::outcome::{Outcome, Plan, untouchable};
use super::{Edition, File, Materials};
use crate::Target;
use crate::error::Result;
use crate::job::{Encode, ImageInput, Pixels, PlainRecipe};
use crate::report::Suggestion;
use crate::scan::logical_path;
use crate::settings::Flavour;
use crate::survey::{Asset, Content, extension, file_name};

pub(super) const HASHED_FOLDER: &str = "files";

pub(super) fn make(
    materials: &Materials,
    files: &[File],
    target: Target,
    flavour: Flavour,
) -> Result<Edition> {
    let images: Vec<_> = files
        .iter()
        .filter(|(asset, _)| asset.is_image())
        .map(|(asset, _)| asset.path.as_str())
        .collect();
    materials.settings.check_conflicts(&images, flavour)?;
    let plans = files.iter().flat_map(|&file| plan(file, target).map(|plan| (file, plan)));
    let outcomes = materials.carry_out("Encoding", plans)?;

    let manifest = Manifest {
        version: manifest::VERSION,
        target: target.to_string(),
        profile: flavour.profile.map(str::to_owned),
        ..Manifest::default()
    };
    let mut assembly =
        Assembly { edition: Edition::default(), manifest, textures: Default::default() };
    for (&file, [plain, astc]) in files.iter().zip(outcomes.as_chunks().0) {
        assembly.add(file, plain, astc)?;
    }
    assembly.finish(materials)
}

/// Whether something other than the game's loader asks for the file by its path.
fn keeps_path((asset, treatment): File) -> bool {
    const CODE: [&str; 10] =
        ["html", "htm", "js", "mjs", "cjs", "css", "wasm", "map", "webmanifest", "ico"];
    const HOST_FILES: [&str; 5] =
        ["game.json", "project.config.json", "cname", ".nojekyll", "_headers"];
    treatment.keep_path
        || asset.linked_from.is_some()
        || asset.pinned_by.is_some()
        || CODE.contains(&extension(&asset.path).as_str())
        || asset.path.ends_with(".wasm.br")
        || HOST_FILES.contains(&file_name(&asset.path).to_lowercase().as_str())
}

/// The plans for a file and for its ASTC.
fn plan(file @ (asset, treatment): File, target: Target) -> [Plan; 2] {
    if keeps_path(file) || untouchable(file).is_some() {
        return [Plan::drop_in(file), Plan::NOTHING];
    }
    match asset.content {
        Content::Image { .. } => {
            let scale = if asset.page_of.is_empty() { treatment.scale } else { 1.0 };
            let pixels = Pixels::File(ImageInput::new(asset, treatment).upright().scaled(scale));
            let recipe =
                PlainRecipe { quality: treatment.quality, formats: target.image_formats() };
            let astc = if target.has_astc() {
                Plan::astc(pixels.clone(), treatment)
            } else {
                Plan::NOTHING
            };
            [Plan::Encode(Encode::Plain(pixels, recipe)), astc]
        }
        Content::Sound(format)
            if !treatment.lossless || !target.audio_formats().contains(&format) =>
        {
            let kbps_per_channel =
                treatment.audio_kbps.unwrap_or(target.default_kbps_per_channel());
            [
                Plan::Encode(Encode::Sound {
                    asset,
                    playable: target.audio_formats(),
                    kbps_per_channel,
                }),
                Plan::NOTHING,
            ]
        }
        _ => [Plan::drop_in(file), Plan::NOTHING],
    }
}

struct Assembly {
    edition: Edition,
    manifest: Manifest,
    /// The position of each texture by the files that hold it.
    textures: rustc_hash::FxHashMap<(String, Option<String>), usize>,
}

impl Assembly {
    fn add(
        &mut self,
        file @ (asset, treatment): File,
        plain: &Outcome,
        astc: &Outcome,
    ) -> Result<()> {
        let relative = if keeps_path(file) { asset.relative.clone() } else { hashed_path(plain) };
        let stored = Stored { file: logical_path(&relative), bytes: plain.blob.len };
        let astc_stored = self.place_astc(astc, &asset.path)?;
        let mut plain = plain.clone();
        plain.explain_no_astc(astc);
        let row = self.edition.add(asset, &plain, relative)?;
        if let Some(stored) = &astc_stored {
            row.note_astc(astc, stored.stored.file.clone());
        }

        if let Some((logical_size, texture)) = texture(asset, &plain, stored.clone(), astc_stored) {
            let image = manifest::Image {
                size: logical_size,
                texture: self.add_texture(texture),
                nine_slice: treatment.nine_slice,
                ..Default::default()
            };
            self.manifest.images.insert(asset.path.clone(), image);
            let halved_score = plain
                .image
                .and_then(|image| image.halved_score)
                .filter(|_| asset.page_of.is_empty());
            self.edition.report.suggestions.extend(halved_score.map(|score| Suggestion {
                path: asset.path.clone(),
                scale: 0.5,
                score: super::rounded_down(score),
            }));
        } else if let Some(facts) = plain.sound {
            let loop_samples =
                facts.loop_points.map(|points| [points.start_sample, points.end_sample]);
            let sound = manifest::Sound {
                stored,
                sample_rate: facts.sample_rate_hz,
                channels: facts.channels,
                samples: facts.length_samples,
                loop_samples,
            };
            self.manifest.sounds.insert(asset.path.clone(), sound);
        } else {
            self.manifest.files.insert(asset.path.clone(), stored);
        }
        Ok(())
    }

    fn place_astc(&mut self, astc: &Outcome, source: &str) -> Result<Option<manifest::Astc>> {
        let Some((image, (block, levels))) =
            astc.image.as_ref().and_then(|image| Some((image, image.blocks?)))
        else {
            return Ok(None);
        };
        let relative = hashed_path(astc);
        let stored = Stored { file: logical_path(&relative), bytes: astc.blob.len };
        self.edition.place(relative, &astc.blob, source, false)?;
        let (width, height) = block.size();
        Ok(Some(manifest::Astc {
            stored,
            block: [width as u8, height as u8],
            levels,
            premultiplied: image.premultiplied,
        }))
    }

    fn add_texture(&mut self, texture: manifest::Texture) -> usize {
        let files = (
            texture.plain.file.clone(),
            texture.astc.as_ref().map(|astc| astc.stored.file.clone()),
        );
        *self.textures.entry(files).or_insert_with(|| {
            self.manifest.textures.push(texture);
            self.manifest.textures.len() - 1
        })
    }

    fn finish(mut self, materials: &Materials) -> Result<Edition> {
        let blob = materials.workshop.cache.keep(&self.manifest.to_json())?;
        self.edition.place(manifest::FILE_NAME.into(), &blob, "the manifest", false)?;
        let report = &mut self.edition.report;
        (report.manifest_bytes, report.manifest_zipped) = (blob.len, blob.zipped_len);

        // A device fetches each texture in one form, so of the whole folder it skips the other.
        let all: u64 = self.edition.files.iter().map(|file| file.blob.len).sum();
        let distinct = |files: Vec<&Stored>| {
            files
                .into_iter()
                .map(|stored| (&stored.file, stored.bytes))
                .collect::<rustc_hash::FxHashMap<_, _>>()
                .into_values()
                .sum::<u64>()
        };
        let with_astc = || {
            self.manifest
                .textures
                .iter()
                .filter_map(|texture| Some((&texture.plain, &texture.astc.as_ref()?.stored)))
        };
        let (plain_bytes, astc_bytes) = (
            distinct(with_astc().map(|pair| pair.0).collect()),
            distinct(with_astc().map(|pair| pair.1).collect()),
        );
        report.download_with_astc = (astc_bytes > 0).then_some(all - plain_bytes);
        Ok(self.edition)
    }
}

/// An image's logical size and texture. A skipped image is taken at its header's word.
fn texture(
    asset: &Asset,
    plain: &Outcome,
    stored: Stored,
    astc: Option<manifest::Astc>,
) -> Option<([u32; 2], manifest::Texture)> {
    let (logical_size, size, premultiplied) = match &plain.image {
        Some(image) => (image.logical_size, image.size, image.premultiplied),
        None if asset.is_image() && plain.warning.is_none() => {
            (asset.size(), asset.size(), asset.premultiplied)
        }
        None => return None,
    };
    Some((logical_size, manifest::Texture { size, plain: stored, premultiplied, astc }))
}

fn hashed_path(outcome: &Outcome) -> PathBuf {
    let extension: String = outcome.extension.chars().filter(char::is_ascii_alphanumeric).collect();
    PathBuf::from(HASHED_FOLDER).join(&outcome.blob.hash.to_hex()[..32]).with_extension(extension)
}

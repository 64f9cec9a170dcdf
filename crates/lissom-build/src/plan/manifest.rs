//! Stores a target's files under their hashes, and writes the manifest that finds them.

use std::path::{Path, PathBuf};

use lissom_disk::logical_path;
use lissom_format::manifest::{self, Compiled, Image, Manifest, Sound, Stored, Texture};
use rustc_hash::FxHashMap;

use super::atlases::{Member, PackedPage};
use super::outcome::Outcome;
use super::{File, rounded_down};
use crate::Target;
use crate::cutout::{Cutout, Piece};
use crate::edition::{Edition, HASHED_FOLDER};
use crate::error::{Error, Result};
use crate::job::{ImageInput, Trace};
use crate::report::Suggestion;
use crate::settings::Flavour;
use crate::store::Cache;
use crate::survey::Asset;
use crate::workshop::Workshop;

pub(super) struct Assembly {
    edition: Edition,
    pub manifest: Manifest,
    /// The position of each texture, by the files that hold it.
    textures: FxHashMap<(String, Option<String>, bool), usize>,
}

impl Assembly {
    pub fn new(target: Target, flavour: Flavour) -> Self {
        let profile = flavour.profile.map(str::to_owned);
        let manifest = Manifest {
            version: manifest::VERSION,
            target: target.to_string(),
            profile,
            ..Manifest::default()
        };
        Self { edition: Edition::default(), manifest, textures: FxHashMap::default() }
    }

    pub fn add(
        &mut self,
        (asset, treatment): File,
        keeps_path: bool,
        plain: &Outcome,
        astc: &Outcome,
    ) -> Result<()> {
        let relative = if keeps_path { asset.relative.clone() } else { hashed_path(plain) };
        let (path, stored) = (asset.path.clone(), stored(&relative, plain));
        let texture = self.place_astc(astc, &path)?;
        let row = self.edition.add(asset, plain, relative)?;
        texture.as_ref().inspect(|texture| row.note_astc(astc, texture.stored.file.clone()));

        // A skipped image is taken at its header's word.
        let unread = (asset.is_image() && plain.warning.is_none())
            .then(|| (asset.size(), asset.size(), asset.premultiplied));
        if let Some((logical_size, size, premultiplied)) = plain
            .image
            .as_ref()
            .map(|image| (image.logical_size, image.size, image.premultiplied))
            .or(unread)
        {
            let halved_score = plain
                .image
                .as_ref()
                .and_then(|image| image.halved_score)
                .filter(|_| asset.page_of.is_empty());
            self.edition.report.suggestions.extend(halved_score.map(|score| Suggestion {
                path: path.clone(),
                scale: 0.5,
                score: rounded_down(score),
            }));
            let texture =
                self.add_texture(Texture { size, plain: stored, premultiplied, astc: texture });
            self.add_image(
                path,
                Image {
                    size: logical_size,
                    texture,
                    nine_slice: treatment.nine_slice,
                    ..Image::default()
                },
            )?;
        } else if let Some(facts) = plain.sound {
            let loop_samples =
                facts.loop_points.map(|points| [points.start_sample, points.end_sample]);
            let sound = Sound {
                stored,
                sample_rate: facts.sample_rate_hz,
                channels: facts.channels,
                samples: facts.length_samples,
                loop_samples,
            };
            self.manifest.sounds.insert(path, sound);
        } else {
            self.manifest.files.insert(path, stored);
        }
        Ok(())
    }

    /// Adds a source's compiled form, or the warning that it has none. Unless it stands `alone`, the
    /// report's row is the source's, and its bytes count with the manifest's.
    pub fn add_compiled(&mut self, asset: &Asset, compiled: &Outcome, alone: bool) -> Result<()> {
        let (edition, relative) = (&mut self.edition, hashed_path(compiled));
        if let Some(warning) = &compiled.warning {
            edition.report.warnings.push(format!("{} {warning}", asset.path));
            return Ok(());
        }
        let kind = asset.compiles_to.clone().unwrap_or_default();
        let listed = Compiled { stored: stored(&relative, compiled), kind };
        self.manifest.compiled.insert(asset.path.clone(), listed);
        if alone {
            edition.add(asset, compiled, relative).map(drop)
        } else {
            edition.add_index(&relative, &compiled.blob, &asset.path)
        }
    }

    pub fn add_page(&mut self, packed: &PackedPage) -> Result<()> {
        let relative = hashed_path(&packed.plain);
        let plain = stored(&relative, &packed.plain);
        let is_new = self.edition.place(relative, &packed.plain.blob, packed.atlas, false)?;
        let astc = self.place_astc(&packed.astc, packed.atlas)?;
        let first_row = self.edition.report.files.len();
        self.edition.report_page(
            packed,
            &plain.file,
            astc.as_ref().map(|astc| astc.stored.file.as_str()),
        );
        self.edition.report.files[first_row..]
            .iter_mut()
            .for_each(|row| row.shares_output = !is_new);

        let size = [packed.page.width as u32, packed.page.height as u32];
        let texture = self.add_texture(Texture {
            size,
            plain,
            premultiplied: packed.members[0].measured.premultiplied,
            astc,
        });
        for (member, placed) in packed.members.iter().zip(&packed.page.sprites) {
            let pieces = placed
                .cutout
                .pieces
                .iter()
                .map(|&piece| logical_piece(piece, &placed.cutout, member))
                .collect();
            let image = Image {
                size: member.measured.logical_size,
                texture,
                pieces: Some(pieces),
                nine_slice: member.nine_slice(),
                ..Image::default()
            };
            self.add_image(member.file.0.path.clone(), image)?;
        }
        Ok(())
    }

    /// Gives images the polygons that their rules ask for. Stretching would belie a nine-slice's.
    pub fn add_polygons(&mut self, workshop: &Workshop, files: &[File]) -> Result<()> {
        let images = &mut self.manifest.images;
        let (paths, jobs): (Vec<_>, Vec<_>) = files
            .iter()
            .filter(|(_, treatment)| treatment.hit_polygon || treatment.outline)
            .filter(|(asset, _)| {
                images.get(&asset.path).is_some_and(|image| image.nine_slice.is_none())
            })
            .map(|&(asset, treatment)| {
                let input = ImageInput::shown(asset, treatment, treatment.scale);
                (
                    &asset.path,
                    Trace { input, hit: treatment.hit_polygon, outline: treatment.outline },
                )
            })
            .unzip();
        for (path, result) in paths.into_iter().zip(workshop.run("Tracing", &jobs)?) {
            // An image that cannot be decoded has its warning already.
            if let (Some(image), Ok((traced, _))) = (images.get_mut(path), result) {
                (image.hit, image.outline) = (traced.hit, traced.outline);
            }
        }
        Ok(())
    }

    fn add_image(&mut self, path: String, image: Image) -> Result<()> {
        let ([width, height], [left, top, right, bottom]) =
            (image.size, image.nine_slice.unwrap_or_default());
        if left.saturating_add(right) > width || top.saturating_add(bottom) > height {
            return Err(Error::Settings(format!(
                "{path} is {width}×{height} px, too small for its `nine_slice`. The order is left, top, right, bottom."
            )));
        }
        self.manifest.images.insert(path, image);
        Ok(())
    }

    fn place_astc(&mut self, astc: &Outcome, source: &str) -> Result<Option<manifest::Astc>> {
        let Some((image, (block, levels))) =
            astc.image.as_ref().and_then(|image| Some((image, image.blocks?)))
        else {
            return Ok(None);
        };
        let relative = hashed_path(astc);
        let stored = stored(&relative, astc);
        self.edition.place(relative, &astc.blob, source, false)?;
        let (width, height) = block.size();
        Ok(Some(manifest::Astc {
            stored,
            block: [width as u8, height as u8],
            levels,
            premultiplied: image.premultiplied,
        }))
    }

    fn add_texture(&mut self, texture: Texture) -> usize {
        let files = (
            texture.plain.file.clone(),
            texture.astc.as_ref().map(|astc| astc.stored.file.clone()),
            texture.premultiplied,
        );
        *self.textures.entry(files).or_insert_with(|| {
            self.manifest.textures.push(texture);
            self.manifest.textures.len() - 1
        })
    }

    pub fn finish(mut self, cache: &Cache) -> Result<Edition> {
        self.edition.add_index(
            Path::new(manifest::FILE_NAME),
            &cache.keep(&self.manifest.to_json())?,
            "the manifest",
        )?;
        // A device with ASTC fetches all but the plain files that have a texture beside them.
        let mut replaced: FxHashMap<_, _> = self
            .manifest
            .textures
            .iter()
            .map(|texture| (&texture.plain.file, texture.plain.bytes))
            .collect();
        self.manifest
            .textures
            .iter()
            .filter(|texture| texture.astc.is_none())
            .for_each(|texture| _ = replaced.remove(&texture.plain.file));
        let all: u64 = self.edition.files.iter().map(|file| file.blob.len).sum();
        let has_astc = self.manifest.textures.iter().any(|texture| texture.astc.is_some());
        self.edition.report.download_with_astc =
            has_astc.then(|| all - replaced.values().sum::<u64>());
        Ok(self.edition)
    }
}

fn logical_piece(piece: Piece, cutout: &Cutout, member: &Member) -> manifest::Piece {
    let [width, height] = member.measured.logical_size.map(f64::from);
    // Edges are rounded, not lengths, so that neighbouring pieces still meet.
    let edge = |pixels: usize, of: usize, logical: f64| {
        (pixels as f64 * logical / of as f64 * 256.0).round() as f32 / 256.0
    };
    let (columns, rows, page) =
        (piece.in_sprite.columns(), piece.in_sprite.rows(), piece.in_page());
    let [left, right] = [columns.start, columns.end].map(|x| edge(x, cutout.width, width));
    let [top, bottom] = [rows.start, rows.end].map(|y| edge(y, cutout.height, height));
    let from = [page.x, page.y, page.width, page.height].map(|pixels| pixels as u32);
    manifest::Piece { at: [left, top, right - left, bottom - top], from, rotated: piece.rotated }
}

fn stored(relative: &Path, outcome: &Outcome) -> Stored {
    Stored { file: logical_path(relative), bytes: outcome.blob.len }
}

fn hashed_path(outcome: &Outcome) -> PathBuf {
    let extension: String = outcome.extension.chars().filter(char::is_ascii_alphanumeric).collect();
    PathBuf::from(HASHED_FOLDER).join(&outcome.blob.hash.to_hex()[..32]).with_extension(extension)
}

//! Makes an image of each tile that the compiled maps have.
//!
//! From here on a tile is a file like any other, which its sheet's rules scale, pack and trace. The
//! sheet itself stays whole, for a game that reads the map's source.

use std::collections::{BTreeMap, BTreeSet};

use lissom_format::compiled::Format;
use lissom_format::manifest::Manifest;
use lissom_format::map::Map;
use rustc_hash::FxHashMap;

use super::outcome::Outcome;
use super::parts::{self, Part};
use super::{File, Materials, atlases};
use crate::error::Result;
use crate::image::ImageFormat;
use crate::job::{CutTiles, ImageInput};
use crate::report::Report;
use crate::settings::Treatment;
use crate::survey::{Asset, Content};
use crate::tile::{Cut, diamond};

/// A tile with a longer side joins an atlas only if a rule says so.
const LONGEST_PACKED_PX: f32 = 1000.0;
/// What an atlas page needs around a tile, with the largest blocks.
const PAGE_MARGIN_PX: f32 = 24.0;

#[derive(Default)]
pub(super) struct Tiles(Vec<Tile>);

struct Tile {
    part: Part,
    /// The atlas that it joins if no rule names one.
    atlas: String,
    exact: bool,
    outline: Option<Vec<[f32; 2]>>,
}

impl Tiles {
    pub fn cut(
        materials: &Materials,
        files: &[File],
        compiled: &BTreeMap<usize, Outcome>,
    ) -> Result<Self> {
        let mut names = BTreeSet::new();
        for (&position, outcome) in compiled.iter().filter(|(_, outcome)| outcome.is_new) {
            if files[position].0.compiles_to.as_deref() == Some(Map::KIND) {
                let map = Map::from_bytes(&outcome.blob.read()?).unwrap_or_default();
                names.extend(map.tiles.into_iter().map(|tile| tile.image));
            }
        }
        let positions: FxHashMap<_, _> =
            files.iter().enumerate().map(|(position, file)| (&*file.0.path, position)).collect();
        let mut by_sheet = BTreeMap::<usize, Vec<Cut>>::new();
        for cut in names.iter().filter_map(|name| Cut::named(name)) {
            by_sheet.entry(positions[cut.image]).or_default().push(cut);
        }
        let job = |(&sheet, cuts): (&usize, &Vec<_>)| CutTiles {
            sheet: ImageInput::shown(files[sheet].0, files[sheet].1, 1.0),
            cuts: cuts.clone(),
        };
        let jobs: Vec<_> = by_sheet.iter().map(job).collect();
        if jobs.is_empty() {
            return Ok(Self::default());
        }

        let mut tiles = Vec::new();
        for ((sheet, cuts), done) in
            by_sheet.iter().zip(materials.workshop.run("Cutting tiles", &jobs)?)
        {
            // A sheet that cannot be decoded gets its warning as an image.
            let Ok((record, blob)) = done else { continue };
            let (source, bytes) = (files[*sheet].0, blob.read()?);
            // A collection has an image for each tile, and those of one folder belong together.
            let folder = source.path.rsplit_once('/').map_or("", |(folder, _)| folder);
            let atlas = format!("tiles/{}", if cuts.len() == 1 { folder } else { &source.path });
            let (atlas, mut rest) = (atlas.trim_end_matches('/'), &bytes[..]);
            for (cut, (length, is_diamond)) in cuts.iter().zip(record.tiles) {
                let file = rest.split_off(..length).expect("the job gave its length");
                let size = [cut.rect.width as u32, cut.rect.height as u32];
                let content = Content::Image { format: ImageFormat::Png, size };
                let blob = materials.workshop.cache.keep(file)?;
                let mut part = Part::new(files, *sheet, cut.to_string(), content, blob);
                part.asset.data.take_if(|_| cut.key.is_some());
                tiles.push(Tile {
                    part,
                    atlas: atlas.to_owned(),
                    exact: record.exact,
                    outline: cut.cell.filter(|_| is_diamond).map(diamond),
                });
            }
        }
        Ok(Self(tiles))
    }

    /// Each tile, with what its sheet's rules say about it.
    pub fn treat<'a>(
        &'a self,
        materials: &Materials,
        files: &[File<'a>],
    ) -> Vec<(&'a Asset, Treatment<'a>)> {
        let treat = |tile: &'a Tile| {
            let sheet = files[tile.part.whole].1;
            let scale = if sheet.skip { 1.0 } else { sheet.scale };
            let [width, height] = tile.part.asset.size();
            let longest = width.max(height) as f32 * scale;
            let own = (longest <= LONGEST_PACKED_PX).then_some(tile.atlas.as_str());
            let fits = |atlas: &&str| {
                longest + PAGE_MARGIN_PX <= atlases::settings(materials, atlas).max_size.into()
            };
            let treatment = Treatment {
                skip: false,
                keep_path: false,
                lossless: sheet.lossless || sheet.skip,
                protect: sheet.protect && tile.exact,
                scale,
                atlas: sheet.atlas.or(own).filter(fits),
                nine_slice: None,
                ..sheet.clone()
            };
            (&tile.part.asset, treatment)
        };
        self.0.iter().map(treat).collect()
    }

    /// The positions of the sheets that tiles have been cut from.
    pub fn sheets(&self) -> BTreeSet<usize> {
        self.0.iter().map(|tile| tile.part.whole).collect()
    }

    /// Has diamonds drawn as diamonds.
    pub fn outline(&self, manifest: &mut Manifest) {
        for tile in self.0.iter().filter(|tile| tile.outline.is_some()) {
            if let Some(image) = manifest.images.get_mut(&tile.part.asset.path) {
                (image.outline, image.hit) = (tile.outline.clone(), tile.outline.clone());
            }
        }
    }

    /// Counts each tile's row with its sheet's.
    pub fn sum_up(&self, files: &[File], report: &mut Report) {
        parts::sum_up(self.0.iter().map(|tile| &tile.part), files, report, |count| {
            let cut = if count == 1 { "pixels".to_owned() } else { format!("{count} tiles") };
            format!("The {cut} cut from it for compiled maps count here.")
        });
    }
}

//! The parts of an image that are scored, each by itself.

use super::blend::{AlphaKind, Blend};
use super::ssim::Pyramid;
use super::{BACKDROPS, MIN_SIDE};
use crate::cutout::{Cutout, Piece};
use crate::grid::{Picture, Rect};

const TILE_SIDE: usize = 1024;

/// A tile with something visible in it.
pub(crate) struct Tile {
    /// Where it lies in the judged picture.
    pub pieces: Vec<Piece>,
    /// One for each reading of alpha, the one stricter on colour first.
    pub views: Vec<View>,
}

/// One tile under one reading of alpha.
pub(crate) struct View {
    /// The part of the sprite that is scored.
    pub crop: Rect,
    /// The share of the crop that is visible.
    pub coverage: f32,
    blend: Blend,
    /// The source over each backdrop; once only if it is opaque.
    pyramids: Vec<Pyramid>,
}

/// The fewest equal tiles of at most 1024 px a side.
pub(super) fn cut(width: usize, height: usize) -> Vec<Rect> {
    let cuts = |length: usize| {
        let count = length.div_ceil(TILE_SIDE);
        (0..count).map(move |index| (index * length / count, (index + 1) * length / count))
    };
    let row = |(y, bottom)| {
        cuts(width).map(move |(x, right)| Rect { x, y, width: right - x, height: bottom - y })
    };
    cuts(height).flat_map(row).collect()
}

impl Tile {
    pub(super) fn new(
        sprite: &Picture,
        cutout: &Cutout,
        rect: Rect,
        alpha: AlphaKind,
    ) -> Option<Self> {
        let views: Vec<_> =
            alpha.blends().iter().filter_map(|&blend| View::new(sprite, rect, blend)).collect();
        (!views.is_empty()).then(|| Self { pieces: cutout.within(rect).collect(), views })
    }

    /// Whether its score overlooks much of its lightness: see `Terms::for_size`.
    pub fn is_small(&self) -> bool {
        self.views[0].crop.width.min(self.views[0].crop.height) <= 112
    }

    /// The worst weighted sum of terms, over every backdrop and reading.
    pub(super) fn damage(&self, candidate: &Picture) -> f32 {
        self.views.iter().map(|view| view.damage(candidate)).fold(0.0, f32::max)
    }
}

impl View {
    fn new(source: &Picture, tile: Rect, blend: Blend) -> Option<Self> {
        let visible = source.bounds(tile, |pixel| blend.shows(pixel))?;
        let widen = |start: usize, length: usize, end: usize| {
            let length = length.max(MIN_SIDE);
            (start.min(end - length), length)
        };
        let (x, width) = widen(visible.x, visible.width, tile.columns().end);
        let (y, height) = widen(visible.y, visible.height, tile.rows().end);
        let crop = Rect { x, y, width, height };
        let backdrops = &BACKDROPS[..if source.is_opaque_in(crop) { 1 } else { 2 }];
        let pyramids =
            backdrops.iter().map(|&grey| Pyramid::new(source, crop, blend, grey)).collect();
        let shown =
            source.rows_in(crop).map(|row| row.iter().filter(|&&pixel| blend.shows(pixel)).count());
        Some(Self {
            crop,
            coverage: shown.sum::<usize>() as f32 / crop.area() as f32,
            blend,
            pyramids,
        })
    }

    /// The source over the dark (0) or the light (1) backdrop.
    pub fn pyramid(&self, backdrop: usize) -> &Pyramid {
        &self.pyramids[backdrop % self.pyramids.len()]
    }

    fn damage(&self, candidate: &Picture) -> f32 {
        let backdrops =
            if self.pyramids.len() == 1 && candidate.is_opaque_in(self.crop) { 1 } else { 2 };
        let over = |backdrop: usize| {
            self.pyramid(backdrop).damage(&Pyramid::new(
                candidate,
                self.crop,
                self.blend,
                BACKDROPS[backdrop],
            ))
        };
        (0..backdrops).map(over).fold(0.0, f32::max)
    }
}

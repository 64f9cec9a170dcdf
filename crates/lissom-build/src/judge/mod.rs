//! The one judge of every lossy image encoder. `docs/judge.md` states its rules.

mod blend;
mod blur;
pub(crate) mod local;
pub(crate) mod ssim;
pub(crate) mod terms;
mod tile;
pub(crate) mod xyb;

use std::borrow::Cow;

use rayon::prelude::*;

pub use self::blend::{AlphaKind, Blend};
use self::local::{borrowed_alpha, fringes, window_errors};
pub(crate) use self::tile::{Tile, View};
use crate::cutout::Cutout;
use crate::grid::{Grid, Picture, Rect};
use crate::simd::widest;

/// The greys that art is scored over.
pub(crate) const BACKDROPS: [u8; 2] = [26, 230];
/// The shortest side that can be scored.
pub const MIN_SIDE: usize = 8;

/// What a candidate must reach.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    /// The lowest score allowed.
    pub score: f32,
    /// The largest RMS error allowed in a window, in levels.
    pub window_error: f32,
    /// The width and height of a window.
    pub window: (usize, usize),
    /// Whether alpha 0 and 255 must stay, and hidden edge colours with them.
    pub keeps_alpha: bool,
}

impl Floor {
    /// The floor for PNG, JPEG and WebP at a quality setting.
    pub fn new(quality: f32) -> Self {
        let window_error = 16.0 + 0.4 * (80.0 - quality);
        Self { score: quality, window_error, window: (8, 8), keeps_alpha: true }
    }

    /// The floor for a GPU format with blocks of this width and height.
    pub fn for_blocks(quality: f32, block: (usize, usize)) -> Self {
        Self { score: quality - 10.0, window: block, keeps_alpha: false, ..Self::new(quality) }
    }

    /// The floor, plus what implementations of the score differ by.
    pub(crate) fn safe_score(&self) -> f32 {
        self.score + 0.2
    }

    /// The window limit, less what rounding premultiplied colour to whole levels could add.
    pub(crate) fn safe_window_error(&self) -> f32 {
        self.window_error - 0.15
    }
}

/// What the judge found in one candidate.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The lowest score of any tile over either backdrop.
    pub score: f32,
    /// That for each sprite of a page, or for the one image.
    pub sprite_scores: Vec<f32>,
    /// Whether every rule holds.
    pub passed: bool,
    /// The weighted sum of terms for each of [`Judge::tiles`].
    pub(crate) damage: Vec<f32>,
    /// See [`Judge::blemishes`].
    pub(crate) blemishes: Vec<(Rect, f32)>,
}

/// A sprite of an atlas page, to be judged by itself.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Where it lies.
    pub cutout: Cutout,
    /// Whether its pixels must stay as they are. So must those of any sprite too small to score.
    pub exact: bool,
}

struct Subject<'a> {
    sprite: Sprite,
    source: Cow<'a, Picture>,
    tiles: Vec<Tile>,
}

/// Holds candidates to one source.
pub struct Judge<'a> {
    pub(crate) source: &'a Picture,
    pub(crate) alpha: AlphaKind,
    /// See [`local::borrowed_alpha`]. All zero for art known to be premultiplied.
    pub(crate) borrowed_alpha: Grid<u8>,
    subjects: Vec<Subject<'a>>,
}

impl<'a> Judge<'a> {
    /// Prepares to judge candidates for one image.
    pub fn new(source: &'a Picture, alpha: AlphaKind) -> Self {
        Self::for_page(source, alpha, vec![Sprite { cutout: Cutout::whole(source), exact: false }])
    }

    /// Prepares to judge candidates for an atlas page.
    pub fn for_page(page: &'a Picture, alpha: AlphaKind, sprites: Vec<Sprite>) -> Self {
        let subject = |mut sprite: Sprite| {
            let source = extract(&sprite.cutout, page);
            sprite.exact |= source.width.min(source.height) < MIN_SIDE;
            let rects =
                if sprite.exact { Vec::new() } else { tile::cut(source.width, source.height) };
            let tiles = rects
                .into_par_iter()
                .filter_map(|rect| Tile::new(&source, &sprite.cutout, rect, alpha))
                .collect();
            Subject { sprite, source, tiles }
        };
        let borrowed_alpha = match alpha {
            AlphaKind::Premultiplied => Grid::filled(page.width, page.height, 0),
            AlphaKind::Straight | AlphaKind::Either => widest!(borrowed_alpha(page)),
        };
        Self {
            source: page,
            alpha,
            borrowed_alpha,
            subjects: sprites.into_par_iter().map(subject).collect(),
        }
    }

    /// The sprites of a page, or the one image.
    pub(crate) fn sprites(&self) -> impl Iterator<Item = &Sprite> {
        self.subjects.iter().map(|subject| &subject.sprite)
    }

    /// Everything that is scored.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = &Tile> {
        self.subjects.iter().flat_map(|subject| &subject.tiles)
    }

    /// The rectangles whose pixels must stay as they are.
    pub(crate) fn exact_areas(&self) -> impl Iterator<Item = Rect> {
        self.sprites()
            .filter(|sprite| sprite.exact)
            .flat_map(|sprite| &sprite.cutout.pieces)
            .map(|piece| piece.in_page())
    }

    /// Applies every rule to a decoded candidate of the source's size.
    pub fn examine(&self, candidate: &Picture, floor: Floor) -> Finding {
        assert_eq!(self.source.rect(), candidate.rect());
        let damage_to = |subject: &Subject| -> Vec<f32> {
            let sprite = extract(&subject.sprite.cutout, candidate);
            subject.tiles.par_iter().map(|tile| tile.damage(&sprite)).collect()
        };
        let damage: Vec<_> = self.subjects.par_iter().map(damage_to).collect();
        let sprite_scores: Vec<_> = damage
            .iter()
            .map(|tiles| terms::score(tiles.iter().copied().fold(0.0, f32::max)))
            .collect();
        let score = sprite_scores.iter().copied().fold(100.0, f32::min);

        let blemishes = self.blemishes(candidate, floor);
        let pairs = self.source.cells.iter().zip(&candidate.cells);
        let alpha_kept = pairs.fold(true, |kept, (before, after)| {
            kept & (!matches!(before[3], 0 | 255) | (before[3] == after[3]))
        });
        let passed = score >= floor.safe_score()
            && blemishes.is_empty()
            && (alpha_kept || !floor.keeps_alpha)
            && self.exact_areas().all(|area| self.source.rows_in(area).eq(candidate.rows_in(area)));
        Finding { score, sprite_scores, passed, damage: damage.concat(), blemishes }
    }

    /// The windows and edge pixels over their limit, each with its error as a multiple of that.
    pub(crate) fn blemishes(&self, candidate: &Picture, floor: Floor) -> Vec<(Rect, f32)> {
        let mut blemishes = self.bad_windows(self.source, candidate, floor);
        if floor.keeps_alpha {
            blemishes.extend(widest!(fringes(
                self.source,
                candidate,
                &self.borrowed_alpha,
                0.75 * floor.window_error
            )));
            // Each sprite has its own grid of windows, whereas a GPU format's blocks are the page's.
            for Subject { sprite: Sprite { cutout, .. }, source, .. } in &self.subjects {
                let Cow::Owned(source) = source else { continue };
                for (window, excess) in self.bad_windows(source, &cutout.extract(candidate), floor)
                {
                    blemishes.extend(cutout.within(window).map(|piece| (piece.in_page(), excess)));
                }
            }
        }
        blemishes
    }

    fn bad_windows(&self, source: &Picture, candidate: &Picture, floor: Floor) -> Vec<(Rect, f32)> {
        let under = |&blend: &Blend| {
            let errors = widest!(window_errors(source, candidate, blend, floor.window));
            let excesses =
                errors.cells.into_iter().map(move |error| error / floor.safe_window_error());
            source.rect().blocks(floor.window.0, floor.window.1).zip(excesses)
        };
        self.alpha.blends().iter().flat_map(under).filter(|(_, excess)| *excess > 1.0).collect()
    }
}

fn extract<'a>(cutout: &Cutout, page: &'a Picture) -> Cow<'a, Picture> {
    if *cutout == Cutout::whole(page) {
        Cow::Borrowed(page)
    } else {
        Cow::Owned(cutout.extract(page))
    }
}

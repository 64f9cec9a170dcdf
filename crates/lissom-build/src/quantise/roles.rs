//! What each pixel is allowed to become.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::grid::{Grid, Picture, Rect, Rgba};
use crate::judge::{AlphaKind, Judge};

/// The side of the square that a colour must fill to count as a colour key or a panel.
const FLAT_SIDE: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Alpha stays 0, and the colour matters: beside a visible pixel, or as added light.
    Clear,
    /// Free in colour and alpha.
    Translucent,
    /// Alpha stays 255.
    Opaque,
    /// Alpha stays 0, and nothing can show the colour.
    Hidden,
    /// Stays exact: a flat colour, or a pixel of a protected sprite.
    Pinned,
}

impl Role {
    /// The roles whose colour is ours to choose.
    pub const FREE: [Self; 3] = [Self::Clear, Self::Translucent, Self::Opaque];

    #[inline(always)]
    pub fn is_free(self) -> bool {
        self < Self::Hidden
    }

    /// Whether a free pixel may take a colour with this alpha.
    pub fn suits(self, alpha: u8) -> bool {
        self == Self::Translucent || self == Self::of_alpha(alpha)
    }

    #[inline(always)]
    pub fn of_alpha(alpha: u8) -> Self {
        match alpha {
            0 => Self::Clear,
            255 => Self::Opaque,
            _ => Self::Translucent,
        }
    }
}

pub(super) struct Roles {
    pub grid: Grid<Role>,
    /// The colours of pinned pixels.
    pub pinned: FxHashSet<Rgba>,
    /// The flat colours among them, which may be colour keys. No other pixel may take one.
    keys: FxHashSet<Rgba>,
    /// What hidden pixels become: the commonest colour of the transparent pixels that do matter.
    pub background: Option<Rgba>,
    /// Whether no channel may pass alpha, as in premultiplied art without added light.
    capped_by_alpha: bool,
}

impl Roles {
    pub fn new(judge: &Judge, pins_flat_colours: bool) -> Self {
        let (source, blend) = (judge.source, judge.alpha.blends()[0]);
        let mut keys = if pins_flat_colours { flat_colours(source) } else { FxHashSet::default() };
        keys.retain(|&colour| blend.shows(colour));

        let mut clear_counts = FxHashMap::<Rgba, u32>::default();
        let mut role = |(&pixel, &borrowed): (&Rgba, &u8)| {
            if !blend.shows(pixel) {
                if borrowed == 0 {
                    return Role::Hidden;
                }
                *clear_counts.entry(pixel).or_default() += 1;
            } else if !keys.is_empty() && keys.contains(&pixel) {
                return Role::Pinned;
            }
            Role::of_alpha(pixel[3])
        };
        let cells: Vec<_> =
            source.cells.iter().zip(&judge.borrowed_alpha.cells).map(&mut role).collect();
        let commonest = clear_counts.into_iter().max_by_key(|&(colour, count)| (count, colour));
        let background =
            commonest.map(|(colour, _)| colour).or(cells.contains(&Role::Hidden).then_some([0; 4]));

        let under_alpha = |&[red, green, blue, alpha]: &Rgba| {
            alpha == 0 || red.max(green).max(blue) <= alpha.saturating_add(1)
        };
        let capped_by_alpha =
            judge.alpha != AlphaKind::Straight && source.cells.iter().all(under_alpha);
        let (mut grid, mut pinned) =
            (Grid { width: source.width, height: source.height, cells }, keys.clone());
        for at in judge.exact_areas().flat_map(Rect::points) {
            grid[at] = Role::Pinned;
            pinned.insert(source[at]);
        }
        Self { grid, pinned, keys, background, capped_by_alpha }
    }

    /// The roles in one patch, whose pinned pixels need no entries, as they are put back afterwards.
    pub fn for_patch(&self, area: Rect) -> Self {
        let grid =
            self.grid.crop(area).map(|role| if role.is_free() { role } else { Role::Hidden });
        let background = self.background.or(grid.cells.contains(&Role::Hidden).then_some([0; 4]));
        Self { grid, pinned: FxHashSet::default(), keys: self.keys.clone(), background, ..*self }
    }

    /// Whether a pixel that is free to change may become `colour`, alpha aside.
    #[inline(always)]
    pub fn allows(&self, colour: Rgba) -> bool {
        let [red, green, blue, alpha] = colour;
        let too_bright = self.capped_by_alpha && alpha > 0 && red.max(green).max(blue) > alpha;
        !too_bright && (self.keys.is_empty() || !self.keys.contains(&colour))
    }

    /// The allowed colour nearest to `colour`, with the same alpha.
    pub fn nearest_allowed(&self, colour: Rgba) -> Rgba {
        let cap = if self.capped_by_alpha && colour[3] > 0 { colour[3] } else { 255 };
        let capped = [colour[0].min(cap), colour[1].min(cap), colour[2].min(cap), colour[3]];
        let nudge = |(step, channel): (i8, usize)| {
            let mut nudged = capped;
            nudged[channel] = nudged[channel].saturating_add_signed(step);
            nudged
        };
        let steps = (0..=127)
            .flat_map(|step| [step, -step])
            .flat_map(|step| [(step, 2), (step, 0), (step, 1)]);
        steps.map(nudge).find(|&nudged| self.allows(nudged)).unwrap_or(capped)
    }
}

/// The colours that fill a 16×16 square somewhere.
fn flat_colours(picture: &Picture) -> FxHashSet<Rgba> {
    let mut flat = FxHashSet::default();
    let mut heights = vec![1u8; picture.width];
    for y in 1..picture.height {
        let row = picture.row(y);
        for ((height, pixel), above) in heights.iter_mut().zip(row).zip(picture.row(y - 1)) {
            *height = if pixel == above { height.saturating_add(1) } else { 1 };
        }
        let (mut width, mut left) = (0u8, row[0]);
        for (&height, &pixel) in heights.iter().zip(row) {
            width = if height < FLAT_SIDE {
                0
            } else if pixel == left {
                width.saturating_add(1)
            } else {
                1
            };
            left = pixel;
            if width == FLAT_SIDE {
                flat.insert(pixel);
            }
        }
    }
    flat
}

//! Decides what is stored once, what is cut, and where it all lies.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Options, Sprite,
    cell::{Lattice, Stack},
    pack::{self, Item},
};
use crate::{
    cutout::Cutout,
    grid::{Picture, Rect},
};

/// A sprite is thin if one side is at least this many times the other.
const THIN_RATIO: usize = 4;
/// Each piece is another quad to draw, so cuts that are not forced must save this share of area.
const WORTHWHILE_SAVING: f64 = 0.05;

/// Every sprite's place.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// Each sprite is in exactly one of them. Blank sprites are in the first.
    pub pages: Vec<Page>,
}

/// One texture of an atlas.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Its width in pixels.
    pub width: usize,
    /// Its height in pixels.
    pub height: usize,
    /// Its sprites, in the order of the input.
    pub sprites: Vec<Placed>,
}

/// A sprite in a page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placed {
    /// Its index in the input.
    pub sprite: usize,
    /// Where its pixels lie.
    pub cutout: Cutout,
    /// Whether it shares the pixels of an earlier sprite, and so need not be drawn.
    pub duplicate: bool,
}

/// A sprite that no page can hold. The text completes a sentence that starts with its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error(
    "is {}×{} px, but an atlas page of {page_side} px has room for {}×{}. \
     Scale it down, raise `max_size`, or leave it out of the atlas.",
    size[0], size[1], room[0], room[1]
)]
pub struct DoesNotFit {
    /// Its index in the input.
    pub sprite: usize,
    /// Its width and height after trimming.
    pub size: [usize; 2],
    /// The side of the largest page.
    pub page_side: usize,
    /// The width and height of the largest sprite that such a page takes uncut.
    pub room: [usize; 2],
}

impl Layout {
    /// The pixels of all pages together.
    pub fn area(&self) -> usize {
        self.pages.iter().map(|page| page.width * page.height).sum()
    }
}

impl Page {
    /// A transparent picture to [`draw`](super::draw) the sprites into.
    pub fn blank(&self) -> Picture {
        Picture::filled(self.width, self.height, [0; 4])
    }
}

/// Sprites whose kept parts are equal.
struct Group {
    /// Each sprite's index and kept part.
    members: Vec<(usize, Rect)>,
    rigid: bool,
}

/// Places sprites in few pages of little area. The same input always gives the same layout.
///
/// # Errors
///
/// For the first sprite that fits no page.
pub fn lay_out(sprites: &[Sprite], options: &Options) -> Result<Layout, DoesNotFit> {
    let (groups, blanks) = group(sprites, options);
    let mut layout = arrange(sprites, &groups, options, usize::MAX)?;

    // A thin sprite that is longer than a square page would be can force a page that stays empty.
    let square_side = groups.iter().map(|group| group.kept().area()).sum::<usize>().isqrt();
    let sticks_out = |group: &Group| group.pieces_within(square_side, options) > 1;
    if square_side < options.max_side && groups.iter().any(sticks_out) {
        let cut = arrange(sprites, &groups, options, square_side)?;
        if cut.area() as f64 <= layout.area() as f64 * (1.0 - WORTHWHILE_SAVING) {
            layout = cut;
        }
    }

    if layout.pages.is_empty() && !blanks.is_empty() {
        let [width, height] = [0, 1].map(|axis| Lattice(options).page_side(axis, 0));
        layout.pages.push(Page { width, height, sprites: Vec::new() });
    }
    for sprite in blanks {
        let Sprite { width, height, .. } = sprites[sprite];
        let cutout = Cutout { width, height, pieces: Vec::new() };
        layout.pages[0].sprites.push(Placed { sprite, cutout, duplicate: false });
    }
    for page in &mut layout.pages {
        page.sprites.sort_unstable_by_key(|placed| placed.sprite);
    }
    Ok(layout)
}

/// The groups to store, and the sprites that need nothing stored.
fn group(sprites: &[Sprite], options: &Options) -> (Vec<Group>, Vec<usize>) {
    let one_pixel = options.keep_blank.then_some(Rect { x: 0, y: 0, width: 1, height: 1 });
    let (mut groups, mut blanks, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (index, sprite) in sprites.iter().enumerate() {
        let Some(kept) = sprite.kept.filter(|kept| kept.area() > 0).or(one_pixel) else {
            blanks.push(index);
            continue;
        };
        let group = *known.entry((sprite.content, kept.width, kept.height)).or_insert_with(|| {
            groups.push(Group { members: Vec::new(), rigid: false });
            groups.len() - 1
        });
        groups[group].members.push((index, kept));
        groups[group].rigid |= sprite.rigid;
    }
    (groups, blanks)
}

/// Lays out the groups with thin sprites cut to about `wanted_length`.
fn arrange(
    sprites: &[Sprite],
    groups: &[Group],
    options: &Options,
    wanted_length: usize,
) -> Result<Layout, DoesNotFit> {
    let lattice = Lattice(options);
    let (counts, items): (Vec<usize>, Vec<Item>) =
        groups.iter().map(|group| group.item(wanted_length, lattice)).collect::<Result<_, _>>()?;
    let page = |bin: pack::Bin| {
        let mut placed = Vec::new();
        for spot in bin.spots {
            let (item, rotated) = (spot.shape.item as usize, spot.shape.rotated);
            for (nth, &(sprite, kept)) in groups[item].members.iter().enumerate() {
                let pieces =
                    Stack { kept, count: counts[item], rotated }.pieces(lattice, spot.corner);
                let Sprite { width, height, .. } = sprites[sprite];
                let cutout = Cutout { width, height, pieces };
                placed.push(Placed { sprite, cutout, duplicate: nth > 0 });
            }
        }
        let [width, height] = [0, 1].map(|axis| lattice.page_side(axis, bin.size[axis]));
        Page { width, height, sprites: placed }
    };
    Ok(Layout { pages: pack::pack(&items, lattice).into_iter().map(page).collect() })
}

impl Group {
    fn kept(&self) -> Rect {
        self.members[0].1
    }

    fn may_be_cut(&self, options: &Options) -> bool {
        options.cut && !self.rigid
    }

    /// The pieces that bring a thin sprite down to a length. 1 for any other.
    fn pieces_within(&self, length: usize, options: &Options) -> usize {
        let Rect { width, height, .. } = self.kept();
        let (long, short) = (width.max(height), width.min(height));
        let is_thin = self.may_be_cut(options) && long >= short * THIN_RATIO;
        if is_thin { long.div_ceil(length) } else { 1 }
    }

    /// The fewest pieces that fit a page, from the wanted number up, and the blocks that they take.
    fn item(&self, wanted_length: usize, lattice: Lattice) -> Result<(usize, Item), DoesNotFit> {
        let (kept, options) = (self.kept(), lattice.0);
        let most = if self.may_be_cut(options) { lattice.max_side() } else { 1 };
        let wanted = self.pieces_within(wanted_length, options);
        let item = |count| {
            let size = |rotated| Stack { kept, count, rotated }.size(lattice);
            let turned = if options.rotate && !self.rigid { size(true) } else { None };
            let item = Item { upright: size(false), turned };
            item.upright.or(turned).map(|_| (count, item))
        };
        (wanted..=most).chain(1..wanted).find_map(item).ok_or_else(|| DoesNotFit {
            sprite: self.members[0].0,
            size: [kept.width, kept.height],
            page_side: lattice.max_side(),
            room: lattice.room(),
        })
    }
}

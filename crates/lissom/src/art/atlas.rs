//! Packs pictures that arrive at run time into shared pages.
//!
//! Each piece has a gutter of one pixel, filled with its real neighbours in the picture or else
//! with its own edge. Bilinear filtering then reads just what it would from the picture alone:
//! nothing bleeds in, and the pieces of a long picture join without a seam.

use etagere::{AllocId, AtlasAllocator, size2};

use super::quads::Piece;
use super::{Pixels, TextureId, to_vec2};
use crate::Rect;
use crate::draw::{Patch, TextureCommand};

/// The first page is small, so that a small game stays small.
pub(super) const FIRST_PAGE_PX: u32 = 1024;
pub(super) const PAGE_PX: u32 = 2048;
const GUTTER_PX: u32 = 1;
/// With its gutters, a piece of this length fills a quarter of the first page's width.
const PIECE_PX: u32 = FIRST_PAGE_PX / 4 - 2 * GUTTER_PX;
const LARGEST_SIDE_PX: u32 = 512;
/// A picture is long and thin when one side is this many times the other.
const THIN_RATIO: u32 = 4;

/// Whether a picture would gain from sharing a page.
pub(super) fn suits(pixels: &Pixels) -> bool {
    let [width, height] = pixels.size();
    let small = width.max(height) <= LARGEST_SIDE_PX;
    !pixels.is_astc() && (small || (is_thin(pixels.size()) && width.min(height) <= PIECE_PX))
}

fn is_thin([width, height]: [u32; 2]) -> bool {
    width.max(height) / THIN_RATIO >= width.min(height)
}

/// A picture in a page. It is kept so that the page can be filled again.
struct Tenant {
    pixels: Pixels,
    plots: Vec<AllocId>,
    patches: Vec<Patch>,
    is_new: bool,
}

pub(super) struct Page {
    side_px: u32,
    allocator: AtlasAllocator,
    /// By the index of their first plot, which is their lease.
    tenants: Vec<Option<Tenant>>,
    has_newcomers: bool,
    /// The size of a picture that found no room since any last left. No larger one need be tried.
    refused_px: [u32; 2],
}

impl Page {
    pub fn new(side_px: u32) -> Self {
        let allocator = AtlasAllocator::new(size2(side_px as i32, side_px as i32));
        let (tenants, has_newcomers) = Default::default();
        Self { side_px, allocator, tenants, has_newcomers, refused_px: [u32::MAX; 2] }
    }

    /// Finds room for all of a picture, or for none of it. Returns its pieces and its lease.
    pub fn admit(&mut self, pixels: &Pixels) -> Option<(Vec<Piece>, u32)> {
        let size = pixels.size();
        if size[0] >= self.refused_px[0] && size[1] >= self.refused_px[1] {
            return None;
        }
        let step = if is_thin(size) { PIECE_PX } else { LARGEST_SIDE_PX };
        let mut tenant =
            Tenant { pixels: pixels.clone(), plots: Vec::new(), patches: Vec::new(), is_new: true };
        let mut pieces = Vec::new();
        let long_axis = usize::from(size[1] > size[0]);
        for part in 0..size[long_axis].div_ceil(step) {
            let (mut from, mut length) = ([0; 2], size);
            from[long_axis] = part * step;
            length[long_axis] = step.min(size[long_axis] - part * step);
            let [width, height] = length.map(|side| (side + 2 * GUTTER_PX) as i32);
            let Some(plot) = self.allocator.allocate(size2(width, height)) else {
                self.vacate(&tenant);
                self.refused_px = size;
                return None;
            };
            tenant.plots.push(plot.id);
            let to = plot.rectangle.min.to_array().map(|edge| edge as u32 + GUTTER_PX);
            add_patches(Patch { from, to, size: length }, size, &mut tenant.patches);
            let rect = |corner| Rect::new(to_vec2(corner), to_vec2(length));
            pieces.push(Piece::new(rect(from), rect(to), false, [self.side_px; 2]));
        }
        let lease = self.allocator.get_index(tenant.plots[0]);
        while self.tenants.len() <= lease as usize {
            self.tenants.push(None);
        }
        self.tenants[lease as usize] = Some(tenant);
        self.has_newcomers = true;
        Some((pieces, lease))
    }

    /// Gives a picture's room back, and returns its bytes.
    pub fn evict(&mut self, lease: u32) -> u64 {
        let Some(tenant) = self.tenants[lease as usize].take() else { return 0 };
        self.vacate(&tenant);
        self.refused_px = [u32::MAX; 2];
        tenant.pixels.bytes()
    }

    pub fn is_empty(&self) -> bool {
        self.allocator.allocated_space() == 0
    }

    fn vacate(&mut self, tenant: &Tenant) {
        tenant.plots.iter().for_each(|&plot| self.allocator.deallocate(plot));
    }

    /// Pastes the pictures that are new, or all if the page is `blank`. Returns the bytes uploaded.
    pub fn paste(
        &mut self,
        texture: TextureId,
        blank: bool,
        commands: &mut Vec<TextureCommand>,
    ) -> u64 {
        let mut bytes = 0;
        if blank || std::mem::take(&mut self.has_newcomers) {
            for tenant in self.tenants.iter_mut().flatten() {
                if std::mem::take(&mut tenant.is_new) || blank {
                    bytes += tenant.pixels.bytes();
                    let (pixels, patches) = (tenant.pixels.clone(), tenant.patches.clone());
                    commands.push(TextureCommand::Paste { texture, pixels, patches });
                }
            }
        }
        bytes
    }
}

/// Adds the nine copies that place a piece: itself, four edges of gutter and four corners.
fn add_patches(piece: Patch, picture_px: [u32; 2], patches: &mut Vec<Patch>) {
    let [columns, rows] = [0, 1].map(|axis| {
        let (from, to, length) = (piece.from[axis], piece.to[axis], piece.size[axis]);
        [
            (from.saturating_sub(GUTTER_PX), to - GUTTER_PX, GUTTER_PX),
            (from, to, length),
            ((from + length).min(picture_px[axis] - GUTTER_PX), to + length, GUTTER_PX),
        ]
    });
    for (top, to_top, height) in rows {
        for (left, to_left, width) in columns {
            patches.push(Patch { from: [left, top], to: [to_left, to_top], size: [width, height] });
        }
    }
}

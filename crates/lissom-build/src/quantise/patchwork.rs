//! A palette for each sprite of a page that one palette cannot carry.
//!
//! The page is then stored in full colour, but each part of it repeats a few colours in runs.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Packer, Quantiser};
use crate::cutout::{Cutout, Piece};
use crate::grid::{Picture, Rect};
use crate::judge::{Finding, Floor, Judge, Sprite};

pub(crate) struct Patchwork {
    pub picture: Picture,
    pub finding: Finding,
    /// Whether every sprite found a palette. One that did not keeps its pixels.
    pub is_complete: bool,
}

pub(crate) fn patchwork(judge: &Judge, floor: Floor) -> Option<Patchwork> {
    let page = judge.source;
    // Duplicates share a place, and must all pass there.
    let mut places = BTreeMap::<_, (Rect, Vec<&Sprite>)>::new();
    for sprite in judge.sprites() {
        let Some(place) =
            sprite.cutout.pieces.iter().map(|piece| piece.in_page()).reduce(Rect::union)
        else {
            continue;
        };
        places.entry((place.y, place.x)).or_insert((place, Vec::new())).1.push(sprite);
    }
    places.retain(|_, (_, sprites)| sprites.iter().all(|sprite| !sprite.exact));
    let with_ring = |place: Rect| {
        let (x, y) = (place.x.saturating_sub(1), place.y.saturating_sub(1));
        Rect {
            x,
            y,
            width: (place.columns().end + 1).min(page.width) - x,
            height: (place.rows().end + 1).min(page.height) - y,
        }
    };
    let patches: Vec<_> = places
        .par_iter()
        .map(|(_, (place, sprites))| {
            Some((*place, patch(judge, with_ring(*place), sprites, floor)?))
        })
        .collect();

    let mut picture = page.clone();
    let paste =
        |picture: &mut Picture, patch: &Picture, (left, top): (usize, usize), part: Rect| {
            part.points().for_each(|(x, y)| picture[(x, y)] = patch[(x - left, y - top)]);
        };
    // Without extrusion, one sprite's ring lies on its neighbour, which therefore comes after.
    for is_ring in [true, false] {
        for (place, patch) in patches.iter().flatten() {
            let ring = with_ring(*place);
            paste(&mut picture, patch, (ring.x, ring.y), if is_ring { ring } else { *place });
        }
        judge.exact_areas().for_each(|area| paste(&mut picture, page, (0, 0), area));
    }
    for (blemish, _) in judge.blemishes(&picture, floor) {
        paste(&mut picture, page, (0, 0), blemish);
    }
    let mut finding = judge.examine(&picture, floor);
    if !finding.passed {
        let failing = judge
            .sprites()
            .zip(&finding.sprite_scores)
            .filter(|(_, score)| **score < floor.safe_score());
        failing
            .flat_map(|(sprite, _)| &sprite.cutout.pieces)
            .for_each(|piece| paste(&mut picture, page, (0, 0), piece.in_page()));
        finding = judge.examine(&picture, floor);
    }
    finding.passed.then(|| Patchwork {
        picture,
        finding,
        is_complete: patches.iter().all(Option::is_some),
    })
}

/// One part of the page, in a palette of its own.
fn patch(judge: &Judge, part: Rect, sprites: &[&Sprite], floor: Floor) -> Option<Picture> {
    let source =
        Picture::from_fn(part.width, part.height, |x, y| judge.source[(part.x + x, part.y + y)]);
    let moved = |sprite: &&Sprite| {
        let pieces = sprite.cutout.pieces.iter().map(|piece| Piece {
            page_x: piece.page_x - part.x,
            page_y: piece.page_y - part.y,
            ..*piece
        });
        Sprite { cutout: Cutout { pieces: pieces.collect(), ..sprite.cutout }, exact: false }
    };
    let judge = Judge::for_page(&source, judge.alpha, sprites.iter().map(moved).collect());
    Some(Quantiser::new(&judge, floor, Packer::Png, false).indexed()?.reduced.picture())
}

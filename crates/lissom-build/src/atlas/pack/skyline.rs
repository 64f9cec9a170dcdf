//! Fills one bin by always choosing a shape for the lowest gap in the skyline.
//!
//! After Burke, Kendall and Whitwell's best-fit heuristic (2004), with the preference for shapes
//! that level the skyline from Leung, Zhang and Sim (2011). Asking what fits a gap, and not where a
//! shape fits, makes each step a look-up whose cost barely grows with the number of shapes.

use super::{Bin, Size, Spot, area, stock::Stock};

/// A level stretch of the skyline.
#[derive(Clone, Copy)]
struct Ledge {
    x: u32,
    width: u32,
    y: u32,
}

/// Which fits are preferred to the order of the stock. No one choice suits all sets of sprites.
#[derive(Clone, Copy)]
pub struct Taste {
    /// Shapes that are as high as a wall of the gap.
    pub level: bool,
    /// Shapes that leave no sliver too narrow for all others.
    pub no_slivers: bool,
}

/// Takes from `stock` what fits in `limit`. The bin's size is what the shapes reach.
pub fn fill(stock: &mut Stock, limit: Size, taste: Taste) -> Bin {
    let mut bin = Bin::default();
    let mut ledges = vec![Ledge { x: 0, width: limit[0], y: 0 }];
    while !stock.is_empty() {
        let lowest = ledges.iter().map(|ledge| ledge.y).min().unwrap_or(0);
        let at = ledges.iter().position(|ledge| ledge.y == lowest).unwrap_or(0);
        let gap = ledges[at];
        let room = [gap.width, limit[1] - gap.y];
        let wall = |beside: usize| ledges.get(beside).map(|ledge| ledge.y - gap.y);
        let (left, right) = (wall(at.wrapping_sub(1)), wall(at + 1));
        let walls = [left, right].map(|wall| wall.unwrap_or(room[1]));

        let Some(index) = choose(stock, room, walls, taste) else {
            if ledges.len() == 1 {
                break;
            }
            ledges[at].y += walls[0].min(walls[1]);
            merge(&mut ledges, at);
            continue;
        };
        let shape = stock.take(index);
        let [width, height] = shape.size;
        // Nothing leans on the bin's right side, so that the page can shrink away from it.
        let leans_right =
            height != walls[0] && right.is_some_and(|wall| wall == height || wall > walls[0]);
        let (x, rest_x) =
            if leans_right { (gap.x + gap.width - width, gap.x) } else { (gap.x, gap.x + width) };
        ledges[at] = Ledge { x, width, y: gap.y + height };
        if width < gap.width {
            let rest = Ledge { x: rest_x, width: gap.width - width, y: gap.y };
            ledges.insert(at + usize::from(!leans_right), rest);
        }
        merge(&mut ledges, at + usize::from(leans_right && width < gap.width));
        bin.size = [bin.size[0].max(x + width), bin.size[1].max(gap.y + height)];
        bin.used += area(shape.size);
        bin.spots.push(Spot { shape, corner: [x, gap.y] });
    }
    bin
}

fn choose(stock: &mut Stock, room: Size, walls: [u32; 2], taste: Taste) -> Option<usize> {
    let first = stock.first_within(room)?;
    let narrowest = if taste.no_slivers { stock.narrowest() } else { 0 };
    let widest = room[0] - narrowest;
    let snug = stock
        .first_of_length(0, room[0], |height| walls.contains(&height))
        .or_else(|| stock.first_of_length(0, room[0], |height| height <= room[1]));
    if snug.is_some() {
        return snug;
    }
    if taste.level {
        let level = walls.map(|wall| stock.first_of_length(1, wall, |width| width <= widest));
        if let Some(index) = level.into_iter().flatten().min() {
            return Some(index);
        }
    }
    if stock.size(first)[0] <= widest {
        return Some(first);
    }
    stock.first_within([widest, room[1]]).or(Some(first))
}

/// Joins a ledge to those beside it that are level with it.
fn merge(ledges: &mut Vec<Ledge>, at: usize) {
    for right in [at + 1, at] {
        if right > 0 && right < ledges.len() && ledges[right].y == ledges[right - 1].y {
            ledges[right - 1].width += ledges.remove(right).width;
        }
    }
}

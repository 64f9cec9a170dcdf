//! Writes a frame's cost in the corner of the screen.

use std::fmt::Write;

use glam::{Mat2, Vec2};

use super::{Batch, BatchEnd, Batcher, Stats, Style, word};
use crate::art::builtin;
use crate::{LayerId, Rgba, WHITE};

/// Screen units to a dot of the font.
const DOT: f32 = 2.0;
const CELL: Vec2 = Vec2::new(4.0 * DOT, 7.0 * DOT);
const PADDING: Vec2 = Vec2::splat(3.0 * DOT);
const BACKING: Rgba = [0, 0, 0, 200];
const MOST_BREAKS_LISTED: usize = 8;

/// Puts the figures into words, in place of what `text` held.
pub(crate) fn describe<'a>(
    text: &mut String,
    stats: &Stats,
    batches: &[Batch],
    layer_name: impl Fn(LayerId) -> &'a str,
) {
    let kilobytes = |bytes: u64| bytes.div_ceil(1000) as usize;
    text.clear();
    for (name, value) in [
        ("draw calls", stats.draw_calls),
        ("sprites", stats.sprites),
        ("quads", stats.quads),
        ("uploaded kB", kilobytes(stats.uploaded_bytes)),
        ("textures", stats.textures),
        ("texture kB", kilobytes(stats.texture_bytes)),
        ("over budget kB", kilobytes(stats.over_budget_bytes)),
    ] {
        // Writing to a string cannot fail.
        let _ = writeln!(text, "{name}: {value}");
    }
    for batch in batches.iter().take(MOST_BREAKS_LISTED) {
        if let BatchEnd::OutOfTextureUnits { layer, .. } = batch.ended {
            let _ = writeln!(text, "break: out of texture units in {}", layer_name(layer));
        }
    }
}

/// Draws lines of text, each of which ends with a line feed.
pub(crate) fn draw(text: &str, batcher: &mut Batcher) {
    let first = batcher.next();
    let mut put = |quad: u32, position: Vec2, size: Vec2, tint: Rgba| {
        let style = Style::new(Mat2::from_diagonal(size), tint, word::ON_SCREEN);
        batcher.push_rare(builtin::TEXTURE, quad..quad + 1, position, &style);
    };
    let lines = || text.as_bytes().split_inclusive(|&letter| letter == b'\n');
    let columns = lines().map(<[u8]>::len).max().unwrap_or(0);
    let cells = Vec2::new(columns as f32, lines().count() as f32);
    put(builtin::SOLID, Vec2::ZERO, cells * CELL + PADDING, BACKING);
    for (row, line) in lines().enumerate() {
        for (column, &letter) in line.iter().enumerate() {
            if let Some(quad) = builtin::glyph(letter) {
                let corner = PADDING + Vec2::new(column as f32, row as f32) * CELL;
                put(quad, corner, builtin::GLYPH_DOTS * DOT, WHITE);
            }
        }
    }
    batcher.mark_since(first);
}

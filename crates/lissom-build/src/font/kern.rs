//! The `kern` table, which skera drops. Engines on plain FreeType kern from nothing else.

use std::collections::BTreeMap;

use skrifa::GlyphId;

use crate::Fault;

/// A subtable's version, length, coverage, pair count and three fields for binary search.
const HEADER_WORDS: usize = 7;
/// A left glyph, a right glyph and a distance.
const PAIR_WORDS: usize = 3;

/// The table with only the pairs of kept glyphs, under their new numbers.
pub fn subset(table: &[u8], new_glyphs: &BTreeMap<GlyphId, GlyphId>) -> Result<Vec<u8>, Fault> {
    let unsupported = || Fault::Unsupported("a kerning table that is not a list of pairs".into());
    let short = || Fault::damaged("its kerning table ends too soon");
    let renumber = |old: u16| Some(new_glyphs.get(&old.into())?.to_u32() as u16);
    let words: Vec<u16> = table.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect();
    let [0, subtables, ref rest @ ..] = words[..] else { return Err(unsupported()) };

    let (mut rest, mut written) = (rest, vec![0, subtables]);
    for _ in 0..subtables {
        let (&[version, _, coverage, count, ..], body) =
            rest.split_first_chunk::<HEADER_WORDS>().ok_or_else(short)?;
        if coverage >> 8 != 0 {
            return Err(unsupported());
        }
        // The length field overflows in large tables, so readers go by the count.
        let (pairs, after) =
            body.split_at_checked(PAIR_WORDS * usize::from(count)).ok_or_else(short)?;
        let mut pairs: Vec<_> = (pairs.as_chunks::<PAIR_WORDS>().0.iter())
            .filter_map(|&[left, right, distance]| {
                Some([renumber(left)?, renumber(right)?, distance])
            })
            .collect();
        pairs.sort_unstable();

        let (count, pair_bytes) = (pairs.len(), 2 * PAIR_WORDS);
        let steps = count.checked_ilog2().unwrap_or(0) as usize;
        let searched = count.min(1 << steps);
        let length = 2 * HEADER_WORDS + count * pair_bytes;
        written.extend([version, length as u16, coverage]);
        let search = [count, searched * pair_bytes, steps, (count - searched) * pair_bytes];
        written.extend(search.map(|field| field as u16));
        written.extend(pairs.as_flattened());
        rest = after;
    }
    Ok(written.into_iter().flat_map(u16::to_be_bytes).collect())
}

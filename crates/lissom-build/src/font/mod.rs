//! Cuts TrueType and OpenType fonts down to the characters that a game shows.

mod kern;
mod ranges;
#[cfg(test)]
mod tests;

use std::{collections::BTreeSet, panic::catch_unwind};

use skera::{DEFAULT_DROP_TABLES, Plan, SubsetFlags};
use skrifa::{
    FontRef, MetadataProvider, Tag,
    raw::{TableProvider, collections::IntSet},
};
use write_fonts::FontBuilder;

pub use self::ranges::{BadRange, parse_ranges};
use crate::Fault;

const KERN: Tag = Tag::new(b"kern");

/// Tables that cannot be subset, each with the table that makes up for its loss, and its name.
const IRREPLACEABLE: [(&[u8; 4], &[u8; 4], &str); 3] = [
    (b"SVG ", b"COLR", "SVG glyphs"),
    (b"morx", b"GSUB", "Apple's shaping tables"),
    (b"kerx", b"GPOS", "Apple's kerning tables"),
];

/// A font with fewer characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subset {
    /// The font, in its source's format.
    pub bytes: Vec<u8>,
    /// The wanted characters that the source lacks, in order. Those that never show, such as line
    /// ends, are not listed.
    pub missing: Vec<char>,
}

/// Keeps `characters`, the space, and the ligatures and other forms that they can turn into.
///
/// Layout features, kerning, hinting, variations and names stay.
///
/// # Errors
///
/// If the font is damaged, is a collection or a web font, or would lose a table that it needs.
pub fn subset(bytes: &[u8], characters: &BTreeSet<char>) -> Result<Subset, Fault> {
    match bytes.first_chunk() {
        Some(b"ttcf") => Err(Fault::Unsupported("a collection of several fonts".into())),
        Some(b"wOFF" | b"wOF2") => Err(Fault::Unsupported("WOFF compression".into())),
        _ => catch_unwind(|| subset_one(bytes, characters))
            .unwrap_or_else(|_| Err(Fault::damaged("its tables contradict each other"))),
    }
}

fn subset_one(bytes: &[u8], characters: &BTreeSet<char>) -> Result<Subset, Fault> {
    let font = FontRef::new(bytes).map_err(Fault::damaged)?;
    check_tables(&font)?;
    let charmap = font.charmap();
    let (present, mut missing): (Vec<char>, Vec<char>) =
        characters.iter().partition(|&&character| charmap.map(character).is_some());
    missing.retain(|&character| !character.is_control() && character != '\u{feff}');

    let plan = Plan::new(
        &IntSet::empty(),
        &characters.iter().chain(&[' ']).map(|&character| u32::from(character)).collect(),
        &font,
        // A player who types a dropped character should see the usual box, not nothing.
        SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE | SubsetFlags::SUBSET_FLAGS_NAME_LEGACY,
        &DEFAULT_DROP_TABLES.iter().copied().collect(),
        &IntSet::all(),
        &IntSet::all(),
        // Licences ask that their notices stay.
        &IntSet::all(),
        &IntSet::all(),
    );
    let mut bytes = skera::subset_font(&font, &plan).map_err(Fault::damaged)?;
    let small = FontRef::new(&bytes).map_err(Fault::damaged)?;
    check_result(&font, &small, &present)?;
    if let Some(table) = font.table_data(KERN) {
        let table = kern::subset(table.as_bytes(), &plan.old_to_new_glyph_mapping().collect())?;
        bytes = FontBuilder::new().add_raw(KERN, table).copy_missing_tables(small).build();
    }
    Ok(Subset { bytes, missing })
}

fn check_tables(font: &FontRef) -> Result<(), Fault> {
    let records = font.table_directory().table_records();
    let length = font.data().len() as u64;
    if records.iter().any(|table| u64::from(table.offset()) + u64::from(table.length()) > length) {
        return Err(Fault::damaged("it ends too soon"));
    }
    let has = |tag| font.table_data(Tag::new(tag)).is_some();
    if let Some((.., name)) = IRREPLACEABLE.iter().find(|(lost, other, _)| has(lost) && !has(other))
    {
        return Err(Fault::Unsupported((*name).into()));
    }
    font.cmap().map_err(Fault::damaged)?;
    if font.charmap().is_symbol() || !font.charmap().has_map() {
        return Err(Fault::Unsupported("character codes other than Unicode".into()));
    }
    Ok(())
}

/// The subsetter leaves out a table that it cannot read, and does not say so.
fn check_result(source: &FontRef, small: &FontRef, present: &[char]) -> Result<(), Fault> {
    let (charmap, outlines) = (small.charmap(), small.outline_glyphs());
    let has_outlines = source.outline_glyphs().format().is_some();
    let drawable = |glyph| !has_outlines || outlines.get(glyph).is_some();
    let has_glyphs = has_outlines || !small.bitmap_strikes().is_empty();
    let whole = has_glyphs && small.head().is_ok() && small.hmtx().is_ok();
    if whole && present.iter().all(|&character| charmap.map(character).is_some_and(drawable)) {
        Ok(())
    } else {
        Err(Fault::damaged("its glyphs cannot be read"))
    }
}

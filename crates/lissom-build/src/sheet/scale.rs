//! Scales a page together with the coordinates of its frames.
//!
//! Scaling a page as one picture would put frames between pixels and blend them with their
//! neighbours. So each sprite is taken out, scaled alone at its untrimmed size, and packed anew.

use std::ops::Range;

use serde_json::Value;

use super::{Document, cocos, json};
use crate::{
    Fault,
    atlas::{self, Options, Sprite},
    cutout::{Cutout, Piece, cocos_frames, json_frames},
    grid::{Picture, Rect},
    json::number,
};

/// The largest untrimmed sprite, before or after scaling.
const MAX_SPRITE_PIXELS: usize = 8192 * 8192;
/// Of all frames together: what they keep, which is in memory at once, and their untrimmed size,
/// which is scaled a frame at a time. Frames may overlap, so the page bounds neither.
const MAX_KEPT_PIXELS: usize = 1 << 29;
const MAX_UNTRIMMED_PIXELS: u64 = 1 << 33;
/// The page sides to try. A page outgrows its source only if scaled up, or if frames overlapped.
const PAGE_SIDES: [usize; 4] = [2048, 4096, 8192, 16384];

/// A sheet and one of its pages, after scaling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scaled {
    /// The sheet's new bytes.
    pub sheet: Vec<u8>,
    /// The page's new pixels.
    pub page: Picture,
    /// Where each frame lies in the new page, in the sheet's order.
    pub cutouts: Vec<Cutout>,
}

/// Scales `picture`, which is `pages[page]` of a [scalable](super::Sheet::scalable) sheet.
///
/// `resize` gives a picture a new width and height. For a sheet of several pages, call this for
/// each with the bytes that the last call returned.
///
/// # Errors
///
/// If the sheet is not scalable, or a frame does not lie inside the picture.
pub fn scale_page(
    bytes: &[u8],
    page: usize,
    picture: &Picture,
    scale: f64,
    resize: impl Fn(&Picture, usize, usize) -> Picture,
) -> Result<Scaled, Fault> {
    let repack = |frames| repack(frames, picture, scale, &resize);
    let document = Document::with_page(bytes, page)?;
    match (document.sheet().scalable, document) {
        (true, Document::Json(document)) => scale_json(document.root, page, scale, repack),
        (true, Document::Plist(document)) => scale_plist(document, repack),
        _ => Err(Fault::Unsupported("coordinates that cannot be scaled".into())),
    }
}

/// Each frame of a page, or `None` for one that could not be read.
type Frames = Vec<Option<Cutout>>;
type Repacked = Result<(Picture, Vec<Cutout>), Fault>;

fn scale_json(
    mut root: Value,
    page: usize,
    scale: f64,
    repack: impl Fn(Frames) -> Repacked,
) -> Result<Scaled, Fault> {
    let (about_pointer, frames_pointer) = json::texture_packer_pages(&root).swap_remove(page);
    let frames: Vec<&mut Value> = match root.pointer_mut(&frames_pointer) {
        Some(Value::Object(frames)) => frames.values_mut().collect(),
        Some(Value::Array(frames)) => frames.iter_mut().collect(),
        _ => Vec::new(),
    };
    let (page, cutouts) = repack(frames.iter().map(|frame| json_frames::read(frame)).collect())?;
    for (frame, cutout) in frames.into_iter().zip(&cutouts) {
        json_frames::write(frame, cutout);
        // Phaser reads these in pixels. PixiJS's `borders` are logical, and stay.
        let centre = frame.get_mut("scale9Borders").and_then(Value::as_object_mut);
        for length in centre.into_iter().flat_map(|centre| centre.values_mut()) {
            *length = ((number(length).unwrap_or(0.0) * scale).round() as u64).into();
        }
    }

    if !root["meta"].is_object() {
        root["meta"] = serde_json::json!({});
    }
    if let Some(about) = root.pointer_mut(&about_pointer) {
        about["size"] = json_frames::size(page.width, page.height);
        let old = number(&about["scale"]);
        let new = old.filter(|&old| old > 0.0).unwrap_or(1.0) * scale;
        about["scale"] =
            if about["scale"].is_string() { new.to_string().into() } else { new.into() };
    }
    Ok(Scaled { sheet: root.to_string().into_bytes(), page, cutouts })
}

fn scale_plist(
    mut document: cocos::Document,
    repack: impl Fn(Frames) -> Repacked,
) -> Result<Scaled, Fault> {
    let frames: Vec<_> = (document.section("frames").into_iter())
        .flat_map(|frames| frames.values_mut().filter_map(plist::Value::as_dictionary_mut))
        .collect();
    let (page, cutouts) = repack(frames.iter().map(|frame| cocos_frames::read(frame)).collect())?;
    frames.into_iter().zip(&cutouts).for_each(|(frame, cutout)| cocos_frames::write(frame, cutout));

    if let Some(about) = document.section("metadata") {
        about.insert("size".into(), cocos_frames::pair(page.width, page.height));
    }
    // Where format 0 keeps the size.
    if let Some(texture) = document.section("texture") {
        texture.insert("width".into(), (page.width as u64).into());
        texture.insert("height".into(), (page.height as u64).into());
    }
    Ok(Scaled { sheet: document.into_bytes()?, page, cutouts })
}

/// A scaled frame.
struct Part {
    /// Its untrimmed size, with the kept part as its piece.
    cutout: Cutout,
    /// The kept part and the pixels around it. An untrimmed sprite can be far larger.
    picture: Picture,
    /// The measurements of `picture`.
    sprite: Sprite,
}

fn repack(
    frames: Frames,
    picture: &Picture,
    scale: f64,
    resize: &impl Fn(&Picture, usize, usize) -> Picture,
) -> Repacked {
    check_work(&frames)?;
    let part = |(index, frame): (usize, Option<Cutout>)| {
        let frame = frame.filter(|frame| lies_inside(frame, picture)).ok_or_else(|| {
            Fault::damaged(format_args!(
                "frame {} lies outside its image or its own size",
                index + 1
            ))
        })?;
        scale_frame(frame, picture, scale, resize)
    };
    let parts = frames.into_iter().enumerate().map(part).collect::<Result<Vec<_>, _>>()?;
    let sprites: Vec<_> = parts.iter().map(|part| part.sprite).collect();

    let base = Options { rotate: true, cut: false, keep_blank: true, ..Options::default() };
    let in_one_page = |max_side| {
        let options = Options { max_side, ..base };
        let [page] = atlas::lay_out(&sprites, &options).ok()?.pages.try_into().ok()?;
        Some(page)
    };
    let layout: atlas::Page = (PAGE_SIDES.into_iter().find_map(in_one_page))
        .ok_or_else(|| Fault::TooLarge("its scaled frames do not fit one page".into()))?;

    let (mut page, mut cutouts) = (layout.blank(), Vec::new());
    for (placed, Part { mut cutout, picture, .. }) in layout.sprites.into_iter().zip(parts) {
        if !placed.duplicate {
            atlas::draw(&mut page, &picture, &placed.cutout, &base);
        }
        let in_sprite = cutout.pieces[0].in_sprite;
        cutout.pieces[0] = Piece { in_sprite, ..placed.cutout.pieces[0] };
        cutouts.push(cutout);
    }
    Ok((page, cutouts))
}

fn check_work(frames: &Frames) -> Result<(), Fault> {
    let frames = || frames.iter().flatten();
    let kept: usize = frames().map(|frame| frame.pieces[0].in_sprite.area()).sum();
    let untrimmed: u64 = frames().map(|frame| (frame.width * frame.height) as u64).sum();
    if kept > MAX_KEPT_PIXELS || untrimmed > MAX_UNTRIMMED_PIXELS {
        return Err(Fault::TooLarge(format!(
            "a page's frames may have {MAX_KEPT_PIXELS} pixels, and {MAX_UNTRIMMED_PIXELS} before trimming"
        )));
    }
    Ok(())
}

fn lies_inside(frame: &Cutout, page: &Picture) -> bool {
    let ends_within =
        |rect: Rect, width, height| rect.columns().end <= width && rect.rows().end <= height;
    frame.pieces.iter().all(|piece| {
        ends_within(piece.in_page(), page.width, page.height)
            && ends_within(piece.in_sprite, frame.width, frame.height)
    })
}

fn scale_frame(
    mut frame: Cutout,
    page: &Picture,
    scale: f64,
    resize: &impl Fn(&Picture, usize, usize) -> Picture,
) -> Result<Part, Fault> {
    (frame.width, frame.height) = (frame.width.max(1), frame.height.max(1));
    let [width, height] =
        [frame.width, frame.height].map(|side| ((side as f64 * scale).round() as usize).max(1));
    if width.saturating_mul(height).max(frame.width * frame.height) > MAX_SPRITE_PIXELS {
        return Err(Fault::TooLarge(format!("a frame of {}×{} px", frame.width, frame.height)));
    }
    let scaled = resize(&frame.extract(page), width, height);

    // Every new pixel that the old part reaches into, and at least one.
    let span = |old: Range<usize>, from: usize, to: usize| {
        let start = (old.start * to / from).min(to - 1);
        (start, (old.end * to).div_ceil(from).max(start + 1) - start)
    };
    let piece = &mut frame.pieces[0];
    let (x, kept_width) = span(piece.in_sprite.columns(), frame.width, width);
    let (y, kept_height) = span(piece.in_sprite.rows(), frame.height, height);
    piece.in_sprite = Rect { x, y, width: kept_width, height: kept_height };

    let picture = Picture::from_fn(kept_width + 2, kept_height + 2, |across, down| {
        scaled[((x + across).clamp(1, width) - 1, (y + down).clamp(1, height) - 1)]
    });
    // A game may count on a frame that was upright staying so.
    let kept = Rect { x: 1, y: 1, ..piece.in_sprite };
    let sprite = Sprite { rigid: !piece.rotated, ..Sprite::new(&picture, Some(kept)) };
    Ok(Part { cutout: Cutout { width, height, ..frame }, picture, sprite })
}

//! Tries the encodings that a format offers, and keeps the smallest.

use super::ImageFormat::{self, Jpeg, Png, Webp};
use super::jpeg::Chroma;
use super::{Metadata, dial, jpeg, png, webp};
use crate::grid::Picture;
use crate::judge::{Finding, Floor, Judge};
use crate::quantise::{Found, Packer, Quantiser};

/// The pixels a side that get a palette of their own, where one will not do for all.
pub(super) const PATCH_SIDE: usize = 128;
/// The same for a page of icons, where even that holds too many.
const ICON_PATCH_SIDE: usize = 32;

/// One way of storing a picture.
pub(crate) struct Candidate {
    pub format: ImageFormat,
    pub bytes: Vec<u8>,
    /// How it was made and what the judge found. Absent where every pixel is kept.
    pub search: Option<(String, Finding)>,
}

impl Candidate {
    /// The first of the smallest.
    pub fn smallest(candidates: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        candidates.into_iter().flatten().min_by_key(|candidate| candidate.bytes.len())
    }

    /// Whether a lossless encoding has any chance against this one. Making one takes longer than
    /// the whole lossy search, and it is usually five times the size.
    pub fn may_lose_to_lossless(&self, picture: &Picture, source_len: usize) -> bool {
        let bytes = self.bytes.len();
        bytes * 2 > source_len || bytes * 2 > png::quick_size(picture)
    }
}

/// What a lossy search may produce.
pub(crate) struct Lossy<'a> {
    pub formats: &'a [ImageFormat],
    pub floor: Floor,
    pub metadata: &'a Metadata,
    /// Whether the source is stored as grey, which a JPEG then stays.
    pub grey: bool,
    /// Whether colour keys and panels stay exact.
    pub pins_flat_colours: bool,
    /// Whether a palette needs the mark too, as nothing would protect its few colours.
    pub marks_palettes: bool,
    /// The size to beat.
    pub max_bytes: usize,
}

/// The smallest encoding that keeps every pixel.
pub(crate) fn lossless(
    picture: &Picture,
    formats: &[ImageFormat],
    metadata: &Metadata,
) -> Candidate {
    let candidate = |format, bytes| Candidate { format, bytes, search: None };
    // Lossless WebP all but always beats PNG, which is therefore not tried beside it.
    let webp = formats.contains(&Webp).then(|| webp::lossless(picture, metadata)).flatten();
    webp.map_or_else(
        || candidate(Png, png::lossless(picture, metadata)),
        |bytes| candidate(Webp, bytes),
    )
}

/// The smallest encoding that passes the judge.
pub(crate) fn lossy(judge: &Judge, wanted: &Lossy) -> Option<Candidate> {
    let source = judge.source;
    let fits_webp = source.width.max(source.height) < 16384;
    let offers = |format| wanted.formats.contains(&format) && (format != Webp || fits_webp);
    let mut best = None;
    if offers(Webp) || offers(Png) {
        best = quantised(judge, wanted, if offers(Webp) { Packer::Webp } else { Packer::Png });
    }
    if judge.exact_areas().next().is_some() {
        return best;
    }
    let limit = |best: &Option<Candidate>| {
        best.as_ref().map_or(wanted.max_bytes, |best| best.bytes.len().min(wanted.max_bytes))
    };
    let is_opaque = source.is_opaque_in(source.rect());
    // Lossy WebP stores alpha exactly, and then beats a palette this small once in thousands.
    let is_settled = !is_opaque && limit(&best) < wanted.max_bytes.min(6000);
    if offers(Webp) && !is_settled {
        let found = lossy_webp(judge, wanted, limit(&best));
        best = Candidate::smallest([best, found]);
    }
    if offers(Jpeg) && is_opaque {
        for &chroma in
            if wanted.grey { &[Chroma::None][..] } else { &[Chroma::Full, Chroma::Halved] }
        {
            let found = lossy_jpeg(judge, wanted, chroma, limit(&best));
            best = Candidate::smallest([best, found]);
        }
    }
    best
}

/// A palette; where that is hard pressed, one for each patch; and where those are, rounded colour.
/// Each is stored without further loss.
fn quantised(judge: &Judge, wanted: &Lossy, packer: Packer) -> Option<Candidate> {
    let mut quantiser = Quantiser::new(judge, wanted.floor, packer, wanted.pins_flat_colours);
    let marked = wanted.metadata.marked();
    let format = if packer == Packer::Png { Png } else { Webp };
    let mut best = None;
    // Says whether the search is settled.
    let mut offer = |bytes: Option<Vec<u8>>, method: &str, finding, strained: bool| {
        let search = Some((method.to_owned(), finding));
        let is_settled = bytes.is_some() && !strained;
        best = Candidate::smallest([
            best.take(),
            bytes.map(|bytes| Candidate { format, bytes, search }),
        ]);
        is_settled
    };

    let (mut is_settled, mut may_round) = (false, false);
    if let Some(Found { reduced, finding, strained }) = quantiser.indexed() {
        let metadata = if wanted.marks_palettes { &marked } else { wanted.metadata };
        let bytes = match packer {
            Packer::Png => Some(png::indexed(&reduced, metadata)),
            Packer::Webp => checked_webp(webp::indexed(&reduced), &reduced.picture(), metadata),
        };
        let method = format!("a palette of {} colours", reduced.colours.len());
        is_settled = offer(bytes, &method, finding, strained);
    }
    let is_page = judge.sprites().nth(1).is_some();
    for side in [PATCH_SIDE].into_iter().chain(is_page.then_some(ICON_PATCH_SIDE)) {
        if !is_settled && let Some(Found { reduced, finding, strained }) = quantiser.patched(side) {
            let bytes = match packer {
                Packer::Png => Some(png::unfiltered(&reduced.picture, &marked)),
                Packer::Webp => checked_webp(webp::patched(&reduced), &reduced.picture, &marked),
            };
            // Gradients, which pack well even without loss, are smaller rounded.
            let is_smooth = |bytes: &Vec<u8>| 3 * bytes.len() > png::quick_size(judge.source);
            may_round = bytes.as_ref().is_some_and(is_smooth);
            is_settled = offer(bytes, "a palette for each patch", finding, strained);
        }
    }
    if (may_round || !is_settled)
        && let Some(Found { reduced, finding, strained }) = quantiser.rounded()
    {
        let bytes = match packer {
            Packer::Png => Some(png::rounded(&reduced, &marked)),
            Packer::Webp => checked_webp(webp::rounded(&reduced), &reduced, &marked),
        };
        offer(bytes, "rounded full colour", finding, strained);
    }
    best
}

/// The writer is our own, so libwebp has to read back what the judge saw.
fn checked_webp(bytes: Vec<u8>, judged: &Picture, metadata: &Metadata) -> Option<Vec<u8>> {
    (webp::pixels(&bytes, judged)? == *judged).then(|| webp::with_metadata(bytes, metadata))?
}

fn lossy_webp(judge: &Judge, wanted: &Lossy, max_bytes: usize) -> Option<Candidate> {
    let encode = |quality| {
        let bytes = webp::lossy(judge.source, quality)?;
        webp::pixels(&bytes, judge.source).map(|decoded| (bytes, decoded))
    };
    let setting = dial::lowest_passing(judge, wanted.floor, max_bytes, encode)?;
    let bytes = webp::with_metadata(setting.bytes, &wanted.metadata.marked())?;
    Some(Candidate {
        format: Webp,
        bytes,
        search: Some((format!("WebP at quality {}", setting.quality), setting.finding)),
    })
}

fn lossy_jpeg(
    judge: &Judge,
    wanted: &Lossy,
    chroma: Chroma,
    max_bytes: usize,
) -> Option<Candidate> {
    let encode = |quality| {
        let bytes = jpeg::encode(judge.source, quality, chroma)?;
        let decoded = jpeg::pixels(&bytes).ok()?;
        Some((bytes, decoded))
    };
    // JPEG leaves rounding and upsampling to the decoder, and decoders differ.
    let floor = Floor {
        score: wanted.floor.score + 0.3,
        window_error: wanted.floor.window_error - 0.5,
        ..wanted.floor
    };
    let setting =
        dial::lowest_passing(judge, floor, max_bytes.saturating_add(max_bytes / 20), encode)?;
    let sampling = match chroma {
        Chroma::None => "grey",
        Chroma::Full => "4:4:4",
        Chroma::Halved => "4:2:0",
    };
    let bytes = jpeg::repack(&setting.bytes, &wanted.metadata.marked()).ok()?;
    Some(Candidate {
        format: Jpeg,
        bytes,
        search: Some((format!("JPEG at quality {}, {sampling}", setting.quality), setting.finding)),
    })
}

//! What a file says about its pixels, and so has to outlive a new encoding.
//!
//! Comments, dates, thumbnails and camera data change nothing on screen, and are dropped.

use img_parts::Bytes;

/// The name under which a lossy file says that Lissom wrote it.
pub(super) const MARK: [u8; 4] = *b"lsSm";

/// The profiles that editors embed to say no more than "this is sRGB".
const SRGB_NAMES: [&str; 5] = [
    "sRGB IEC61966-2",
    "built-in sRGB",
    "sRGB built-in",
    "sRGB-elle-V2-srgbtrc",
    "sRGB-elle-V4-srgbtrc",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Metadata {
    pub icc_profile: Option<Bytes>,
    /// The Exif orientation, 2 to 8, where it is not upright.
    pub orientation: Option<u8>,
    /// PNG chunks on colour and pixel density, and those private to an engine.
    pub png_chunks: Vec<([u8; 4], Bytes)>,
    /// Whether the pixels are already the result of a search, so that another would lose more.
    pub marked: bool,
}

impl Metadata {
    pub(super) fn read_orientation(exif: Option<Bytes>) -> Option<u8> {
        let mut reader = exif::Reader::new();
        let exif = reader
            .continue_on_error(true)
            .read_raw(exif?.to_vec())
            .or_else(|error| error.distill_partial_result(drop))
            .ok()?;
        let orientation =
            exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)?;
        (2..=8).contains(&orientation).then_some(orientation as u8)
    }

    /// Exif data with the orientation as its one field.
    pub(super) fn exif(&self) -> Option<Bytes> {
        let header = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
        Some([header, &[self.orientation?, 0, 0, 0, 0, 0, 0][..]].concat().into())
    }

    /// The profile, unless it is plain sRGB.
    pub(super) fn special_profile(&self) -> Option<&Bytes> {
        self.icc_profile.as_ref().filter(|profile| {
            // Without its zeros, UTF-16 reads as ASCII.
            let text: String =
                profile.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect();
            !SRGB_NAMES.iter().any(|name| text.contains(name)) || text.contains("inear")
        })
    }

    /// Whether its profile is valid only for a file that is stored as grey.
    pub fn has_grey_profile(&self) -> bool {
        self.icc_profile.as_ref().is_some_and(|profile| profile.get(16..20) == Some(b"GRAY"))
    }

    /// Whether a browser would show the bare pixels in other colours.
    pub fn changes_colour(&self) -> bool {
        let chunk = |wanted: &[u8; 4]| {
            self.png_chunks.iter().find(|(name, _)| name == wanted).map(|(_, data)| data)
        };
        let gamma =
            chunk(b"gAMA").and_then(|data| data.first_chunk().copied()).map(u32::from_be_bytes);
        let odd_gamma =
            gamma.is_some_and(|gamma| gamma.abs_diff(45455) > 500) && chunk(b"sRGB").is_none();
        self.special_profile().is_some()
            || chunk(b"cICP").is_some()
            || (odd_gamma && self.icc_profile.is_none())
    }

    pub(super) fn marked(&self) -> Self {
        Self { marked: true, ..self.clone() }
    }
}

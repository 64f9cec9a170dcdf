//! Finds where the tags around an MP3's frames begin and end.

const ID3V2_HEADER_BYTES: usize = 10;
const ID3V1_BYTES: usize = 128;
const APE_FOOTER_BYTES: usize = 32;

/// What follows any ID3v2 tags, and the zeros that editors leave after them.
pub(super) fn after_leading_tags(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = id3v2_bytes(bytes).and_then(|size| bytes.get(size..)) {
        bytes = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
    }
    bytes
}

/// Whether `trailer` holds only tags and padding, and so no sound that could be lost.
pub(super) fn is_only_tags(mut trailer: &[u8]) -> bool {
    while let Some(size) = [id3v1_bytes, ape_bytes, lyrics_bytes].iter().find_map(|f| f(trailer)) {
        let Some(rest) = trailer.len().checked_sub(size) else { return false };
        trailer = &trailer[..rest];
    }
    after_leading_tags(trailer).iter().all(|&byte| byte == 0)
}

fn id3v2_bytes(bytes: &[u8]) -> Option<usize> {
    let [b'I', b'D', b'3', 2..=4, _, flags, size @ ..] =
        bytes.first_chunk::<ID3V2_HEADER_BYTES>()?
    else {
        return None;
    };
    let footer_bytes = if flags & 0x10 == 0 { 0 } else { ID3V2_HEADER_BYTES };
    let body_bytes = size.iter().fold(0, |size, &digit| size << 7 | usize::from(digit & 0x7f));
    Some(ID3V2_HEADER_BYTES + body_bytes + footer_bytes)
}

fn id3v1_bytes(trailer: &[u8]) -> Option<usize> {
    trailer.last_chunk::<ID3V1_BYTES>()?.starts_with(b"TAG").then_some(ID3V1_BYTES)
}

fn ape_bytes(trailer: &[u8]) -> Option<usize> {
    let footer = trailer.last_chunk::<APE_FOOTER_BYTES>()?.strip_prefix(b"APETAGEX")?;
    let size = u32::from_le_bytes(*footer[4..].first_chunk()?) as usize;
    let header_bytes = if footer[15] & 0x80 == 0 { 0 } else { APE_FOOTER_BYTES };
    Some(size.max(APE_FOOTER_BYTES).saturating_add(header_bytes))
}

fn lyrics_bytes(trailer: &[u8]) -> Option<usize> {
    const SIGNATURE: &[u8] = b"LYRICS200";
    let digits = trailer.strip_suffix(SIGNATURE)?.last_chunk::<6>()?;
    let size: usize = str::from_utf8(digits).ok()?.parse().ok()?;
    Some(size + digits.len() + SIGNATURE.len())
}

//! The little of ID3v2 that loop points need. A full reader would outweigh the MP3 decoder.

const HEADER_BYTES: usize = 10;
const UNSYNCHRONISED: u8 = 0x80;
const EXTENDED_HEADER: u8 = 0x40;

/// The names and values of the `TXXX` frames in the tag that `bytes` start with, as far as they
/// are ASCII. Players ignore a broken tag, so this takes what can be read and never fails.
pub fn user_text(bytes: &[u8]) -> Vec<(String, String)> {
    let mut tags = Vec::new();
    let Some(([b'I', b'D', b'3', version, _, flags, ..], body)) =
        bytes.split_first_chunk::<HEADER_BYTES>()
    else {
        return tags;
    };
    let mut body = body.to_vec();
    if flags & UNSYNCHRONISED != 0 && *version < 4 {
        let mut previous = 0;
        body.retain(|&byte| (std::mem::replace(&mut previous, byte), byte) != (0xff, 0));
    }
    let (name_bytes, header_bytes) = if *version == 2 { (3, 6) } else { (4, 10) };
    let digit_bits = if *version == 4 { 7 } else { 8 };
    let size = |digits: &[u8]| {
        digits.iter().fold(0, |size, &digit| size << digit_bits | usize::from(digit))
    };

    let mut rest = &body[..];
    if flags & EXTENDED_HEADER != 0 {
        // Only version 4 counts the size's own bytes.
        let skipped =
            rest.get(..4).map_or(0, size).saturating_add(if *version == 4 { 0 } else { 4 });
        rest = rest.get(skipped..).unwrap_or_default();
    }
    while let Some(header) = rest.split_off(..header_bytes).filter(|header| header[0] != 0)
        && let Some(frame) = rest.split_off(..size(&header[name_bytes..name_bytes * 2]))
    {
        // Version 4 may put the frame's length before its content.
        let content =
            if *version == 4 && header[9] & 1 != 0 { frame.get(4..) } else { Some(frame) };
        if let (true, Some([encoding, text @ ..])) = (header.starts_with(b"TXX"), content) {
            let mut parts = ascii(text, matches!(encoding, 1 | 2))
                .split('\0')
                .map(String::from)
                .collect::<Vec<_>>()
                .into_iter();
            tags.extend(parts.next().zip(parts.next()));
        }
    }
    tags
}

/// In either byte order of UTF-16, one byte of an ASCII letter is 0 and the other is the letter.
fn ascii(text: &[u8], is_utf16: bool) -> String {
    let units = text.chunks(if is_utf16 { 2 } else { 1 });
    let letters = units.map(|unit| unit.iter().fold(0, |letter, byte| letter | byte));
    letters.filter(u8::is_ascii).map(char::from).collect()
}

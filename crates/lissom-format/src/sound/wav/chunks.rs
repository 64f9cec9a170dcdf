//! Walks RIFF chunks, forgiving the slips that editors and recorders are known for.

use crate::sound::field;

const HEADER_BYTES: usize = 8;

/// Yields names and bodies, up to the first chunk that is not whole.
#[derive(Clone, Copy)]
pub struct Chunks<'a>(pub &'a [u8]);

impl<'a> Chunks<'a> {
    /// The body of the first chunk with this name.
    pub fn body_of(mut self, wanted: &[u8; 4]) -> Option<&'a [u8]> {
        self.find(|(id, _)| id == wanted).map(|(_, body)| body)
    }
}

impl<'a> Iterator for Chunks<'a> {
    type Item = ([u8; 4], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let id = field(self.0, 0).ok()?;
        let stated_bytes = u32::from_le_bytes(field(self.0, 4).ok()?);
        let after_header = &self.0[HEADER_BYTES..];
        // A program that writes to a pipe cannot go back to fill in the size.
        let runs_to_end = &id == b"data"
            && match stated_bytes {
                0 => !starts_with_chunk(after_header),
                0x7fff_f000.. => stated_bytes as usize > after_header.len(),
                _ => false,
            };
        let size = if runs_to_end { after_header.len() } else { stated_bytes as usize };
        let (body, rest) = after_header.split_at_checked(size)?;
        // A chunk of odd size is to be followed by a spare byte, which some writers leave out.
        let is_padded = size % 2 == 1 && !starts_with_chunk(rest);
        self.0 = rest.get(usize::from(is_padded)..).unwrap_or_default();
        Some((id, body))
    }
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    let Ok([id @ .., a, b, c, d]) = field::<HEADER_BYTES>(bytes, 0) else { return false };
    let fits = u32::from_le_bytes([a, b, c, d]) as usize <= bytes.len() - HEADER_BYTES;
    fits && id.iter().all(|&letter| letter.is_ascii_graphic() || letter == b' ')
}

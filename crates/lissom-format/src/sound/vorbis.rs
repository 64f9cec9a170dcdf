//! The headers of an Ogg Vorbis file.

use super::ogg::OggFile;
use super::{Flaw, check_shape, field};

/// How many packets come before the sound.
pub const HEADERS: usize = 3;
/// Starts the second header.
pub const COMMENTS_SIGNATURE: &[u8] = b"\x03vorbis";
pub(super) const SIGNATURE: &[u8] = b"\x01vorbis";
const SETUP_SIGNATURE: &[u8] = b"\x05vorbis";

/// The three headers, each with its signature.
pub struct Headers {
    /// Samples a second.
    pub sample_rate_hz: u32,
    /// From 1 to 8.
    pub channels: usize,
    /// The first, which states the shape.
    pub identity: Vec<u8>,
    /// The second.
    pub comments: Vec<u8>,
    /// The third, which holds the code books.
    pub setup: Vec<u8>,
}

impl Headers {
    /// Takes them from the start of a file.
    pub fn read(file: OggFile) -> Result<Self, Flaw> {
        let identity = file.header(0, SIGNATURE)?;
        let comments = file.header(1, COMMENTS_SIGNATURE)?;
        let setup = file.header(2, SETUP_SIGNATURE)?;
        let channels = usize::from(u8::from_le_bytes(field(&identity, 11)?));
        let sample_rate_hz = u32::from_le_bytes(field(&identity, 12)?);
        check_shape(sample_rate_hz, channels)?;
        Ok(Self { sample_rate_hz, channels, identity, comments, setup })
    }
}

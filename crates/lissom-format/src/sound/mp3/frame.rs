//! The frames of MPEG-1, 2 and 2.5 audio, layer III.

/// MPEG-2.5, MPEG-2 and MPEG-1, each in the order of a header's rate index.
const SAMPLE_RATES_HZ: [[u32; 3]; 3] =
    [[11_025, 12_000, 8_000], [22_050, 24_000, 16_000], [44_100, 48_000, 32_000]];

const MPEG1_KBPS: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

const HEADER_BYTES: usize = 4;

/// The lowest rate of MP3's that loses nothing of a sound at `source_hz`, or else its highest.
pub fn sample_rate_for(source_hz: u32) -> u32 {
    let rates = SAMPLE_RATES_HZ.into_iter().flatten();
    rates.filter(|&rate| rate >= source_hz).min().unwrap_or(48_000)
}

/// What all the frames of one stream share.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// Samples a second.
    pub sample_rate_hz: u32,
    /// One or two.
    pub channels: usize,
}

impl Shape {
    fn is_mpeg1(self) -> bool {
        self.sample_rate_hz >= 32_000
    }

    /// In each channel.
    pub fn samples_per_frame(self) -> u64 {
        if self.is_mpeg1() { 1152 } else { 576 }
    }

    /// Where a frame's header and side information end.
    pub(super) fn payload_offset(self) -> usize {
        HEADER_BYTES
            + match (self.is_mpeg1(), self.channels) {
                (true, 2) => 32,
                (true, _) | (false, 2) => 17,
                (false, _) => 9,
            }
    }
}

pub(super) struct Header {
    pub shape: Shape,
    pub frame_bytes: usize,
}

impl Header {
    /// The header that `bytes` start with. Free-format frames, which state no size, do not count.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let word = u32::from_be_bytes(*bytes.first_chunk()?);
        let bits = |shift: u32, count: u32| ((word >> shift) & ((1 << count) - 1)) as usize;
        let is_layer_3 = bits(21, 11) == 0x7ff && bits(17, 2) == 1;
        let (rates, bitrates) = match bits(19, 2) {
            0 if is_layer_3 => (SAMPLE_RATES_HZ[0], MPEG2_KBPS),
            2 if is_layer_3 => (SAMPLE_RATES_HZ[1], MPEG2_KBPS),
            3 if is_layer_3 => (SAMPLE_RATES_HZ[2], MPEG1_KBPS),
            _ => return None,
        };
        let kbps = bitrates.get(bits(12, 4).checked_sub(1)?)?;
        let channels = if bits(6, 2) == 3 { 1 } else { 2 };
        let shape = Shape { sample_rate_hz: *rates.get(bits(10, 2))?, channels };
        let unpadded =
            shape.samples_per_frame() as usize * 125 * kbps / shape.sample_rate_hz as usize;
        Some(Self { shape, frame_bytes: unpadded + bits(9, 1) })
    }
}

/// The whole frames of one shape that follow each other with no gap.
#[derive(Clone)]
pub struct Frames<'a> {
    /// What they share.
    pub shape: Shape,
    /// The bytes from the next frame on.
    pub rest: &'a [u8],
}

impl<'a> Frames<'a> {
    pub(super) fn starting(bytes: &'a [u8]) -> Option<Self> {
        // A table that repeats one header-like word would chain up just as frames do.
        let is_pattern = bytes.get(HEADER_BYTES..)?.starts_with(&bytes[..HEADER_BYTES]);
        let shape = Header::read(bytes).filter(|_| !is_pattern)?.shape;
        Some(Self { shape, rest: bytes })
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<Self::Item> {
        let header = Header::read(self.rest).filter(|header| header.shape == self.shape)?;
        self.rest.split_off(..header.frame_bytes)
    }
}

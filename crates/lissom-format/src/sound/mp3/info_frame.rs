//! The silent first frame in which encoders describe a stream: Xing with LAME's extension, or VBRI.

use super::frame::Shape;
use crate::sound::field;

/// Ends the info frame of an MP3 that Lissom encoded. Those bytes are otherwise unused, so the mark
/// costs nothing, leaves the file's ID3 tags alone and outlives a tag editor.
pub const MARK: &[u8] = b"Lissom";

/// What every decoder adds to the delay that the encoder states.
const DECODER_DELAY_SAMPLES: u64 = 529;

const VBRI_OFFSET: usize = 36;

/// The sizes of Xing's optional fields, in the order of their flags. The first counts frames.
const XING_FIELD_BYTES: [usize; 4] = [4, 4, 100, 4];

/// The encoders whose delay and padding gapless players believe.
const GAPLESS_ENCODERS: [&[u8; 4]; 3] = [b"LAME", b"Lavf", b"Lavc"];

#[derive(Default)]
pub(super) struct InfoFrame {
    /// How many frames of sound follow.
    pub frames: Option<u64>,
    /// What a gapless player drops at the start and at the end.
    pub lead_in_samples: u64,
    pub lead_out_samples: u64,
    pub marked: bool,
}

impl InfoFrame {
    /// `None` if `frame` is an ordinary one.
    pub fn read(frame: &[u8], shape: Shape) -> Option<Self> {
        let count_at = |offset| {
            let count = u32::from_be_bytes(field(frame, offset).ok()?);
            (count > 0).then_some(u64::from(count))
        };
        if field(frame, VBRI_OFFSET) == Ok(*b"VBRI") {
            return Some(Self { frames: count_at(VBRI_OFFSET + 14), ..Self::default() });
        }
        let xing = shape.payload_offset();
        let [name @ .., _, _, _, flags] = field::<8>(frame, xing).ok()?;
        if !matches!(&name, b"Xing" | b"Info") {
            return None;
        }
        let mut info = Self {
            frames: count_at(xing + 8).filter(|_| flags & 1 != 0),
            marked: frame.ends_with(MARK),
            ..Self::default()
        };
        let present = XING_FIELD_BYTES.iter().enumerate().filter(|(bit, _)| flags >> bit & 1 != 0);
        let extension = xing + 8 + present.map(|(_, bytes)| bytes).sum::<usize>();
        if let Ok([a, b, c, d, .., high, middle, low]) = field::<24>(frame, extension)
            && GAPLESS_ENCODERS.contains(&&[a, b, c, d])
        {
            let both = u64::from(u32::from_be_bytes([0, high, middle, low]));
            let (delay, padding) = (both >> 12, both & 0xfff);
            info.lead_in_samples = delay + DECODER_DELAY_SAMPLES;
            // A player that does not know where the end is cannot trim it.
            if info.frames.is_some() {
                info.lead_out_samples = padding.saturating_sub(DECODER_DELAY_SAMPLES);
            }
        }
        Some(info)
    }
}

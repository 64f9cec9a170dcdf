//! Writes an Ogg Opus file at a variable bitrate.

use lissom_format::sound::ogg::channel_order;
use lissom_format::sound::opus::COMMENTS_SIGNATURE;
use ogg::{PacketWriteEndInfo as After, PacketWriter};

use super::libopus;
use crate::Fault;
use crate::audio::OGG_SERIAL;
use crate::audio::block::Block;
use crate::audio::encoder::{Encoder, Recipe, refused};

/// 20 ms, the frame that Opus codes music best in.
const FRAME_SAMPLES: usize = 960;

/// One second: page headers then cost under 1%, and seeking stays quick.
const PAGE_SAMPLES: u64 = 50 * FRAME_SAMPLES as u64;

pub(in crate::audio) struct OpusEncoder {
    codec: libopus::Encoder,
    writer: PacketWriter<'static, Vec<u8>>,
    /// Interleaved samples that do not fill a frame yet.
    waiting: Vec<f32>,
    /// The length of a full `waiting`.
    frame_values: usize,
    /// Samples encoded so far, and where the sound ends. Both include the codec's lead-in.
    granule: u64,
    last_granule: u64,
}

impl OpusEncoder {
    pub fn new(recipe: &Recipe) -> Result<Self, Fault> {
        let (codec, head) = libopus::Encoder::new(recipe.channels, recipe.total_kbps())?;
        let comments =
            [COMMENTS_SIGNATURE, &recipe.tags.with_mark().to_comments("libopus")].concat();
        let mut writer = PacketWriter::new(Vec::new());
        for header in [head.to_packet(), comments] {
            writer.write_packet(header, OGG_SERIAL, After::EndPage, 0).map_err(refused)?;
        }
        Ok(Self {
            codec,
            writer,
            waiting: Vec::new(),
            frame_values: FRAME_SAMPLES * recipe.channels,
            granule: 0,
            last_granule: u64::from(head.lead_in_samples) + recipe.length_samples,
        })
    }

    fn encode_frame(&mut self) -> Result<(), Fault> {
        let packet = self.codec.encode(&self.waiting)?;
        self.waiting.clear();
        // A last position short of a whole frame tells players to drop the padding.
        self.granule = self.last_granule.min(self.granule + FRAME_SAMPLES as u64);
        let after = if self.granule == self.last_granule {
            After::EndStream
        } else if self.granule.is_multiple_of(PAGE_SAMPLES) {
            After::EndPage
        } else {
            After::NormalPacket
        };
        self.writer.write_packet(packet, OGG_SERIAL, after, self.granule).map_err(refused)
    }
}

impl Encoder for OpusEncoder {
    fn write(&mut self, block: Block) -> Result<(), Fault> {
        let order = channel_order(block.len());
        (0..block[0].len()).try_for_each(|sample| {
            self.waiting.extend(order.iter().map(|&plane| block[plane][sample]));
            if self.waiting.len() == self.frame_values { self.encode_frame() } else { Ok(()) }
        })
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<u8>, Fault> {
        while self.granule < self.last_granule {
            self.waiting.resize(self.frame_values, 0.0);
            self.encode_frame()?;
        }
        Ok(self.writer.into_inner())
    }
}

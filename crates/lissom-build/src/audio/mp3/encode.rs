//! Writes an MP3 file at an average bitrate, with the info frame that makes it gapless.

use std::num::NonZero;

use lissom_format::sound::mp3::MARK;
use mp3lame_encoder::{
    BuildError, Builder, DualPcm, FlushGap, Mode, Quality, VbrMode, ffi, max_required_buffer_size,
};

use crate::Fault;
use crate::audio::block::Block;
use crate::audio::encoder::{Encoder, Recipe, refused};
use crate::audio::id3_tags;

pub(in crate::audio) struct Mp3Encoder {
    lame: mp3lame_encoder::Encoder,
    id3_tag: Vec<u8>,
    /// Starts with the room that LAME leaves for the info frame.
    frames: Vec<u8>,
}

impl Mp3Encoder {
    pub fn new(recipe: &Recipe) -> Result<Self, Fault> {
        if recipe.channels > 2 {
            return Err(Fault::Unsupported(format!("{} channels in an MP3", recipe.channels)));
        }
        let lame = configure_lame(recipe).map_err(refused)?;
        Ok(Self { lame, id3_tag: id3_tags::write(&recipe.tags)?, frames: Vec::new() })
    }
}

#[allow(unsafe_code)]
fn configure_lame(recipe: &Recipe) -> Result<mp3lame_encoder::Encoder, BuildError> {
    let mut builder = Builder::new()
        .ok_or(BuildError::NoMem)?
        .with_num_channels(recipe.channels as u8)?
        .with_mode(if recipe.channels == 1 { Mode::Mono } else { Mode::JointStereo })?
        .with_sample_rate(recipe.sample_rate_hz)?
        // Left to itself, LAME lowers the sample rate along with the bitrate.
        .with_output_sample_rate(NonZero::new(recipe.sample_rate_hz))?
        .with_vbr_mode(VbrMode::Abr)?
        .with_quality(Quality::Good)?
        .with_to_write_vbr_tag(true)?;
    let kbps = nearest_allowed_kbps(recipe.total_kbps(), recipe.sample_rate_hz);
    // SAFETY: the pointer is the live builder's own, and both calls only store a number in it.
    unsafe {
        ffi::lame_set_VBR_mean_bitrate_kbps(builder.as_ptr(), kbps as i32);
        ffi::lame_set_scale(builder.as_ptr(), 1.0 / preset_scale(kbps));
    }
    builder.build()
}

fn nearest_allowed_kbps(kbps: u32, sample_rate_hz: u32) -> u32 {
    match sample_rate_hz {
        ..16_000 => kbps.clamp(8, 64),
        16_000..32_000 => kbps.clamp(8, 160),
        32_000.. => kbps.clamp(32, 320),
    }
}

/// How far LAME's preset for a bitrate turns the sound down, which would cost up to 0.45 dB.
fn preset_scale(kbps: u32) -> f32 {
    match kbps {
        ..176 => 0.95,
        176..208 => 0.97,
        208..240 => 0.98,
        240.. => 1.0,
    }
}

impl Encoder for Mp3Encoder {
    fn write(&mut self, block: Block) -> Result<(), Fault> {
        let (left, right) = (block[0], block[block.len() - 1]);
        self.frames.reserve(max_required_buffer_size(left.len()));
        self.lame.encode_to_vec(DualPcm { left, right }, &mut self.frames).map_err(refused)?;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<Vec<u8>, Fault> {
        self.frames.reserve(max_required_buffer_size(0));
        self.lame.flush_to_vec::<FlushGap>(&mut self.frames).map_err(refused)?;

        let mut info_frame = Vec::with_capacity(self.lame.lame_tag_size());
        let written = self.lame.lame_tag_encode_to_vec(&mut info_frame);
        let info_bytes = written.ok_or_else(|| refused("no room for a LAME header"))?.get();
        info_frame[info_bytes - MARK.len()..].copy_from_slice(MARK);
        Ok([&self.id3_tag, &info_frame, &self.frames[info_bytes..]].concat())
    }
}

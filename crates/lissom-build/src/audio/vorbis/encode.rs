//! Writes an Ogg Vorbis file at a variable bitrate.

use std::num::NonZero;

use lissom_format::sound::ogg::channel_order;
use vorbis_rs::{VorbisBitrateManagementStrategy as Strategy, VorbisEncoderBuilder};

use crate::Fault;
use crate::audio::KBPS_PER_CHANNEL_RANGE;
use crate::audio::OGG_SERIAL;
use crate::audio::block::Block;
use crate::audio::encoder::{Encoder, Recipe, refused};

/// FFmpeg, which many players build on, gets a sound's length wrong when it is all on one page.
const MIN_PAGES: usize = 4;

/// Twice libogg's default, which halves what page headers cost.
const MAX_PAGE_BYTES: usize = 8192;

pub(in crate::audio) struct VorbisEncoder(vorbis_rs::VorbisEncoder<Vec<u8>>);

impl VorbisEncoder {
    pub fn new(recipe: &Recipe) -> Result<Self, Fault> {
        let rate = NonZero::try_from(recipe.sample_rate_hz).map_err(refused)?;
        let channels = NonZero::try_from(recipe.channels as u8).map_err(refused)?;
        let mut builder =
            VorbisEncoderBuilder::new_with_serial(rate, channels, Vec::new(), OGG_SERIAL as i32);
        builder.comment_tags(recipe.tags.with_mark().0).map_err(refused)?;
        let page_bytes = (recipe.expected_coded_bytes() / MIN_PAGES).min(MAX_PAGE_BYTES);
        builder.minimum_page_data_size(Some(page_bytes as u16));
        strategies(recipe.total_kbps() / recipe.channels as u32, recipe.channels as u32)
            .find_map(|strategy| {
                let builder = builder.sink(Vec::new()).stream_serial(OGG_SERIAL as i32);
                builder.bitrate_management_strategy(strategy).build().ok()
            })
            .map(Self)
            .ok_or_else(|| refused(format_args!("Vorbis at {rate} Hz")))
    }
}

/// The settings to try, best first.
///
/// libvorbis turns a bitrate into a quality level by tables that span a different range at each
/// sample rate, and refuses what lies outside. Below 8 kHz and above 50 kHz it has no table at all.
fn strategies(kbps_per_channel: u32, channels: u32) -> impl Iterator<Item = Strategy> {
    let mut nearest_first: Vec<u32> = KBPS_PER_CHANNEL_RANGE.collect();
    nearest_first.sort_by_key(|kbps| kbps.abs_diff(kbps_per_channel));
    // The slope of its table for 44.1 kHz stereo.
    let target_quality = ((kbps_per_channel as f32 - 32.0) / 80.0).clamp(-0.1, 0.9);
    nearest_first
        .into_iter()
        .filter_map(move |kbps| NonZero::new(kbps * channels * 1000))
        .map(|target_bitrate| Strategy::Vbr { target_bitrate })
        .chain([Strategy::QualityVbr { target_quality }])
}

impl Encoder for VorbisEncoder {
    fn write(&mut self, block: Block) -> Result<(), Fault> {
        let planes: Vec<_> = channel_order(block.len()).iter().map(|&i| block[i]).collect();
        self.0.encode_audio_block(planes).map_err(refused)
    }

    fn finish(self: Box<Self>) -> Result<Vec<u8>, Fault> {
        self.0.finish().map_err(refused)
    }
}

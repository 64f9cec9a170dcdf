//! Arm's astcenc, one block at a time.

use std::ffi::c_void;
use std::sync::{LazyLock, Mutex};

use ctt_astcenc::bindings::{
    astcenc_config, astcenc_image, astcenc_type, astcenc_type_ASTCENC_TYPE_F32 as F32,
    astcenc_type_ASTCENC_TYPE_U8 as U8,
};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use rustc_hash::FxHashMap;

use super::Block;
use crate::grid::Rgba;

/// One encoded block.
pub(super) type Code = [u8; Block::BYTES];

/// The pixels of one block, row by row. Smaller blocks leave the end unused.
pub(super) type Texels = [Rgba; 144];

/// How widely astcenc searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effort {
    /// One partition and one candidate, which is enough for most blocks.
    Quick,
    /// Up to three partitions, and only the common block modes.
    Careful,
    /// Nearly all block modes, for the few blocks that decide a size.
    Thorough,
    /// Careful about hue more than lightness, which is how small images are scored.
    Colourful,
}

/// One kind of block, with the means to write and read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Codec {
    pub block: Block,
    /// Whether the GPU will decode as sRGB.
    pub srgb: bool,
    /// Whether colour matters only as far as alpha shows it.
    pub straight: bool,
}

/// Contexts that no thread is using. Making one takes as long as encoding thousands of blocks.
/// A context without an effort only decodes, but reads blocks from any encoder.
type Idle = FxHashMap<(Codec, Option<Effort>), Vec<Context>>;
static IDLE: LazyLock<Mutex<Idle>> = LazyLock::new(Mutex::default);

const ACCEPTED: &str = "astcenc accepts every block size and buffer made here";

impl Codec {
    /// Encodes a block, and returns with it what a GPU will show.
    pub fn encode(self, texels: &Texels, effort: Effort) -> (Code, Texels) {
        self.with_context(Some(effort), |context| {
            let (mut code, mut texels) = (Code::default(), *texels);
            self.with_image(&mut texels, U8, |image| {
                context.compress(image, Swizzle::IDENTITY, &mut code).expect(ACCEPTED);
            });
            (code, self.decode_in(context, &code))
        })
    }

    /// What a GPU shows for a block from any encoder.
    pub fn decode(self, code: &Code) -> Texels {
        self.with_context(None, |context| self.decode_in(context, code))
    }

    fn decode_in(self, context: &mut Context, code: &Code) -> Texels {
        // Asked for bytes, astcenc would truncate as the optional `decode_unorm8` mode does. GPUs
        // decode to half floats unless told otherwise, and round when they write the pixel.
        let mut floats = [[0.0f32; 4]; 144];
        self.with_image(&mut floats, F32, |image| {
            context.decompress(code, image, Swizzle::IDENTITY).expect(ACCEPTED);
        });
        let mut texels = [[0; 4]; 144];
        let values = floats[..self.block.area()].as_flattened();
        for (level, value) in texels.as_flattened_mut().iter_mut().zip(values) {
            *level = (value * 255.0 + 0.5) as u8;
        }
        texels
    }

    fn with_image<T>(
        self,
        texels: &mut [[T; 4]; 144],
        data_type: astcenc_type,
        task: impl FnOnce(&mut astcenc_image),
    ) {
        let mut slice = texels.as_mut_ptr().cast::<c_void>();
        let (dim_x, dim_y) = (self.block.size().0 as u32, self.block.size().1 as u32);
        task(&mut astcenc_image { dim_x, dim_y, dim_z: 1, data_type, data: &raw mut slice });
    }

    fn with_context<T>(self, effort: Option<Effort>, task: impl FnOnce(&mut Context) -> T) -> T {
        let idle = || IDLE.lock().expect("nothing panics while holding the list");
        let found = idle().get_mut(&(self, effort)).and_then(Vec::pop);
        let mut context = found.unwrap_or_else(|| {
            // Its settings have been checked, so only memory can be lacking.
            Context::new(&self.config(effort)).unwrap_or_else(|_| crate::memory::run_out())
        });
        let result = task(&mut context);
        idle().entry((self, effort)).or_default().push(context);
        result
    }

    fn config(self, effort: Option<Effort>) -> astcenc_config {
        let preset = match effort {
            None | Some(Effort::Quick) => Preset::Fastest,
            Some(Effort::Careful) => Preset::Fast,
            Some(Effort::Colourful) => Preset::Medium,
            Some(Effort::Thorough) => Preset::Thorough,
        };
        let mut flags = effort.map_or(Flags::DECOMPRESS_ONLY, |_| Flags::SELF_DECOMPRESS_ONLY);
        flags.set(Flags::USE_ALPHA_WEIGHT, self.straight);
        let profile = if self.srgb { Profile::LdrSrgb } else { Profile::Ldr };
        let (width, height) = self.block.size();
        let mut config =
            config_init(profile, width as u32, height as u32, 1, preset, flags).expect(ACCEPTED);

        // Roughly what each channel counts for in the judge's window error.
        (config.cw_r_weight, config.cw_g_weight, config.cw_b_weight) = (0.6, 1.3, 0.25);
        config.cw_a_weight = 1.3;
        // The presets settle for as little as 22 dB in large blocks, which ruins smooth art.
        config.tune_db_limit += if effort == Some(Effort::Careful) { 20.0 } else { 10.0 };
        config.tune_partition_count_limit = match effort {
            Some(Effort::Quick) => 1,
            Some(_) => 3,
            None => 4,
        };
        if effort == Some(Effort::Quick) {
            (config.tune_candidate_limit, config.tune_refinement_limit) = (1, 1);
        } else if effort == Some(Effort::Careful) {
            config.tune_block_mode_limit = 40;
        } else if effort == Some(Effort::Colourful) {
            (config.cw_r_weight, config.cw_b_weight) = (0.4, 1.5);
            config.tune_2plane_early_out_limit_correlation = 0.99;
        }
        config
    }
}

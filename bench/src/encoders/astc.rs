//! `cargo xtask bench astc`: Lissom's search beside astcenc's medium preset at all 14 block sizes.

use std::ffi::c_void;

use anyhow::{Result, anyhow, ensure};
use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, config_init};
use image::RgbaImage;
use lissom_build::astc::{self, Block, Options};
use lissom_build::grid::Picture;
use lissom_build::judge::{AlphaKind, Floor, Judge, MIN_SIDE};

use super::referee;
use crate::figures::Figures;
use crate::{Arguments, cost, games};

/// The bytes before the blocks in an `.astc` file.
const HEADER_BYTES: usize = 16;

/// One image's blocks, as either side made them.
type Texture = (Block, Vec<u8>);

#[derive(Default)]
struct Side {
    cpu_s: f64,
    gpu_bytes: usize,
    unencoded: usize,
}

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let options = Options::default();
    let (mut ours, mut brute) = (Side::default(), Side::default());
    let (mut images, mut pixels, mut rgba_bytes, mut violations) = (0, 0, 0, 0);
    let (contexts, cpu_s) = cost::of_work(|| Block::ALL.map(medium_context));
    let mut contexts = contexts.into_iter().collect::<Result<Vec<_>>>()?;
    brute.cpu_s += cpu_s;

    for path in games::sample(arguments, &["png", "jpg", "jpeg"], 10, 1)? {
        let source = referee::open(&path)?;
        let (width, height) = (source.width() as usize, source.height() as usize);
        if width.min(height) < MIN_SIDE {
            continue;
        }
        let picture = Picture { width, height, cells: source.as_chunks().0.to_vec() };
        let (encoded, our_s) =
            cost::of_work(|| astc::encode(&Judge::new(&picture, AlphaKind::Straight), &options));
        let our_texture = encoded.map(|made| (made.block, made.bytes[HEADER_BYTES..].to_vec()));
        let (brute_texture, brute_s) = brute_force(&mut contexts, &picture, options.quality)?;

        if let Some(texture @ (block, _)) = &our_texture {
            let shown = decode(texture, width, height)?;
            let shown = RgbaImage::from_raw(source.width(), source.height(), shown.bytes().into());
            let window = (block.size().0 as u32, block.size().1 as u32);
            let shown = shown.expect("as large as the source");
            if let Some(fault) =
                referee::violation(&source, &shown, options.quality.into(), Some(window))
            {
                eprintln!("{} at {block}: {fault}", path.display());
                violations += 1;
            }
        }
        let [our_size, brute_size] = [&our_texture, &brute_texture]
            .map(|texture| texture.as_ref().map_or("none".into(), |(block, _)| block.to_string()));
        let name = path.file_name().unwrap_or_default().display();
        println!(
            "{our_size:>5} in {our_s:6.3} s, against {brute_size:>5} in {brute_s:6.3} s: {name}, {width}×{height}"
        );

        // A failure costs Lissom the whole of RGBA, but the baseline only 4×4: one lucky image must
        // not flatter the figure. What neither can encode says nothing about either.
        if our_texture.is_some() || brute_texture.is_some() {
            ours.gpu_bytes += our_texture.as_ref().map_or(4 * width * height, |made| made.1.len());
            let at_4x4 = Block::ALL[0].gpu_bytes(width, height);
            brute.gpu_bytes += brute_texture.as_ref().map_or(at_4x4, |made| made.1.len());
            rgba_bytes += 4 * width * height;
        }
        for (side, texture, cpu_s) in
            [(&mut ours, our_texture, our_s), (&mut brute, brute_texture, brute_s)]
        {
            side.cpu_s += cpu_s;
            side.unencoded += usize::from(texture.is_none());
        }
        (images, pixels) = (images + 1, pixels + width * height);
    }
    ensure!(rgba_bytes > 0, "found no image that can be encoded");

    let mut figures = Figures::default();
    let megapixels = pixels as f64 / 1e6;
    figures.set("violations", violations.into());
    figures.set("vs_brute_cpu", brute.cpu_s / ours.cpu_s);
    figures.set("vs_brute_bytes", brute.gpu_bytes as f64 / ours.gpu_bytes as f64);
    figures.set("vs_rgba_bytes", rgba_bytes as f64 / ours.gpu_bytes as f64);
    figures.set("images", images.into());
    figures.set("megapixels", megapixels);
    for (name, side) in [("lissom", ours), ("brute", brute)] {
        figures.set(&format!("{name}_cpu_s_per_megapixel"), side.cpu_s / megapixels);
        figures.set(&format!("{name}_gpu_kb"), side.gpu_bytes as f64 / 1e3);
        figures.set(&format!("{name}_unencoded"), side.unencoded as f64);
    }
    Ok(figures)
}

/// What astcenc's own command line uses for `-cl -medium`, with colour weighted by alpha.
fn medium_context(block: Block) -> Result<Context> {
    let (width, height) = (block.size().0 as u32, block.size().1 as u32);
    let flags = Flags::SELF_DECOMPRESS_ONLY | Flags::USE_ALPHA_WEIGHT;
    Ok(Context::new(&config_init(Profile::Ldr, width, height, 1, Preset::Medium, flags)?)?)
}

/// Encodes at every size and keeps the smallest that the judge passes.
///
/// The seconds returned are for encoding alone, so the baseline has its judging free of charge.
fn brute_force(
    contexts: &mut [Context],
    picture: &Picture,
    quality: f32,
) -> Result<(Option<Texture>, f64)> {
    let (width, height) = (picture.width, picture.height);
    let mut pixels = picture.cells.clone();
    let mut slice = pixels.as_mut_ptr().cast::<c_void>();
    let mut image = astcenc_image {
        dim_x: width as u32,
        dim_y: height as u32,
        dim_z: 1,
        data_type: astcenc_type_ASTCENC_TYPE_U8,
        data: &raw mut slice,
    };
    let encode = |(block, context): (Block, &mut Context)| {
        let mut blocks = vec![0; block.gpu_bytes(width, height)];
        context.compress(&mut image, Swizzle::IDENTITY, &mut blocks)?;
        Ok((block, blocks))
    };
    let (textures, cpu_s) = cost::of_work(|| {
        Block::ALL.into_iter().zip(contexts).map(encode).collect::<Result<Vec<_>>>()
    });
    let mut textures = textures?;
    textures.sort_by_key(|(_, blocks)| blocks.len());

    let judge = Judge::new(picture, AlphaKind::Straight);
    for texture in textures {
        let floor = Floor::for_blocks(quality, texture.0.size());
        if judge.examine(&decode(&texture, width, height)?, floor).passed {
            return Ok((Some(texture), cpu_s));
        }
    }
    Ok((None, cpu_s))
}

/// Decodes with texture2ddecoder, which shares nothing with astcenc.
fn decode((block, blocks): &Texture, width: usize, height: usize) -> Result<Picture> {
    let mut words = Picture::filled(width, height, [0; 4]).map(u32::from_le_bytes);
    let (block_width, block_height) = block.size();
    texture2ddecoder::decode_astc(
        blocks,
        width,
        height,
        block_width,
        block_height,
        &mut words.cells,
    )
    .map_err(|complaint| anyhow!(complaint))?;
    Ok(words.map(u32::to_le_bytes).map(|[blue, green, red, alpha]| [red, green, blue, alpha]))
}

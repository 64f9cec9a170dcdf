//! Seeded pictures, and ways to save them.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};

/// Opaque waves of colour with a little grain: thousands of colours, as in a painting.
pub fn painting(width: u32, height: u32, seed: u64) -> RgbaImage {
    let mut rng = fastrand::Rng::with_seed(seed);
    let waves: [[f32; 4]; 3] = std::array::from_fn(|_| std::array::from_fn(|_| rng.f32()));
    RgbaImage::from_fn(width, height, |x, y| {
        let (x, y) = (x as f32, y as f32);
        let (light, grain) = (50.0 * (x / 5.0 + 3.0 * (y / 11.0).sin()).sin(), 10.0 * rng.f32());
        let [red, green, blue] = waves.map(|[level, across, down, phase]| {
            (80.0
                + 70.0 * level
                + light
                + grain
                + 18.0 * (x * across / 12.0 + y * down / 12.0 + 6.0 * phase).sin())
                as u8
        });
        Rgba([red, green, blue, 255])
    })
}

/// A painted oval with a soft edge and a margin. Its colour goes on under the transparent pixels.
pub fn sprite(width: u32, height: u32, seed: u64) -> RgbaImage {
    let mut sprite = painting(width, height, seed);
    for (x, y, pixel) in sprite.enumerate_pixels_mut() {
        let radius = (x as f32 / width as f32 - 0.5).hypot(y as f32 / height as f32 - 0.5);
        pixel[3] = ((0.42 - radius) * 5000.0) as u8;
    }
    sprite
}

/// Five colours in diagonal stripes.
pub fn pixel_art(side: u32) -> RgbaImage {
    let colours =
        [[0, 0, 0, 0], [250, 20, 20, 255], [250, 22, 20, 255], [9, 80, 200, 255], [9, 9, 9, 99]];
    RgbaImage::from_fn(side, side, |x, y| Rgba(colours[((x * x + y) / 3 % 5) as usize]))
}

pub fn normal_map(side: u32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let slope =
            [(x as f32 / 3.1).sin() * 0.7, (y as f32 / 2.3 + x as f32 / 9.0).cos() * 0.7, 1.0];
        let length = slope.iter().map(|part| part * part).sum::<f32>().sqrt();
        let [x, y, z] = slope.map(|part| (127.5 + 127.5 * part / length) as u8);
        Rgba([x, y, z, 255])
    })
}

pub fn premultiplied(image: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let Rgba([red, green, blue, alpha]) = image[(x, y)];
        let [red, green, blue] =
            [red, green, blue].map(|level| (u32::from(level) * u32::from(alpha) / 255) as u8);
        Rgba([red, green, blue, alpha])
    })
}

pub fn save(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    save(image, ImageFormat::Png)
}

pub fn jpeg(image: RgbaImage, quality: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&image).unwrap();
    bytes
}

/// A JPEG whose Exif data has an orientation and a camera's name.
pub fn turned_jpeg(image: RgbaImage, orientation: u8) -> Vec<u8> {
    let fields = [
        &b"\x0f\x01\x02\0\x04\0\0\0Cam\0"[..],
        b"\x12\x01\x03\0\x01\0\0\0",
        &[orientation, 0, 0, 0],
    ]
    .concat();
    let exif = [&b"Exif\0\0II*\0\x08\0\0\0\x02\0"[..], &fields, &[0; 4]].concat();
    [&[0xff, 0xd8, 0xff, 0xe1, 0, exif.len() as u8 + 2], &exif[..], &jpeg(image, 98)[2..]].concat()
}

/// A PNG with one more chunk after its header.
pub fn with_chunk(png: Vec<u8>, name: &[u8; 4], data: &[u8]) -> Vec<u8> {
    let mut file = img_parts::png::Png::from_bytes(png.into()).unwrap();
    file.chunks_mut().insert(1, img_parts::png::PngChunk::new(*name, data.to_vec().into()));
    file.encoder().bytes().into()
}

/// A second of a tone, as 16-bit mono WAV.
pub fn wav() -> Vec<u8> {
    let samples =
        (0..44100).flat_map(|time| (((time as f32 * 0.06).sin() * 9000.0) as i16).to_le_bytes());
    let header = b"RIFF\xac\x58\x01\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x44\xac\0\0\x88\x58\x01\0\x02\0\x10\0data\x88\x58\x01\0";
    header.iter().copied().chain(samples).collect()
}

pub fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

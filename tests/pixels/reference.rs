//! Draws one sprite at a time, one pixel at a time, straight from its source picture.

use image::RgbaImage;
use lissom::glam::{Affine2, Vec3, Vec4, Vec4Swizzles};
use lissom::{Blend, FadeKind, Pixels, Rgba, Sprite, Vec2};

use crate::SIZE;

pub const BACKGROUND: Rgba = [40, 60, 80, 255];

/// A picture of noise with every kind of alpha, which shows any slip in sampling.
pub fn noise(rng: &mut fastrand::Rng, width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |_, _| {
        image::Rgba([rng.u8(..), rng.u8(..), rng.u8(..), [0, 255, 255, rng.u8(..)][rng.usize(..4)]])
    })
}

pub fn pixels(picture: &RgbaImage) -> Pixels {
    Pixels::from_rgba(picture.dimensions().into(), picture.to_vec()).unwrap()
}

pub fn size(picture: &RgbaImage) -> Vec2 {
    Vec2::new(picture.width() as f32, picture.height() as f32)
}

fn colour(bytes: Rgba) -> Vec4 {
    let colour = Vec4::from(bytes.map(f32::from)) / 255.0;
    (colour.xyz() * colour.w).extend(colour.w)
}

fn bilinear(picture: &RgbaImage, at: Vec2) -> Vec4 {
    let (corner, share) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
    let texel = |step: Vec2| {
        let at = (corner + step).clamp(Vec2::ZERO, size(picture) - 1.0);
        colour(picture[(at.x as u32, at.y as u32)].0)
    };
    let row = |start: Vec2| texel(start).lerp(texel(start + Vec2::X), share.x);
    row(Vec2::ZERO).lerp(row(Vec2::Y), share.y)
}

pub struct Canvas {
    /// None where a sprite's edge runs so near the pixel's centre that either answer is right.
    pixels: Vec<Option<Vec3>>,
    pub time_s: f32,
}

impl Canvas {
    pub fn new() -> Self {
        Self {
            pixels: vec![Some(colour(BACKGROUND).xyz()); (SIZE[0] * SIZE[1]) as usize],
            time_s: 0.0,
        }
    }

    pub fn sprite(&mut self, picture: &RgbaImage, sprite: &Sprite, to_screen: Affine2) {
        self.warped(picture, size(picture), sprite, to_screen, |at| at);
    }

    /// Fills a box of `size` with the picture's pixel that `source` gives for each point of it.
    pub fn warped(
        &mut self,
        picture: &RgbaImage,
        size: Vec2,
        sprite: &Sprite,
        to_screen: Affine2,
        source: impl Fn(Vec2) -> Vec2,
    ) {
        let flip =
            Vec2::from([sprite.flip_x, sprite.flip_y].map(|flip| if flip { -1.0 } else { 1.0 }));
        let placed = Affine2::from_scale_angle_translation(
            sprite.scale * flip,
            sprite.rotation,
            sprite.position,
        );
        let to_sprite =
            (to_screen * placed * Affine2::from_translation(-sprite.anchor * size)).inverse();
        let (ink, opacity) = sprite.fade.map_or((0.0, 1.0), |fade| {
            let done = ((self.time_s - fade.start_s) / fade.length_s).clamp(0.0, 1.0);
            match fade.kind {
                FadeKind::In => (0.0, done),
                FadeKind::Out => (0.0, 1.0 - done),
                FadeKind::InkToColour => (1.0 - done, 1.0),
                FadeKind::ColourToInk => (done, 1.0),
            }
        });
        for (index, pixel) in (0..).zip(&mut self.pixels).filter(|_| sprite.visible) {
            let at = to_sprite.transform_point2(
                Vec2::new((index % SIZE[0]) as f32, (index / SIZE[0]) as f32) + 0.5,
            );
            let inside = at.min(size - at).min_element();
            if inside.abs() < 0.02 {
                *pixel = None;
            }
            if let (Some(under), true) = (pixel, inside > 0.0) {
                let texel = bilinear(picture, source(at));
                let light = texel.xyz().dot(Vec3::new(0.299, 0.587, 0.114));
                let wash =
                    Vec3::new(0.16, 0.17, 0.2) * texel.w + Vec3::new(0.8, 0.77, 0.69) * light;
                let over =
                    texel.xyz().lerp(wash, ink).extend(texel.w) * colour(sprite.tint) * opacity;
                let covered = if sprite.blend == Blend::Additive { 0.0 } else { over.w };
                *under = (over.xyz() + *under * (1.0 - covered)).min(Vec3::ONE);
            }
        }
    }

    /// The worst and the mean difference in any channel, out of 255.
    pub fn errors(&self, drawn: &[Rgba]) -> (f32, f32) {
        let error = |(expected, &drawn): (&Option<Vec3>, &Rgba)| {
            Some((*expected.as_ref()? - colour(drawn).xyz()).abs().max_element() * 255.0)
        };
        let errors: Vec<_> = self.pixels.iter().zip(drawn).filter_map(error).collect();
        assert!(errors.len() * 10 > drawn.len() * 9, "too few pixels can be judged");
        (
            errors.iter().copied().fold(0.0, f32::max),
            errors.iter().sum::<f32>() / errors.len() as f32,
        )
    }

    /// GPUs filter and blend in eight bits, and round corners to a 256th of a pixel.
    #[track_caller]
    pub fn assert_matches(&self, drawn: &[Rgba], context: &str) {
        let (worst, mean) = self.errors(drawn);
        assert!(worst <= 6.0 && mean < 1.0, "{context}: worst {worst}, mean {mean}");
    }
}

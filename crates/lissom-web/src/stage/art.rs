//! Images, flipbooks, fonts and loading.

use lissom::art::{HostImage, Keep, Placement, TextureId, bmfont};
use lissom::{Filter, ImageId, ImageOptions, Pixels, Rect, Vec2};
use lissom_format::manifest;
use wasm_bindgen::prelude::*;

use super::{Stage, handle, optional, points, to_number};
use crate::Result;

#[wasm_bindgen]
extern "C" {
    /// A picture that the platform has decoded. Neither of its methods may throw.
    #[wasm_bindgen(typescript_type = "{ upload(): void; close(): void }")]
    pub type Picture;

    #[wasm_bindgen(method)]
    fn upload(picture: &Picture);

    #[wasm_bindgen(method)]
    fn close(picture: &Picture);
}

/// Closes its picture when the scene has done with it.
struct Owned(Picture);

impl HostImage for Owned {
    fn upload(&self) {
        self.0.upload();
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// Pixels on their way into a scene. Passing one on uses it up.
#[wasm_bindgen]
pub struct Source(Pixels);

#[wasm_bindgen]
impl Source {
    /// From four bytes to a pixel.
    pub fn rgba(width: u32, height: u32, bytes: Vec<u8>, premultiplied: bool) -> Result<Source> {
        let wrap = if premultiplied { Pixels::from_premultiplied_rgba } else { Pixels::from_rgba };
        Ok(Self(wrap([width, height], bytes)?))
    }

    /// From an ASTC file.
    pub fn astc(file: Vec<u8>, premultiplied: bool) -> Result<Source> {
        Ok(Self(Pixels::from_astc(file, premultiplied)?))
    }

    /// From a picture of the platform's.
    pub fn picture(width: u32, height: u32, picture: Picture) -> Result<Source> {
        Ok(Self(Pixels::from_host([width, height], Owned(picture))?))
    }
}

fn filter(smooth: bool) -> Filter {
    if smooth { Filter::Smooth } else { Filter::Nearest }
}

/// The newest version of the manifest that can be read.
#[wasm_bindgen(js_name = manifestVersion)]
pub fn manifest_version() -> u32 {
    manifest::VERSION
}

/// The names of a font's pages, each followed by a NUL.
#[wasm_bindgen(js_name = fontPages)]
pub fn font_pages(source: &str) -> Result<String> {
    Ok(bmfont::page_files(source)?.iter().fold(String::new(), |names, name| names + name + "\0"))
}

#[wasm_bindgen]
impl Stage {
    /// Adds a picture.
    #[wasm_bindgen(js_name = addImage)]
    pub fn add_image(
        &mut self,
        source: Source,
        pixel_ratio: f32,
        smooth: bool,
        atlas: bool,
    ) -> Result<f64> {
        let options = ImageOptions { pixel_ratio, filter: filter(smooth), atlas };
        Ok(to_number(self.scene.art_mut().add_image(source.0, options)?))
    }

    /// Adds a rectangle of an image.
    #[wasm_bindgen(js_name = addRegion)]
    pub fn add_region(
        &mut self,
        image: f64,
        x: f32,
        y: f32,
        width: f32,
        height: f32,
    ) -> Result<f64> {
        Ok(to_number(
            self.scene.art_mut().add_region(handle(image), Rect::new([x, y], [width, height]))?,
        ))
    }

    /// Removes an image.
    #[wasm_bindgen(js_name = removeImage)]
    pub fn remove_image(&mut self, image: f64) -> Result {
        Ok(self.scene.art_mut().remove_image(handle(image))?)
    }

    /// An image's logical height or width.
    #[wasm_bindgen(js_name = imageSize)]
    pub fn image_size(&self, image: f64, height: bool) -> Result<f32> {
        Ok(self.scene.art().size(handle(image))?[usize::from(height)])
    }

    /// Gives an image a polygon that takes taps.
    #[wasm_bindgen(js_name = setImagePolygon)]
    pub fn set_image_polygon(&mut self, image: f64, polygon: &[f32]) -> Result {
        Ok(self.scene.art_mut().set_hit_polygon(handle(image), points(polygon)?)?)
    }

    /// Sets the borders that panels do not stretch.
    #[wasm_bindgen(js_name = setNineSlice)]
    pub fn set_nine_slice(
        &mut self,
        image: f64,
        left: f32,
        top: f32,
        right: f32,
        bottom: f32,
    ) -> Result {
        Ok(self.scene.art_mut().set_nine_slice(handle(image), [left, top, right, bottom])?)
    }

    /// Adds a flipbook.
    #[wasm_bindgen(js_name = addFlipbook)]
    pub fn add_flipbook(
        &mut self,
        frames: &[f64],
        frames_per_second: f32,
        looping: bool,
    ) -> Result<f64> {
        Ok(to_number(self.scene.art_mut().add_flipbook(
            &images(frames),
            frames_per_second,
            looping,
        )?))
    }

    /// Removes a flipbook.
    #[wasm_bindgen(js_name = removeFlipbook)]
    pub fn remove_flipbook(&mut self, flipbook: f64) -> Result {
        Ok(self.scene.art_mut().remove_flipbook(handle(flipbook))?)
    }

    /// Adds a BMFont.
    #[wasm_bindgen(js_name = addFont)]
    pub fn add_font(&mut self, source: &str, pages: &[f64]) -> Result<f64> {
        Ok(to_number(self.scene.art_mut().add_font(source, &images(pages))?))
    }

    /// Removes a font.
    #[wasm_bindgen(js_name = removeFont)]
    pub fn remove_font(&mut self, font: f64) -> Result {
        Ok(self.scene.art_mut().remove_font(handle(font))?)
    }

    /// Sets the most GPU memory that textures may take.
    #[wasm_bindgen(js_name = setBudget)]
    pub fn set_budget(&mut self, bytes: f64) {
        self.scene.art_mut().set_budget(bytes as u64);
    }

    /// Sets the seconds between clean-ups of idle textures.
    #[wasm_bindgen(js_name = setCleanupInterval)]
    pub fn set_cleanup_interval(&mut self, seconds: f32) {
        self.scene.art_mut().set_cleanup_interval(seconds);
    }

    /// Makes known a texture that can be loaded.
    #[wasm_bindgen(js_name = declareTexture)]
    pub fn declare_texture(
        &mut self,
        width: u32,
        height: u32,
        has_astc: bool,
        smooth: bool,
    ) -> u32 {
        self.scene.art_mut().declare_texture([width, height], has_astc, filter(smooth)).0
    }

    /// Adds an image in such a texture. A piece is nine numbers: `at`, `from` and `rotated`.
    #[wasm_bindgen(js_name = declareImage)]
    pub fn declare_image(
        &mut self,
        texture: u32,
        width: f32,
        height: f32,
        whole: bool,
        pieces: &[f32],
        outline: &[f32],
    ) -> Result<f64> {
        let piece = |&[x, y, width, height, from @ .., rotated]: &[f32; 9]| manifest::Piece {
            at: [x, y, width, height],
            from: from.map(|pixels| pixels as u32),
            rotated: rotated != 0.0,
        };
        let pieces: Vec<_> = pieces.as_chunks().0.iter().map(piece).collect();
        Ok(to_number(self.scene.art_mut().declare_image(Placement {
            texture: TextureId(texture),
            size: Vec2::new(width, height),
            pieces: (!whole).then_some(&pieces),
            outline: points(outline)?,
        })?))
    }

    /// Has an image loaded, and held by a view unless that is zero.
    pub fn load(&mut self, image: f64, view: f64, once: bool) -> Result {
        let (art, keep) = (self.scene.art_mut(), if once { Keep::Once } else { Keep::Cached });
        Ok(match optional(view) {
            Some(view) => art.hold(view, handle(image), keep),
            None => art.preload(handle(image)),
        }?)
    }

    /// The next request as four times its texture plus its variant's number, or zero for none.
    #[wasm_bindgen(js_name = takeRequest)]
    pub fn take_request(&mut self) -> u32 {
        let request = self.scene.art_mut().take_request();
        request.map_or(0, |request| request.texture.0 * 4 + request.variant as u32)
    }

    /// Answers a request.
    pub fn supply(&mut self, texture: u32, source: Source) -> Result {
        Ok(self.scene.art_mut().supply(TextureId(texture), source.0)?)
    }

    /// Gives up on a request, and returns whether another variant has been requested.
    pub fn fail(&mut self, texture: u32) -> Result<bool> {
        Ok(self.scene.art_mut().fail(TextureId(texture))?)
    }

    /// Starts a view.
    #[wasm_bindgen(js_name = openView)]
    pub fn open_view(&mut self) -> f64 {
        to_number(self.scene.art_mut().open_view())
    }

    /// Lets go of all that a view holds.
    #[wasm_bindgen(js_name = closeView)]
    pub fn close_view(&mut self, view: f64) -> Result {
        Ok(self.scene.art_mut().close_view(handle(view))?)
    }
}

fn images(numbers: &[f64]) -> Vec<ImageId> {
    numbers.iter().copied().map(handle).collect()
}

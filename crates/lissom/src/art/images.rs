//! Images: logical rectangles, and the parts of textures that hold them.

use std::ops::Range;

use glam::Vec2;
use lissom_format::manifest;

use super::atlas::{self, Page};
use super::quads::Piece;
use super::textures::{Source, Texture};
use super::{Art, Filter, ImageId, Pixels, Strokes, TextureId, to_vec2};
use crate::draw::Corner;
use crate::error::{finite, require};
use crate::{Error, Rect};

/// How to add a picture that arrives at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageOptions {
    /// The picture's pixels to a logical unit: 2 for art drawn at twice its size.
    pub pixel_ratio: f32,
    /// How it is read between its pixels.
    pub filter: Filter,
    /// Whether it may share an atlas page. Large pictures never do.
    pub atlas: bool,
}

impl Default for ImageOptions {
    fn default() -> Self {
        Self { pixel_ratio: 1.0, filter: Filter::Smooth, atlas: true }
    }
}

/// Where an image lies in a [declared](Art::declare_texture) texture.
#[derive(Clone, Copy, Debug)]
pub struct Placement<'a> {
    /// The texture.
    pub texture: TextureId,
    /// The image's logical width and height.
    pub size: Vec2,
    /// Its parts, unless it fills the texture.
    pub pieces: Option<&'a [manifest::Piece]>,
    /// A convex polygon outside which nothing is drawn, or none.
    pub outline: &'a [Vec2],
}

/// What must be given back when an image is removed.
#[derive(Clone, Copy)]
enum Owns {
    Nothing,
    Texture,
    /// Its lease in an atlas page.
    Plot(u32),
}

pub(crate) struct Image {
    pub texture: TextureId,
    pub quads: Range<u32>,
    pub size: Vec2,
    pub pieces: Vec<Piece>,
    /// The polygon that takes taps. If it is empty, the whole rectangle does.
    pub hit: Vec<Vec2>,
    /// Left, top, right and bottom.
    pub borders: [f32; 4],
    /// If it is a figure: its strokes, and the area that they cover.
    pub figure: Option<Box<(Strokes, Rect)>>,
    owns: Owns,
    /// Images that were cut from this one, and go with it.
    regions: Vec<ImageId>,
}

impl Image {
    /// All that it may draw on.
    pub fn area(&self) -> Rect {
        self.figure.as_ref().map_or(Rect::new(Vec2::ZERO, self.size), |figure| figure.1)
    }
}

impl Art {
    /// Adds a picture. Small ones and long thin ones are packed into shared pages.
    pub fn add_image(&mut self, pixels: Pixels, options: ImageOptions) -> Result<ImageId, Error> {
        let ImageOptions { pixel_ratio, filter, atlas } = options;
        let size_px = pixels.size();
        let whole = Rect::new(Vec2::ZERO, to_vec2(size_px));
        let size = whole.max / pixel_ratio;
        require(size.is_finite() && size.x > 0.0, "The pixel ratio must be above zero.")?;
        self.device.check(&pixels)?;
        self.textures.decoded_bytes += pixels.bytes();
        let packed = if atlas && atlas::suits(&pixels) { self.pack(&pixels, filter) } else { None };
        let (texture, mut pieces, owns) = packed.unwrap_or_else(|| {
            let texture = self.textures.add(Texture::kept(pixels, filter));
            (texture, vec![Piece::new(whole, whole, false, size_px)], Owns::Texture)
        });
        for piece in &mut pieces {
            piece.at = Rect { min: piece.at.min / pixel_ratio, max: piece.at.max / pixel_ratio };
            piece.to_uv.matrix2 *= pixel_ratio;
        }
        let added = self.insert(texture, size, pieces, &[]);
        match added {
            Ok(image) => self.images[image].owns = owns,
            Err(_) => self.give_back(texture, owns),
        }
        added
    }

    fn pack(&mut self, pixels: &Pixels, filter: Filter) -> Option<(TextureId, Vec<Piece>, Owns)> {
        let mut side_px = atlas::FIRST_PAGE_PX;
        for &id in &self.pages {
            let texture = &mut self.textures.all[id.index()];
            if let (Source::Page(page), true) = (&mut texture.source, texture.filter == filter) {
                if let Some((pieces, lease)) = page.admit(pixels) {
                    return Some((id, pieces, Owns::Plot(lease)));
                }
                side_px = atlas::PAGE_PX;
            }
        }
        let side_px = side_px.min(self.device.max_texture_px);
        let mut page = Page::new(side_px);
        let (pieces, lease) = page.admit(pixels)?;
        let id = self.textures.add(Texture::page(page, side_px, filter));
        self.pages.push(id);
        Some((id, pieces, Owns::Plot(lease)))
    }

    /// Adds an image that lies in a texture which the host loads.
    pub fn declare_image(&mut self, placement: Placement) -> Result<ImageId, Error> {
        let Placement { texture, size, pieces, outline } = placement;
        let Some(Texture { source: Source::Download(_), size_px, .. }) =
            self.textures.all.get(texture.index())
        else {
            return Err(Error::Invalid("The image's texture has not been declared."));
        };
        let whole = [manifest::Piece {
            at: [0.0, 0.0, size.x, size.y],
            from: [0, 0, size_px[0], size_px[1]],
            rotated: false,
        }];
        let mut placed = Vec::new();
        for &manifest::Piece { at, from, rotated } in pieces.unwrap_or(&whole) {
            let from_px = Rect::new(to_vec2([from[0], from[1]]), to_vec2([from[2], from[3]]));
            let piece =
                Piece::new(Rect::new([at[0], at[1]], [at[2], at[3]]), from_px, rotated, *size_px);
            let inside = Rect::new(Vec2::ZERO, to_vec2(*size_px)).contains(from_px);
            require(
                inside && piece.to_uv.is_finite(),
                "A piece of the image is empty or outside its texture.",
            )?;
            placed.push(piece);
        }
        finite("image's size", &size.to_array())?;
        crate::polygon::check(outline)?;
        self.insert(texture, size, placed, outline)
    }

    /// Adds a rectangle of an image, such as a frame of a sheet. It lives as long as that image.
    pub fn add_region(&mut self, image: ImageId, region: Rect) -> Result<ImageId, Error> {
        let whole = self.image(image)?;
        let inside = Rect::new(Vec2::ZERO, whole.size).contains(region) && region.overlaps(region);
        require(inside, "The region must lie inside its image.")?;
        let pieces = whole.pieces.iter().filter_map(|piece| piece.within(region)).collect();
        let added = self.insert(whole.texture, region.size(), pieces, &[])?;
        let mut regions = std::mem::take(&mut self.images[image].regions);
        // Those that have been removed are forgotten whenever the list has doubled.
        if regions.len() == regions.capacity() {
            regions.retain(|&region| self.images.contains_key(region));
            regions.reserve(regions.len());
        }
        regions.push(added);
        self.images[image].regions = regions;
        Ok(added)
    }

    pub(super) fn insert(
        &mut self,
        texture: TextureId,
        size: Vec2,
        pieces: Vec<Piece>,
        outline: &[Vec2],
    ) -> Result<ImageId, Error> {
        let whole = Rect::new(Vec2::ZERO, size).corners();
        let outline = if outline.is_empty() { &whole } else { outline };
        let corners: Vec<_> =
            outline.iter().map(|&position| Corner { position, uv: position }).collect();
        self.quads.add_polygon(&corners, &pieces);
        let quads = self.quads.store()?;
        let (hit, borders, owns, regions) = (Vec::new(), [0.0; 4], Owns::Nothing, Vec::new());
        let figure = None;
        let image = Image { texture, quads, size, pieces, hit, borders, figure, owns, regions };
        Ok(self.images.insert(image))
    }

    /// Removes an image and its regions, and frees their room. Their sprites draw the placeholder.
    pub fn remove_image(&mut self, image: ImageId) -> Result<(), Error> {
        self.image(image)?;
        let mut doomed = vec![image];
        while let Some(next) = doomed.pop() {
            if let Some(image) = self.images.remove(next) {
                doomed.extend_from_slice(&image.regions);
                self.quads.release(image.quads);
                self.give_back(image.texture, image.owns);
            }
        }
        self.textures.repaint = true;
        Ok(())
    }

    fn give_back(&mut self, texture: TextureId, owns: Owns) {
        let Texture { source, bytes, .. } = &mut self.textures.all[texture.index()];
        let (freed_bytes, is_unused) = match (owns, source) {
            (Owns::Plot(lease), Source::Page(page)) => (page.evict(lease), page.is_empty()),
            (Owns::Texture, _) => (*bytes, true),
            _ => return,
        };
        self.textures.decoded_bytes -= freed_bytes;
        if is_unused {
            self.textures.remove(texture);
            self.pages.retain(|&page| page != texture);
        }
    }

    /// An image's logical width and height.
    pub fn size(&self, image: ImageId) -> Result<Vec2, Error> {
        Ok(self.image(image)?.size)
    }

    /// Sets the polygon that takes taps, in the image's units. An empty one means all of it.
    pub fn set_hit_polygon(&mut self, image: ImageId, polygon: &[Vec2]) -> Result<(), Error> {
        crate::polygon::check(polygon)?;
        self.image_mut(image)?.hit = polygon.to_vec();
        Ok(())
    }

    /// Sets the left, top, right and bottom borders that later panels do not stretch.
    pub fn set_nine_slice(&mut self, image: ImageId, borders: [f32; 4]) -> Result<(), Error> {
        let image = self.image_mut(image)?;
        let [left, top, right, bottom] = borders;
        let fit = left + right <= image.size.x && top + bottom <= image.size.y;
        let positive = borders.iter().all(|&border| border >= 0.0);
        require(fit && positive, "Nine-slice borders must be zero or more, and fit in the image.")?;
        image.borders = borders;
        Ok(())
    }

    pub(crate) fn image(&self, image: ImageId) -> Result<&Image, Error> {
        self.images.get(image).ok_or(Error::Stale("image"))
    }

    fn image_mut(&mut self, image: ImageId) -> Result<&mut Image, Error> {
        self.images.get_mut(image).ok_or(Error::Stale("image"))
    }
}

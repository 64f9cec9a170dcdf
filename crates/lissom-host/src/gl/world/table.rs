//! An array that vertex shaders read, in a texture on a unit of its own.

use std::ops::Range;

use bytemuck::Pod;
use lissom::Filter;

use crate::Error;
use crate::gl::glow::{
    self, Context, HasContext, PixelUnpackData, RGBA_INTEGER, TEXTURE_2D, UNSIGNED_INT,
};
use crate::gl::textures::{create, define};

const TEXEL_BYTES: usize = 16;

pub(super) struct Table {
    pub unit: u32,
    texture: glow::Texture,
    items_in_a_row: usize,
    rows: usize,
}

impl Table {
    /// This and [`Self::upload`] leave its unit active.
    pub fn new(gl: &Context, unit: u32, items_in_a_row: usize) -> Result<Self, Error> {
        // SAFETY: the context is current, as `Renderer::new` requires.
        unsafe { gl.active_texture(glow::TEXTURE0 + unit) };
        Ok(Self { unit, texture: create(gl, Filter::Nearest, 1)?, items_in_a_row, rows: 0 })
    }

    /// Sends the whole rows that changes touch.
    pub fn upload<T: Pod>(&mut self, gl: &Context, items: &[T], changes: &[Range<usize>]) {
        let (row, width_px) =
            (self.items_in_a_row, self.items_in_a_row * size_of::<T>() / TEXEL_BYTES);
        for change in changes {
            // SAFETY: the context is current.
            unsafe { gl.active_texture(glow::TEXTURE0 + self.unit) };
            if std::mem::replace(&mut self.rows, items.len() / row) != self.rows {
                let format = [glow::RGBA32UI, RGBA_INTEGER, UNSIGNED_INT];
                define(gl, [width_px as u32, self.rows as u32], format, None);
            }
            let rows = change.start / row..change.end.div_ceil(row);
            let bytes = bytemuck::cast_slice(&items[rows.start * row..rows.end * row]);
            let [y, width, height] = [rows.start, width_px, rows.len()].map(|number| number as i32);
            let data = PixelUnpackData::Slice(Some(bytes));
            // SAFETY: the context is current, and `data` fills the rectangle.
            unsafe {
                gl.tex_sub_image_2d(
                    TEXTURE_2D,
                    0,
                    0,
                    y,
                    width,
                    height,
                    RGBA_INTEGER,
                    UNSIGNED_INT,
                    data,
                )
            };
        }
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe { gl.delete_texture(self.texture) };
    }
}

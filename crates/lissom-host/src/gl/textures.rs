//! Carries out texture commands, and keeps the table of quads in a texture.

use std::ops::Range;

use lissom::art::{PixelData, TextureId};
use lissom::draw::{MAX_UNITS, Patch, Quad, TextureCommand};
use lissom::{Filter, Pixels};
use lissom_format::astc::GL_ASTC_4X4;

use super::targets::Framebuffer;
use crate::Error;
use crate::gl::glow::{self, Context, HasContext, PixelUnpackData, TEXTURE_2D};

/// A texel for each corner. With 2048 rows, the least that a GPU allows, every quad has a place.
pub(super) const TABLE_WIDTH_PX: usize = 1024;
const QUADS_IN_A_ROW: usize = TABLE_WIDTH_PX / 4;

const RGBA8: [u32; 3] = [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE];

/// A texture, and its framebuffer if it is a render target.
#[derive(Default)]
struct Entry {
    texture: Option<glow::Texture>,
    framebuffer: Option<Framebuffer>,
}

impl Entry {
    fn destroy(self, gl: &Context) {
        self.framebuffer.into_iter().for_each(|framebuffer| framebuffer.destroy(gl));
        // SAFETY: the context is current.
        self.texture.into_iter().for_each(|texture| unsafe { gl.delete_texture(texture) });
    }
}

/// Outside these methods, the active unit is the table's. Uploads borrow it.
pub(super) struct Textures {
    by_id: Vec<Entry>,
    bound: [Option<glow::Texture>; MAX_UNITS],
    table: glow::Texture,
    table_unit: u32,
    table_quads: usize,
    /// Pictures are copied into atlas pages through this.
    reader: glow::Framebuffer,
}

impl Textures {
    pub fn new(gl: &Context, table_unit: u32) -> Result<Self, Error> {
        // SAFETY: the context is current, as `Renderer::new` requires.
        let reader = unsafe {
            gl.active_texture(glow::TEXTURE0 + table_unit);
            gl.create_framebuffer().map_err(Error::Gpu)?
        };
        let table = create(gl, Filter::Nearest, 1)?;
        Ok(Self {
            by_id: Vec::new(),
            bound: [None; MAX_UNITS],
            table,
            table_unit,
            table_quads: 0,
            reader,
        })
    }

    pub fn run(&mut self, gl: &Context, commands: &[TextureCommand]) -> Result<(), Error> {
        for command in commands {
            match command {
                TextureCommand::Create { texture, size_px, filter, pixels } => {
                    let made = upload(gl, *size_px, *filter, pixels.as_ref())?;
                    self.replace(gl, *texture, Entry { texture: Some(made), framebuffer: None });
                }
                &TextureCommand::CreateTarget { texture, size_px, format } => {
                    let colour = upload(gl, size_px, Filter::Smooth, None)?;
                    let framebuffer = Some(Framebuffer::new(gl, colour, size_px, format)?);
                    self.replace(gl, texture, Entry { texture: Some(colour), framebuffer });
                }
                TextureCommand::Paste { texture, pixels, patches } => {
                    self.paste(gl, *texture, pixels, patches)?
                }
                TextureCommand::Delete(texture) => self.replace(gl, *texture, Entry::default()),
            }
        }
        if !commands.is_empty() {
            // SAFETY: the context is current.
            unsafe { gl.bind_texture(TEXTURE_2D, Some(self.table)) };
        }
        Ok(())
    }

    fn get(&self, id: TextureId) -> Option<glow::Texture> {
        self.by_id.get(id.index())?.texture
    }

    fn replace(&mut self, gl: &Context, id: TextureId, entry: Entry) {
        while self.by_id.len() <= id.index() {
            self.by_id.push(Entry::default());
        }
        let old = std::mem::replace(&mut self.by_id[id.index()], entry);
        // Deleting unbinds it, and the driver may give its name to the next texture.
        self.bound
            .iter_mut()
            .filter(|bound| **bound == old.texture)
            .for_each(|bound| *bound = None);
        old.destroy(gl);
    }

    /// A render target's framebuffer. WebGL draws into none that a unit could read, so it is unbound.
    pub fn framebuffer(&mut self, gl: &Context, target: TextureId) -> Option<&Framebuffer> {
        let texture = self.get(target)?;
        while let Some(unit) = self.bound.iter().position(|&bound| bound == Some(texture)) {
            self.bound[unit] = None;
            // SAFETY: the context is current.
            unsafe {
                gl.active_texture(glow::TEXTURE0 + unit as u32);
                gl.bind_texture(TEXTURE_2D, None);
                gl.active_texture(glow::TEXTURE0 + self.table_unit);
            }
        }
        self.by_id[target.index()].framebuffer.as_ref()
    }

    /// The copying is done on the GPU, because a browser's pictures are slow to read back.
    fn paste(
        &self,
        gl: &Context,
        page: TextureId,
        pixels: &Pixels,
        patches: &[Patch],
    ) -> Result<(), Error> {
        let source = upload(gl, pixels.size(), Filter::Nearest, Some(pixels))?;
        // SAFETY: the context is current, and the driver checks the rectangles.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.reader));
            let attach = |texture| {
                gl.framebuffer_texture_2d(
                    glow::READ_FRAMEBUFFER,
                    glow::COLOR_ATTACHMENT0,
                    TEXTURE_2D,
                    texture,
                    0,
                );
            };
            attach(Some(source));
            gl.bind_texture(TEXTURE_2D, self.get(page));
            for patch in patches {
                let [[x, y], [to_x, to_y], [width, height]] =
                    [patch.from, patch.to, patch.size].map(signed);
                gl.copy_tex_sub_image_2d(TEXTURE_2D, 0, to_x, to_y, x, y, width, height);
            }
            attach(None);
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, None);
            gl.delete_texture(source);
        }
        Ok(())
    }

    pub fn upload_quads(&mut self, gl: &Context, quads: &[Quad], changes: &[Range<usize>]) {
        if std::mem::replace(&mut self.table_quads, quads.len()) != quads.len() {
            let size_px = [TABLE_WIDTH_PX as u32, (quads.len() / QUADS_IN_A_ROW) as u32];
            define(gl, size_px, [glow::RGBA32F, glow::RGBA, glow::FLOAT], None);
        }
        for change in changes {
            let mut start = change.start;
            while start < change.end {
                let (row, column) = (start / QUADS_IN_A_ROW, start % QUADS_IN_A_ROW);
                let across = (change.end - start).min(QUADS_IN_A_ROW - column);
                let rows = if across == QUADS_IN_A_ROW { (change.end - start) / across } else { 1 };
                let count = across * rows;
                let data =
                    PixelUnpackData::Slice(Some(bytemuck::cast_slice(&quads[start..][..count])));
                let (x, y, width) = (4 * column as i32, row as i32, 4 * across as i32);
                // SAFETY: the context is current, and `data` fills the rectangle.
                unsafe {
                    gl.tex_sub_image_2d(
                        TEXTURE_2D,
                        0,
                        x,
                        y,
                        width,
                        rows as i32,
                        glow::RGBA,
                        glow::FLOAT,
                        data,
                    )
                };
                start += count;
            }
        }
    }

    pub fn bind(&mut self, gl: &Context, textures: &[TextureId]) {
        let mut switched = false;
        for (unit, &id) in textures.iter().enumerate() {
            let texture = self.get(id);
            if std::mem::replace(&mut self.bound[unit], texture) != texture {
                switched = true;
                // SAFETY: the context is current.
                unsafe {
                    gl.active_texture(glow::TEXTURE0 + unit as u32);
                    gl.bind_texture(TEXTURE_2D, texture);
                }
            }
        }
        if switched {
            // SAFETY: the context is current.
            unsafe { gl.active_texture(glow::TEXTURE0 + self.table_unit) };
        }
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.delete_framebuffer(self.reader);
            gl.delete_texture(self.table);
        }
        self.by_id.into_iter().for_each(|entry| entry.destroy(gl));
    }
}

fn signed(pair: [u32; 2]) -> [i32; 2] {
    pair.map(|number| number as i32)
}

/// Makes a texture with no storage yet, and leaves it bound.
pub(super) fn create(gl: &Context, filter: Filter, levels: usize) -> Result<glow::Texture, Error> {
    let (magnify, between_levels) = match filter {
        Filter::Smooth => (glow::LINEAR, glow::LINEAR_MIPMAP_LINEAR),
        Filter::Nearest => (glow::NEAREST, glow::NEAREST_MIPMAP_NEAREST),
    };
    let settings = [
        (glow::TEXTURE_MAG_FILTER, magnify),
        (glow::TEXTURE_MIN_FILTER, if levels > 1 { between_levels } else { magnify }),
        (glow::TEXTURE_MAX_LEVEL, levels as u32 - 1),
        (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
    ];
    // SAFETY: the context is current.
    unsafe {
        let texture = gl.create_texture().map_err(Error::Gpu)?;
        gl.bind_texture(TEXTURE_2D, Some(texture));
        for (setting, value) in settings {
            gl.tex_parameter_i32(TEXTURE_2D, setting, value as i32);
        }
        Ok(texture)
    }
}

/// Gives the bound texture its storage. `bytes`, if there are any, are four to a pixel.
pub(super) fn define(gl: &Context, size_px: [u32; 2], format: [u32; 3], bytes: Option<&[u8]>) {
    let [stored, channels, kind] = format;
    let ([width, height], data) = (signed(size_px), PixelUnpackData::Slice(bytes));
    // SAFETY: the context is current, and `Pixels` checks that its bytes fill its size.
    unsafe {
        gl.tex_image_2d(TEXTURE_2D, 0, stored as i32, width, height, 0, channels, kind, data)
    };
}

fn upload(
    gl: &Context,
    size_px: [u32; 2],
    filter: Filter,
    pixels: Option<&Pixels>,
) -> Result<glow::Texture, Error> {
    let data = pixels.map(Pixels::data);
    let levels =
        if let Some(PixelData::Astc { layout, .. }) = data { layout.levels.len() } else { 1 };
    let texture = create(gl, filter, levels)?;
    let define = |bytes| define(gl, pixels.map_or(size_px, Pixels::size), RGBA8, bytes);
    match data {
        None => define(None),
        Some(PixelData::Rgba(bytes)) => define(Some(bytes)),
        Some(PixelData::Host(image)) => image.upload(),
        Some(PixelData::Astc { file, layout, .. }) => {
            // Never the sRGB format: like the other textures, these are blended as they are stored.
            let format = GL_ASTC_4X4 as i32 + layout.block as i32;
            for (level, range) in layout.levels.iter().enumerate() {
                let ([width, height], blocks) =
                    (signed(layout.level_size(level)), &file[range.clone()]);
                let (level, length) = (level as i32, blocks.len() as i32);
                // SAFETY: the context is current, and the length given is that of `blocks`.
                unsafe {
                    gl.compressed_tex_image_2d(
                        TEXTURE_2D, level, format, width, height, 0, length, blocks,
                    )
                };
            }
        }
    }
    Ok(texture)
}

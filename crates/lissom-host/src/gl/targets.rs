//! The framebuffers of render targets. Their colour is a texture like any other.

use lissom::Filter;
use lissom::art::TargetFormat;

use super::textures::{create, define};
use crate::Error;
use crate::gl::glow::{self, Context, FRAMEBUFFER, HasContext, TEXTURE_2D};

pub(super) struct Framebuffer {
    pub name: glow::Framebuffer,
    pub depth: Option<glow::Texture>,
}

impl Framebuffer {
    /// Leaves the screen bound.
    pub fn new(
        gl: &Context,
        colour: glow::Texture,
        size_px: [u32; 2],
        format: TargetFormat,
    ) -> Result<Self, Error> {
        let mut depth = None;
        if format == TargetFormat::ColourAndDepth {
            depth = Some(create(gl, Filter::Nearest, 1)?);
            let format = [glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT];
            define(gl, size_px, format, None);
        }
        // SAFETY: the context is current, as `Renderer::new` requires.
        unsafe {
            let name = gl.create_framebuffer().map_err(Error::Gpu)?;
            gl.bind_framebuffer(FRAMEBUFFER, Some(name));
            let attach = |point, texture| {
                gl.framebuffer_texture_2d(FRAMEBUFFER, point, TEXTURE_2D, texture, 0)
            };
            attach(glow::COLOR_ATTACHMENT0, Some(colour));
            attach(glow::DEPTH_ATTACHMENT, depth);
            gl.bind_framebuffer(FRAMEBUFFER, None);
            Ok(Self { name, depth })
        }
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.delete_framebuffer(self.name);
            self.depth.into_iter().for_each(|depth| gl.delete_texture(depth));
        }
    }
}

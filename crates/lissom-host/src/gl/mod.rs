//! Replays draw lists on OpenGL ES 3, OpenGL 3.3 or WebGL 2.

#![expect(unsafe_code, reason = "every GL call is unsafe")]
#![cfg_attr(all(feature = "webgl", target_arch = "wasm32"), allow(unused_imports))]

#[cfg(all(feature = "webgl", target_arch = "wasm32"))]
#[path = "webgl.rs"]
pub mod glow;
mod program;
mod streams;
mod targets;
mod textures;
#[cfg(feature = "3d")]
mod world;

#[cfg(not(all(feature = "webgl", target_arch = "wasm32")))]
pub use ::glow;
use glow::{Context, HasContext};
use lissom::Device;
use lissom::art::TextureId;
use lissom::draw::{Batch, DrawList, MAX_UNITS, Pass, Work, word};
use program::Program;
#[cfg(feature = "3d")]
pub use world::BindScreen;

use crate::Error;

/// The depth that the default framebuffer needs, in bits.
pub const DEPTH_BITS: u8 = if cfg!(feature = "3d") { 24 } else { 0 };

const ASTC_EXTENSIONS: [&str; 2] =
    ["WEBGL_compressed_texture_astc", "GL_KHR_texture_compression_astc_ldr"];

/// Draws one scene's lists into a context's default framebuffer. It makes no decisions.
///
/// When the context is lost, drop the renderer, make one for the new context, and call
/// [`Scene::context_lost`](lissom::Scene::context_lost).
pub struct Renderer {
    gl: Context,
    device: Device,
    /// The full and the plain one for each logarithm of the textures that they read. Programs are
    /// compiled when first needed.
    sprites: [Option<Program>; 2 * (MAX_UNITS.ilog2() as usize + 1)],
    blur: Option<Program>,
    in_use: Option<glow::Program>,
    framebuffer: Option<glow::Framebuffer>,
    streams: streams::Streams,
    textures: textures::Textures,
    size_px: [u32; 2],
    clear_colour: lissom::Rgba,
    #[cfg(feature = "3d")]
    world: Option<world::WorldState>,
    /// Binds what stands in for the default framebuffer.
    #[cfg(feature = "3d")]
    screen: Option<BindScreen>,
}

impl Renderer {
    /// Sets a context up for drawing.
    ///
    /// # Safety
    ///
    /// The context must be current whenever the renderer is used. Nothing else may change its
    /// state, which the renderer sets once and then remembers.
    pub unsafe fn new(gl: Context) -> Result<Self, Error> {
        // SAFETY: the caller's promise.
        let device = unsafe {
            gl.enable(glow::BLEND);
            gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
            gl.clear_color(0.0, 0.0, 0.0, 0.0);
            let limit = |name| gl.get_parameter_i32(name) as u32;
            Device {
                texture_units: limit(glow::MAX_TEXTURE_IMAGE_UNITS).clamp(1, MAX_UNITS as u32),
                max_texture_px: limit(glow::MAX_TEXTURE_SIZE),
                astc: ASTC_EXTENSIONS.iter().any(|name| has_extension(&gl, name)),
            }
        };
        Ok(Self {
            sprites: Default::default(),
            blur: None,
            in_use: None,
            framebuffer: None,
            streams: streams::Streams::new(&gl)?,
            textures: textures::Textures::new(&gl, device.texture_units)?,
            size_px: [0; 2],
            clear_colour: [0; 4],
            #[cfg(feature = "3d")]
            world: None,
            #[cfg(feature = "3d")]
            screen: None,
            device,
            gl,
        })
    }

    /// What the GPU can do. Make the scene for this, or for less.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Draws a frame.
    pub fn draw(&mut self, list: &DrawList) -> Result<(), Error> {
        self.textures.run(&self.gl, list.texture_commands)?;
        self.textures.upload_quads(&self.gl, list.quads, list.changed_quads);
        self.streams.upload(&self.gl, list.instances);
        for pass in list.passes {
            self.begin(pass);
            match pass.work {
                Work::Batches => self.draw_batches(pass, &list.batches[pass.batches.clone()])?,
                Work::Blur { source, offset_px } => self.blur(pass, source, offset_px)?,
                #[cfg(feature = "3d")]
                Work::World => {
                    list.world.iter().try_for_each(|world| self.draw_world(pass, world))?
                }
                #[cfg(feature = "3d")]
                Work::Glow { source, glow, strength } => self.add_glow([source, glow], strength)?,
                _ => return Err(Error::Gpu("3D needs lissom-host's feature `3d`".into())),
            }
        }
        self.bind(None);
        Ok(())
    }

    fn draw_batches(&mut self, pass: &Pass, batches: &[Batch]) -> Result<(), Error> {
        let (uniforms, most) = (program::sprite_uniforms(pass), self.device.texture_units);
        for batch in batches {
            let units = (batch.textures().len() as u32).next_power_of_two();
            let is_plain = batch.uses & (word::FADE | word::STRAIGHT_ALPHA) == 0 && !pass.overdraw;
            let program = match &mut self.sprites
                [2 * units.ilog2() as usize + usize::from(is_plain)]
            {
                Some(program) => program,
                none => {
                    none.insert(Program::for_sprites(&self.gl, units.min(most), is_plain, most)?)
                }
            };
            program.select(&self.gl, &mut self.in_use, &uniforms);
            self.textures.bind(&self.gl, batch.textures());
            self.streams.select(&self.gl, batch);
            if batch.replaces {
                // SAFETY: the context is current.
                unsafe { self.gl.disable(glow::BLEND) };
            }
            self.draw_quads(batch.count);
            if batch.replaces {
                // SAFETY: the context is current.
                unsafe { self.gl.enable(glow::BLEND) };
            }
        }
        Ok(())
    }

    fn blur(&mut self, pass: &Pass, source: TextureId, offset_px: f32) -> Result<(), Error> {
        let program = match &mut self.blur {
            Some(program) => program,
            none => none.insert(Program::for_blurring(&self.gl)?),
        };
        let [x, y] = pass.size_px.map(|side| offset_px / side as f32);
        program.select(&self.gl, &mut self.in_use, &[[x, y, x, -y]]);
        self.textures.bind(&self.gl, &[source]);
        self.draw_quads(1);
        Ok(())
    }

    fn draw_quads(&self, count: u32) {
        // SAFETY: the context is current, and every array that a batch uses reaches its end.
        unsafe { self.gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count as i32) };
    }

    fn bind(&mut self, framebuffer: Option<glow::Framebuffer>) {
        if std::mem::replace(&mut self.framebuffer, framebuffer) != framebuffer {
            // SAFETY: the context is current.
            unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer) };
        }
    }

    fn begin(&mut self, pass: &Pass) {
        let target = pass.target.and_then(|target| self.textures.framebuffer(&self.gl, target));
        let depth = target.and_then(|target| target.depth).map_or(0, |_| glow::DEPTH_BUFFER_BIT);
        let framebuffer = target.map(|target| target.name);
        #[cfg(feature = "3d")]
        let depth = if pass.work == Work::World { glow::DEPTH_BUFFER_BIT } else { depth };
        self.bind(framebuffer);
        #[cfg(feature = "3d")]
        self.screen.iter().filter(|_| framebuffer.is_none()).for_each(|bind| bind(&self.gl));
        // SAFETY: the context is current.
        unsafe {
            if std::mem::replace(&mut self.size_px, pass.size_px) != pass.size_px {
                self.gl.viewport(0, 0, pass.size_px[0] as i32, pass.size_px[1] as i32);
            }
            let Some(colour) = pass.clear else { return };
            if std::mem::replace(&mut self.clear_colour, colour) != colour {
                let [red, green, blue, alpha] = colour.map(|channel| f32::from(channel) / 255.0);
                self.gl.clear_color(red * alpha, green * alpha, blue * alpha, alpha);
            }
            self.gl.clear(glow::COLOR_BUFFER_BIT | depth);
        }
    }

    /// The last frame's pixels, row by row from the top, with colour multiplied by alpha.
    pub fn read_pixels(&self) -> Vec<lissom::Rgba> {
        let [width, height] = self.size_px.map(|side| side as usize);
        let mut pixels = vec![[0; 4]; width * height];
        let data = glow::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
        // SAFETY: the context is current, and `pixels` has room for the whole rectangle.
        unsafe {
            self.gl.read_pixels(
                0,
                0,
                width as i32,
                height as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                data,
            )
        };
        pixels.rchunks(width.max(1)).flatten().copied().collect()
    }

    /// The context, for asking it things. Leave its state as it is.
    pub fn context(&self) -> &Context {
        &self.gl
    }

    /// Frees all that the renderer has made, for when the context outlives it.
    pub fn destroy(self) {
        #[cfg(feature = "3d")]
        self.world.into_iter().for_each(|world| world.destroy(&self.gl));
        for program in self.sprites.into_iter().chain([self.blur]).flatten() {
            program.destroy(&self.gl);
        }
        self.streams.destroy(&self.gl);
        self.textures.destroy(&self.gl);
    }
}

fn has_extension(gl: &Context, name: &str) -> bool {
    #[cfg(all(feature = "webgl", target_arch = "wasm32"))]
    return gl.has_extension(name);
    #[cfg(not(all(feature = "webgl", target_arch = "wasm32")))]
    gl.supported_extensions().contains(name)
}

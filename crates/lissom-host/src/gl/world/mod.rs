//! Replays a draw list's 3D part.

mod shaders;
mod table;

use lissom::art::TextureId;
use lissom::draw::Pass;
use lissom::world::list::{Instance, List, RECORDS_IN_A_ROW, VERTICES_IN_A_ROW};
use shaders::Variant;
use table::Table;

use super::Renderer;
use super::program::Program;
use crate::Error;
use crate::gl::glow::{self, ARRAY_BUFFER, Context, HasContext};

/// Binds a framebuffer that the renderer did not make.
pub type BindScreen = Box<dyn Fn(&Context)>;

/// What the world keeps on the GPU. It is made when a world is first drawn.
pub(super) struct WorldState {
    vertex_array: glow::VertexArray,
    instances: glow::Buffer,
    vertices: Table,
    records: Table,
    programs: Vec<(Variant, Program)>,
    glow: Option<Program>,
}

impl WorldState {
    /// Its tables take the two units after `last_unit`.
    fn new(gl: &Context, last_unit: u32) -> Result<Self, Error> {
        // SAFETY: the context is current, as `Renderer::new` requires.
        let (vertex_array, instances) = unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error::Gpu)?;
            gl.bind_vertex_array(Some(vertex_array));
            gl.enable_vertex_attrib_array(0);
            gl.vertex_attrib_divisor(0, 1);
            gl.depth_func(glow::LEQUAL);
            (vertex_array, gl.create_buffer().map_err(Error::Gpu)?)
        };
        Ok(Self {
            vertex_array,
            instances,
            vertices: Table::new(gl, last_unit + 1, VERTICES_IN_A_ROW)?,
            records: Table::new(gl, last_unit + 2, RECORDS_IN_A_ROW)?,
            programs: Vec::new(),
            glow: None,
        })
    }

    /// A program that has just been compiled is in use.
    fn program(
        &mut self,
        gl: &Context,
        variant: Variant,
        in_use: &mut Option<glow::Program>,
    ) -> Result<&mut Program, Error> {
        let known = self.programs.iter().position(|(other, _)| *other == variant);
        let index = known.unwrap_or(self.programs.len());
        if known.is_none() {
            *in_use = None;
            self.programs
                .push((variant, variant.compile(gl, [self.vertices.unit, self.records.unit])?));
        }
        Ok(&mut self.programs[index].1)
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.delete_vertex_array(self.vertex_array);
            gl.delete_buffer(self.instances);
        }
        self.vertices.destroy(gl);
        self.records.destroy(gl);
        let programs = self.programs.into_iter().map(|(_, program)| program);
        programs.chain(self.glow).for_each(|program| program.destroy(gl));
    }
}

impl Renderer {
    /// Has the screen's passes go to a framebuffer with depth, such as a headset's, or no longer.
    ///
    /// Keep the scene at its size.
    pub fn set_screen(&mut self, bind: Option<BindScreen>) {
        self.screen = bind;
        // SAFETY: the context is current.
        unsafe { self.gl.bind_framebuffer(glow::FRAMEBUFFER, None) };
    }

    pub(super) fn draw_world(&mut self, pass: &Pass, list: &List) -> Result<(), Error> {
        let (gl, units) = (&self.gl, self.device.texture_units);
        let state = match &mut self.world {
            Some(state) => state,
            none => none.insert(WorldState::new(gl, units)?),
        };
        state.vertices.upload(gl, list.vertices, list.changed_vertices);
        state.records.upload(gl, list.records.items(), list.records.changes());
        let used = list.batches.last().map_or(0, |batch| batch.instances.end as usize);
        let instances = bytemuck::cast_slice(&list.instances.items()[..used]);
        let [width, height] = pass.size_px.map(|side| side as i32);
        let eye_width = width / list.sights.len() as i32;
        // SAFETY: the context is current, a buffer is bound so that offsets are not addresses, and
        // it holds every instance that a batch draws.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + units);
            gl.bind_vertex_array(Some(state.vertex_array));
            gl.bind_buffer(ARRAY_BUFFER, Some(state.instances));
            gl.buffer_data_u8_slice(ARRAY_BUFFER, instances, glow::STREAM_DRAW);
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::CULL_FACE);
            for batch in list.batches {
                let program = state.program(gl, Variant::of(batch, units), &mut self.in_use)?;
                self.textures.bind(gl, &list.textures[batch.textures.clone()]);
                let offset = batch.instances.start as usize * size_of::<Instance>();
                gl.vertex_attrib_pointer_i32(0, 2, glow::UNSIGNED_INT, 0, offset as i32);
                gl.depth_mask(batch.is_solid);
                // Phones skip hidden pixels only where nothing is blended.
                if batch.is_solid {
                    gl.disable(glow::BLEND)
                } else {
                    gl.enable(glow::BLEND)
                }
                for (left, sight) in (0..).map(|eye| eye * eye_width).zip(list.sights) {
                    let ([a, b, c, d], air) = (sight.to_clip.to_cols_array_2d(), [list.dimming; 4]);
                    let eye = sight.position.extend(sight.pixel_size).to_array();
                    program.select(
                        gl,
                        &mut self.in_use,
                        &[a, b, c, d, eye, list.light.into(), air],
                    );
                    gl.viewport(left, 0, eye_width, height);
                    let (vertices, count) = (batch.vertices as i32, batch.instances.len() as i32);
                    gl.draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, vertices, count);
                }
            }
            gl.viewport(0, 0, width, height);
            gl.depth_mask(true);
            gl.enable(glow::BLEND);
            gl.disable(glow::DEPTH_TEST);
            gl.disable(glow::CULL_FACE);
        }
        self.streams.resume(gl);
        Ok(())
    }

    pub(super) fn add_glow(
        &mut self,
        textures: [TextureId; 2],
        strength: f32,
    ) -> Result<(), Error> {
        let Some(state) = &mut self.world else { return Ok(()) };
        let program = match &mut state.glow {
            Some(program) => program,
            none => none.insert(shaders::for_glow(&self.gl)?),
        };
        program.select(&self.gl, &mut self.in_use, &[[strength, strength, strength, 0.0]]);
        self.textures.bind(&self.gl, &textures);
        self.draw_quads(1);
        Ok(())
    }
}

//! The world's shader, specialised for each kind of batch when that is first drawn.
//!
//! Its sources carry no comments, since they are downloaded as they are.
//!
//! | Name | Holds |
//! | --- | --- |
//! | `eye` | The eye's position, and the size of a pixel one unit ahead |
//! | `light`, `air` | The light's direction and the ambient share; the dimming |
//! | `at` | A mesh's uv; along and across a link |
//! | `outwards` | From a halo's centre, with the outline at 1; from a link's middle; zero for a mesh |
//! | `edge` | Two straight lines over that distance: what is inside the outline, and the rim or soft side |
//! | `glow` | The cube root of the glow's strength, and how fast that falls outside |
//!
//! One formula thus shades meshes, links and halos, with no branch or division for each pixel.
//!
//! A sphere's outline is a cone from the eye, whose slope is the radius over the length of the
//! tangent. A halo is a polygon that cuts this cone squarely where the sphere is nearest. Perspective
//! then makes it the right ellipse anywhere on the screen, and its own sphere never hides it. Its
//! rim is solid from the outline of the largest sphere within the mesh, so no corner of that shows.

use std::fmt::Write;

use lissom::world::list::{self, Batch, word};

use crate::Error;
use crate::gl::glow::{Context, HasContext};
use crate::gl::program::{Program, write_sample};

const DEFINITIONS: [(&str, u32); 11] = [
    ("RECORD_ROW", list::RECORDS_IN_A_ROW as u32),
    ("VERTEX_ROW", list::VERTICES_IN_A_ROW as u32),
    ("STRIP_SEGMENTS", list::STRIP_SEGMENTS),
    ("UNIT_SHIFT", word::UNIT_SHIFT),
    ("LINK", word::LINK),
    ("HALO", word::HALO),
    ("MIRRORED", word::MIRRORED),
    ("TEXTURED", word::TEXTURED),
    ("STRAIGHT_ALPHA", word::STRAIGHT_ALPHA),
    ("LIT", word::LIT),
    ("ADDITIVE", word::ADDITIVE),
];
const UNIFORMS: [&str; 7] =
    ["to_clip[0]", "to_clip[1]", "to_clip[2]", "to_clip[3]", "eye", "light", "air"];

/// What a shader must be able to draw.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Variant {
    is_solid: bool,
    has_meshes: bool,
    textures: u32,
}

impl Variant {
    /// Rounding up keeps the variants few.
    pub fn of(batch: &Batch, units: u32) -> Self {
        let count = batch.textures.len() as u32;
        let textures = if count == 0 { 0 } else { count.next_power_of_two().min(units) };
        Self { is_solid: batch.is_solid, has_meshes: batch.has_meshes, textures }
    }

    /// Takes the units of the vertices and of the records.
    pub fn compile(self, gl: &Context, tables: [u32; 2]) -> Result<Program, Error> {
        let (Self { is_solid, has_meshes, textures }, mut header) = (self, String::new());
        // Writing to a string cannot fail.
        for (name, value) in DEFINITIONS {
            let _ = writeln!(header, "#define {name} {value}u");
        }
        let _ =
            writeln!(header, "#define SOLID {}\n#define TEXTURES {textures}", u8::from(is_solid));
        let _ = writeln!(header, "#define MESHES {}", u8::from(has_meshes));
        header += "#define RIM_FADE 0.8\n#define SAMPLE ";
        write_sample(&mut header, 0..textures.max(1));
        let sources = [include_str!("world.vert"), include_str!("world.frag")];
        let program = Program::new(gl, &(header + "\n"), sources, &UNIFORMS)?;
        set_units(gl, &program, "textures", 0..textures);
        set_units(gl, &program, "vertices", tables[0]..tables[0] + 1);
        set_units(gl, &program, "records", tables[1]..tables[1] + 1);
        Ok(program)
    }
}

/// The program that adds what is on unit 1 to what is on unit 0.
pub(super) fn for_glow(gl: &Context) -> Result<Program, Error> {
    let sources = [include_str!("../blur.vert"), include_str!("glow.frag")];
    let program = Program::new(gl, "", sources, &["strength"])?;
    set_units(gl, &program, "textures", 0..2);
    Ok(program)
}

fn set_units(gl: &Context, program: &Program, samplers: &str, units: std::ops::Range<u32>) {
    let units: Vec<_> = units.map(|unit| unit as i32).collect();
    // SAFETY: the context is current, and a new program is in use.
    unsafe {
        if let Some(location) = gl.get_uniform_location(program.name, samplers) {
            gl.uniform_1_i32_slice(Some(&location), &units);
        }
    }
}

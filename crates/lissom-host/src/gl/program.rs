//! The one shader program, which serves every state of every sprite.
//!
//! Its sources carry no comments, since they are downloaded as they are. Their uniforms:
//!
//! | Name | Holds |
//! | --- | --- |
//! | `quads` | The table of quads: a texel for each corner, with its position and then its uv |
//! | `view` | The top left corner and the size of the world's part on screen |
//! | `frame` | The screen's size, the time in seconds, and 1 for the overdraw view |
//!
//! Between the stages, `look` holds how far the sprite has turned to ink, 1 if its texture has
//! straight alpha, and 1 for the overdraw view. Output is premultiplied, so light is added by
//! giving an alpha of zero, with no change of blend function.

use std::fmt::Write;
use std::ops::Range;

use glow::{Context, HasContext};
use lissom::draw::{OVERDRAW_STEP, Pass, word};

use super::textures::TABLE_WIDTH_PX;
use crate::Error;

const DEFINITIONS: [(&str, u32); 11] = [
    ("QUADS", 1 << word::QUAD_BITS),
    ("UNITS", 1 << word::UNIT_BITS),
    ("ROW", TABLE_WIDTH_PX as u32),
    ("FLIP_X", word::FLIP_X),
    ("FLIP_Y", word::FLIP_Y),
    ("ADDITIVE", word::ADDITIVE),
    ("STRAIGHT_ALPHA", word::STRAIGHT_ALPHA),
    ("ON_SCREEN", word::ON_SCREEN),
    ("AXES", word::AXES),
    ("TINT", word::TINT),
    ("FADE", word::FADE),
];

pub(super) struct Program {
    program: glow::Program,
    view: Option<glow::UniformLocation>,
    frame: Option<glow::UniformLocation>,
}

impl Program {
    /// Compiles the program and puts it to use. The table of quads is on the unit after `units`.
    pub fn new(gl: &Context, units: u32) -> Result<Self, Error> {
        let header = header(gl.version().is_embedded, units);
        let stages = [
            (glow::VERTEX_SHADER, include_str!("sprite.vert")),
            (glow::FRAGMENT_SHADER, include_str!("sprite.frag")),
        ];
        // SAFETY: the context is current, as `Renderer::new` requires.
        unsafe {
            let program = gl.create_program().map_err(Error::Gpu)?;
            let mut log = String::new();
            for (stage, source) in stages {
                let shader = gl.create_shader(stage).map_err(Error::Gpu)?;
                gl.shader_source(shader, &(header.clone() + source));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(Error::Gpu(log + &gl.get_program_info_log(program)));
            }
            gl.use_program(Some(program));
            let uniform = |name| gl.get_uniform_location(program, name);
            let numbers: [i32; 33] = std::array::from_fn(|unit| unit as i32);
            let (textures, rest) = numbers.split_at(units as usize);
            gl.uniform_1_i32_slice(uniform("textures").as_ref(), textures);
            gl.uniform_1_i32_slice(uniform("quads").as_ref(), &rest[..1]);
            Ok(Self { program, view: uniform("view"), frame: uniform("frame") })
        }
    }

    pub fn set_pass(&self, gl: &Context, pass: &Pass) {
        let (corner, size, screen) = (pass.view_corner, pass.view_size, pass.screen_size);
        let overdraw = f32::from(u8::from(pass.overdraw));
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            gl.uniform_4_f32(self.view.as_ref(), corner.x, corner.y, size.x, size.y);
            gl.uniform_4_f32(self.frame.as_ref(), screen.x, screen.y, pass.time_s, overdraw);
        }
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.use_program(None);
            gl.delete_program(self.program);
        }
    }
}

fn header(is_embedded: bool, units: u32) -> String {
    let mut text = String::from(if is_embedded { "#version 300 es\n" } else { "#version 330\n" });
    // Writing to a string cannot fail.
    for (name, value) in DEFINITIONS {
        let _ = writeln!(text, "#define {name} {value}u");
    }
    let [red, green, blue] = OVERDRAW_STEP.map(u32::from);
    let _ = writeln!(text, "#define OVERDRAW vec4({red}, {green}, {blue}, 0) / 255.0");
    let _ = write!(text, "#define TEXTURES {units}\n#define SAMPLE ");
    write_sample(&mut text, 0..units);
    text + "\n"
}

/// GLSL ES takes only constants as indices of samplers, so this writes a binary search for the unit.
fn write_sample(text: &mut String, units: Range<u32>) {
    if units.len() == 1 {
        let _ = write!(text, "texture(textures[{}], uv)", units.start);
        return;
    }
    let middle = units.start.midpoint(units.end);
    let _ = write!(text, "(unit < {middle} ? ");
    write_sample(text, units.start..middle);
    text.push_str(" : ");
    write_sample(text, middle..units.end);
    text.push(')');
}

//! The shader programs: one that serves every state of every sprite, and one that blurs.
//!
//! The first is compiled for 1, 2, 4… textures as batches come to need them, since each texture that
//! it could read makes every pixel dearer. For the same reason it has a `PLAIN` form, for batches with
//! no fade, clip or straight alpha.
//!
//! Their sources carry no comments, since they are downloaded as they are. Their uniforms:
//!
//! | Name | Holds |
//! | --- | --- |
//! | `quads` | The table of quads: a texel for each corner, with its position and then its uv |
//! | `view`, `screen` | The top left corner and the size of what fills the target, in each space |
//! | `frame` | The time in seconds, and 1 for the overdraw view |
//! | `source`, `reach` | The texture to blur, and two of the four diagonals to sample it along |
//!
//! Between the sprites' stages, `look` holds how far the sprite has turned to ink, 1 if its texture
//! has straight alpha, and 1 for the overdraw view. `inside` is within -1 and 1 wherever its clip lets
//! it show. Output is premultiplied, so light is added by giving an alpha of zero, with no change of
//! blend function.

use std::fmt::Write;
use std::ops::Range;

use lissom::Vec2;
use lissom::draw::{MAX_UNITS, OVERDRAW_STEP, Pass, word};

use super::textures::TABLE_WIDTH_PX;
use crate::Error;
use crate::gl::glow::{self, Context, HasContext};

const DEFINITIONS: [(&str, u32); 12] = [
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
    ("CLIP_STEP", word::CLIP_STEP),
];

/// A linked program, and the values that its `vec4` uniforms were last given.
pub(super) struct Program {
    pub name: glow::Program,
    uniforms: Vec<(Option<glow::UniformLocation>, [f32; 4])>,
}

impl Program {
    /// Compiles a vertex and a fragment shader, each after `header`, and puts them to use.
    pub fn new(
        gl: &Context,
        header: &str,
        sources: [&str; 2],
        uniforms: &[&str],
    ) -> Result<Self, Error> {
        let version = if gl.version().is_embedded { "#version 300 es\n" } else { "#version 330\n" };
        // SAFETY: the context is current, as `Renderer::new` requires.
        unsafe {
            let name = gl.create_program().map_err(Error::Gpu)?;
            let mut log = String::new();
            for (stage, source) in
                [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources)
            {
                let shader = gl.create_shader(stage).map_err(Error::Gpu)?;
                gl.shader_source(shader, &(version.to_owned() + header + source));
                gl.compile_shader(shader);
                log += &gl.get_shader_info_log(shader);
                gl.attach_shader(name, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(name);
            if !gl.get_program_link_status(name) {
                return Err(Error::Gpu(log + &gl.get_program_info_log(name)));
            }
            gl.use_program(Some(name));
            let locate = |uniform: &&str| (gl.get_uniform_location(name, uniform), [0.0; 4]);
            Ok(Self { name, uniforms: uniforms.iter().map(locate).collect() })
        }
    }

    /// The sprites' program, for batches of up to `units` textures.
    pub fn for_sprites(
        gl: &Context,
        units: u32,
        is_plain: bool,
        table_unit: u32,
    ) -> Result<Self, Error> {
        let sources = [include_str!("sprite.vert"), include_str!("sprite.frag")];
        let program =
            Self::new(gl, &header(units, is_plain), sources, &["view", "screen", "frame"])?;
        let numbers: [i32; MAX_UNITS] = std::array::from_fn(|unit| unit as i32);
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            let uniform = |name| gl.get_uniform_location(program.name, name);
            gl.uniform_1_i32_slice(uniform("textures").as_ref(), &numbers[..units as usize]);
            gl.uniform_1_i32_slice(uniform("quads").as_ref(), &[table_unit as i32]);
        }
        Ok(program)
    }

    /// The program that blurs what is on unit 0.
    pub fn for_blurring(gl: &Context) -> Result<Self, Error> {
        Self::new(gl, "", [include_str!("blur.vert"), include_str!("blur.frag")], &["reach"])
    }

    /// Puts the program to use unless it is `in_use`, and sets its uniforms, in their order.
    pub fn select(
        &mut self,
        gl: &Context,
        in_use: &mut Option<glow::Program>,
        values: &[[f32; 4]],
    ) {
        // SAFETY: the context is current.
        unsafe {
            if in_use.replace(self.name) != Some(self.name) {
                gl.use_program(Some(self.name));
            }
            for ((location, last), &value) in self.uniforms.iter_mut().zip(values) {
                if std::mem::replace(last, value) != value {
                    let [x, y, z, w] = value;
                    gl.uniform_4_f32(location.as_ref(), x, y, z, w);
                }
            }
        }
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.use_program(None);
            gl.delete_program(self.name);
        }
    }
}

/// The values of the sprites' uniforms for a pass.
pub(super) fn sprite_uniforms(pass: &Pass) -> [[f32; 4]; 3] {
    let area = |corner: Vec2, size: Vec2| [corner.x, corner.y, size.x, size.y];
    [
        area(pass.view_corner, pass.view_size),
        area(pass.screen_corner, pass.screen_size),
        [pass.time_s, u8::from(pass.overdraw).into(), 0.0, 0.0],
    ]
}

fn header(units: u32, is_plain: bool) -> String {
    let mut text = String::from(if is_plain { "#define PLAIN 1\n" } else { "#define PLAIN 0\n" });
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
pub(super) fn write_sample(text: &mut String, units: Range<u32>) {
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

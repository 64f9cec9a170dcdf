//! The buffers that hold instances: one for each attribute.

use std::ops::Range;

use lissom::draw::{Batch, Instances, word};

use crate::Error;
use crate::gl::glow::{self, Context, HasContext};

struct Attribute {
    components: i32,
    kind: u32,
    bytes: usize,
    /// The flag that a batch must use for this to be read, or zero if it always is.
    flag: u32,
}

/// By location in the shader.
const ATTRIBUTES: [Attribute; 5] = [
    Attribute { components: 2, kind: glow::FLOAT, bytes: 8, flag: 0 },
    Attribute { components: 1, kind: glow::UNSIGNED_INT, bytes: 4, flag: 0 },
    Attribute { components: 4, kind: glow::FLOAT, bytes: 16, flag: word::AXES },
    Attribute { components: 4, kind: glow::UNSIGNED_BYTE, bytes: 4, flag: word::TINT },
    Attribute { components: 3, kind: glow::FLOAT, bytes: 12, flag: word::FADE },
];

struct Stream {
    buffer: glow::Buffer,
    capacity_bytes: usize,
    /// The instance that the attribute starts at, if it is enabled.
    first: Option<u32>,
}

pub(super) struct Streams {
    vertex_array: glow::VertexArray,
    streams: Vec<Stream>,
}

impl Streams {
    pub fn new(gl: &Context) -> Result<Self, Error> {
        // SAFETY: the context is current, as `Renderer::new` requires.
        unsafe {
            let vertex_array = gl.create_vertex_array().map_err(Error::Gpu)?;
            gl.bind_vertex_array(Some(vertex_array));
            let mut streams = Vec::new();
            for location in 0..ATTRIBUTES.len() as u32 {
                gl.vertex_attrib_divisor(location, 1);
                let buffer = gl.create_buffer().map_err(Error::Gpu)?;
                streams.push(Stream { buffer, capacity_bytes: 0, first: None });
            }
            Ok(Self { vertex_array, streams })
        }
    }

    pub fn upload(&mut self, gl: &Context, instances: &Instances) {
        let Instances { positions, words, axes, tints, fades } = instances;
        let arrays: [(&[u8], &[Range<usize>]); 5] = [
            (positions.bytes(), positions.changes()),
            (words.bytes(), words.changes()),
            (axes.bytes(), axes.changes()),
            (tints.bytes(), tints.changes()),
            (fades.bytes(), fades.changes()),
        ];
        for ((stream, attribute), (bytes, changes)) in
            self.streams.iter_mut().zip(&ATTRIBUTES).zip(arrays)
        {
            let resized = std::mem::replace(&mut stream.capacity_bytes, bytes.len()) != bytes.len();
            // SAFETY: the context is current, and the buffer is as long as `bytes`.
            unsafe {
                if resized || !changes.is_empty() {
                    gl.bind_buffer(glow::ARRAY_BUFFER, Some(stream.buffer));
                }
                if resized {
                    gl.buffer_data_size(glow::ARRAY_BUFFER, bytes.len() as i32, glow::DYNAMIC_DRAW);
                }
                for change in changes {
                    let (start, end) =
                        (change.start * attribute.bytes, change.end * attribute.bytes);
                    gl.buffer_sub_data_u8_slice(
                        glow::ARRAY_BUFFER,
                        start as i32,
                        &bytes[start..end],
                    );
                }
            }
        }
    }

    /// Points the attributes at a batch. OpenGL ES 3.0 has no call that starts at an instance.
    pub fn select(&mut self, gl: &Context, batch: &Batch) {
        for ((location, stream), attribute) in (0..).zip(&mut self.streams).zip(&ATTRIBUTES) {
            let first = (batch.uses & attribute.flag == attribute.flag).then_some(batch.first);
            if std::mem::replace(&mut stream.first, first) == first {
                continue;
            }
            let &Attribute { components, kind, bytes, .. } = attribute;
            let offset = (batch.first as usize * bytes) as i32;
            // SAFETY: the context is current, and a buffer is bound, so `offset` is not an address.
            unsafe {
                if first.is_none() {
                    gl.disable_vertex_attrib_array(location);
                    continue;
                }
                gl.enable_vertex_attrib_array(location);
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(stream.buffer));
                match kind {
                    glow::UNSIGNED_INT => {
                        gl.vertex_attrib_pointer_i32(location, components, kind, 0, offset)
                    }
                    _ => gl.vertex_attrib_pointer_f32(
                        location,
                        components,
                        kind,
                        kind != glow::FLOAT,
                        0,
                        offset,
                    ),
                }
            }
        }
    }

    /// Binds its vertex array again, after another was used.
    #[cfg(feature = "3d")]
    pub fn resume(&self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe { gl.bind_vertex_array(Some(self.vertex_array)) };
    }

    pub fn destroy(self, gl: &Context) {
        // SAFETY: the context is current.
        unsafe {
            gl.delete_vertex_array(self.vertex_array);
            self.streams.iter().for_each(|stream| gl.delete_buffer(stream.buffer));
        }
    }
}

//! The few calls of `glow` that the renderer makes, straight on WebGL 2.
//!
//! `glow`'s own web context carries WebGL 1 and every extension too, which is a tenth of a game's
//! download. Names and signatures here are its, so the renderer is written once for both.

#![allow(missing_docs, clippy::missing_safety_doc, clippy::too_many_arguments)]

use std::cell::RefCell;

pub use ::glow::*;
use js_sys::{Float32Array, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type WebGl;
}

/// Declares methods of the JavaScript context.
macro_rules! import {
    ($($visible:vis $name:ident = $javascript:ident($($parameter:tt)*) $(-> $result:ty)?;)*) => {
        #[wasm_bindgen]
        extern "C" {$(
            #[wasm_bindgen(method, js_name = $javascript)]
            $visible unsafe fn $name(this: &WebGl, $($parameter)*) $(-> $result)?;
        )*}
    };
}

import! {
    pub active_texture = activeTexture(unit: u32);
    pub blend_func = blendFunc(source: u32, destination: u32);
    pub buffer_data_size = bufferData(target: u32, size: i32, usage: u32);
    pub buffer_data_u8_slice = bufferData(target: u32, data: &[u8], usage: u32);
    pub buffer_sub_data_u8_slice = bufferSubData(target: u32, offset: i32, data: &[u8]);
    pub clear = clear(mask: u32);
    pub clear_color = clearColor(red: f32, green: f32, blue: f32, alpha: f32);
    pub copy_tex_sub_image_2d = copyTexSubImage2D(target: u32, level: i32, to_x: i32, to_y: i32, x: i32, y: i32, width: i32, height: i32);
    pub depth_func = depthFunc(comparison: u32);
    pub depth_mask = depthMask(writes: bool);
    pub disable = disable(capability: u32);
    pub disable_vertex_attrib_array = disableVertexAttribArray(index: u32);
    pub draw_arrays_instanced = drawArraysInstanced(mode: u32, first: i32, count: i32, instances: i32);
    pub enable = enable(capability: u32);
    pub enable_vertex_attrib_array = enableVertexAttribArray(index: u32);
    pub get_parameter_i32 = getParameter(name: u32) -> i32;
    pub tex_parameter_i32 = texParameteri(target: u32, name: u32, value: i32);
    pub uniform_1_i32_slice = uniform1iv(location: Option<&UniformLocation>, values: &[i32]);
    pub uniform_4_f32 = uniform4f(location: Option<&UniformLocation>, x: f32, y: f32, z: f32, w: f32);
    pub vertex_attrib_divisor = vertexAttribDivisor(index: u32, divisor: u32);
    pub vertex_attrib_pointer_f32 = vertexAttribPointer(index: u32, size: i32, kind: u32, normalised: bool, stride: i32, offset: i32);
    pub vertex_attrib_pointer_i32 = vertexAttribIPointer(index: u32, size: i32, kind: u32, stride: i32, offset: i32);
    pub viewport = viewport(x: i32, y: i32, width: i32, height: i32);
    pub bind_external_framebuffer = bindFramebuffer(target: u32, framebuffer: &JsValue);

    attach = attachShader(program: &JsValue, shader: &JsValue);
    attach_texture = framebufferTexture2D(target: u32, point: u32, kind: u32, texture: &JsValue, level: i32);
    compress = compressedTexImage2D(target: u32, level: i32, format: i32, width: i32, height: i32, border: i32, data: &[u8]);
    define = texImage2D(target: u32, level: i32, stored: i32, width: i32, height: i32, border: i32, format: u32, kind: u32, data: &JsValue);
    extension = getExtension(name: &str) -> Option<js_sys::Object>;
    fill = texSubImage2D(target: u32, level: i32, x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, data: &JsValue);
    locate = getUniformLocation(program: &JsValue, name: &str) -> Option<UniformLocation>;
    program_flag = getProgramParameter(program: &JsValue, name: u32) -> bool;
    program_log = getProgramInfoLog(program: &JsValue) -> Option<String>;
    read = readPixels(x: i32, y: i32, width: i32, height: i32, format: u32, kind: u32, data: &mut [u8]);
    shader_log = getShaderInfoLog(shader: &JsValue) -> Option<String>;
    source = shaderSource(shader: &JsValue, source: &str);
}

/// An index into the context's objects, since JavaScript's own cannot be copied. Zero is null.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle(usize);

pub type Buffer = Handle;
pub type Framebuffer = Handle;
pub type Program = Handle;
pub type Texture = Handle;
pub type VertexArray = Handle;
pub type UniformLocation = js_sys::Object;

pub struct Context {
    gl: WebGl,
    objects: RefCell<Vec<JsValue>>,
    vacant: RefCell<Vec<usize>>,
}

impl std::ops::Deref for Context {
    type Target = WebGl;

    fn deref(&self) -> &WebGl {
        &self.gl
    }
}

/// Declares the calls that make and delete each kind of object.
macro_rules! objects {
    ($($create:ident($($stage:ident)?) = $js_create:ident, $delete:ident = $js_delete:ident;)*) => {$(
        import! {
            $create = $js_create($($stage: u32)?) -> JsValue;
            $delete = $js_delete(object: &JsValue);
        }
        impl Context {
            pub unsafe fn $create(&self $(, $stage: u32)?) -> Result<Handle, String> {
                self.keep(unsafe { self.gl.$create($($stage)?) })
            }

            pub unsafe fn $delete(&self, object: Handle) {
                unsafe { self.gl.$delete(&self.take(object)) }
            }
        }
    )*};
}

objects! {
    create_buffer() = createBuffer, delete_buffer = deleteBuffer;
    create_framebuffer() = createFramebuffer, delete_framebuffer = deleteFramebuffer;
    create_program() = createProgram, delete_program = deleteProgram;
    create_shader(stage) = createShader, delete_shader = deleteShader;
    create_texture() = createTexture, delete_texture = deleteTexture;
    create_vertex_array() = createVertexArray, delete_vertex_array = deleteVertexArray;
}

/// Declares calls whose last parameter is an object, or none.
macro_rules! on_objects {
    ($($name:ident = $javascript:ident($($target:ident)?);)*) => {$(
        import! { $name = $javascript($($target: u32,)? object: &JsValue); }
        impl Context {
            pub unsafe fn $name(&self, $($target: u32,)? object: impl Into<Option<Handle>>) {
                unsafe { self.gl.$name($($target,)? &self.get(object.into())) }
            }
        }
    )*};
}

on_objects! {
    bind_buffer = bindBuffer(target);
    bind_framebuffer = bindFramebuffer(target);
    bind_texture = bindTexture(target);
    bind_vertex_array = bindVertexArray();
    compile_shader = compileShader();
    link_program = linkProgram();
    use_program = useProgram();
}

/// Its methods are the context's own here.
pub trait HasContext {}

/// WebGL wants an array of the very type that it is told of. It lapses at the next allocation.
unsafe fn view(kind: u32, data: PixelUnpackData) -> JsValue {
    let PixelUnpackData::Slice(Some(bytes)) = data else { return JsValue::NULL };
    unsafe {
        match kind {
            FLOAT => Float32Array::view(bytemuck::cast_slice(bytes)).into(),
            UNSIGNED_INT => Uint32Array::view(bytemuck::cast_slice(bytes)).into(),
            _ => Uint8Array::view(bytes).into(),
        }
    }
}

impl Context {
    pub fn from_webgl2_context(gl: impl JsCast) -> Self {
        let objects = RefCell::new(vec![JsValue::NULL]);
        Self { gl: gl.unchecked_into(), objects, vacant: RefCell::default() }
    }

    fn keep(&self, object: JsValue) -> Result<Handle, String> {
        if object.is_null() {
            return Err("the context is lost".into());
        }
        let mut objects = self.objects.borrow_mut();
        let index = self.vacant.borrow_mut().pop().unwrap_or(objects.len());
        match objects.get_mut(index) {
            Some(vacant) => *vacant = object,
            None => objects.push(object),
        }
        Ok(Handle(index))
    }

    #[inline(never)]
    fn take(&self, object: Handle) -> JsValue {
        self.vacant.borrow_mut().push(object.0);
        std::mem::replace(&mut self.objects.borrow_mut()[object.0], JsValue::NULL)
    }

    #[inline(never)]
    fn get(&self, object: Option<Handle>) -> std::cell::Ref<'_, JsValue> {
        std::cell::Ref::map(self.objects.borrow(), |objects| &objects[object.unwrap_or_default().0])
    }

    pub fn version(&self) -> Version {
        Version {
            major: 2,
            minor: 0,
            is_embedded: true,
            revision: None,
            vendor_info: String::new(),
        }
    }

    /// Turns an extension on, and says whether there is one.
    pub fn has_extension(&self, name: &str) -> bool {
        unsafe { self.extension(name).is_some() }
    }

    pub unsafe fn attach_shader(&self, program: Handle, shader: Handle) {
        unsafe { self.attach(&self.get(Some(program)), &self.get(Some(shader))) }
    }

    pub unsafe fn shader_source(&self, shader: Handle, source: &str) {
        unsafe { self.source(&self.get(Some(shader)), source) }
    }

    pub unsafe fn get_shader_info_log(&self, shader: Handle) -> String {
        unsafe { self.shader_log(&self.get(Some(shader))).unwrap_or_default() }
    }

    pub unsafe fn get_program_info_log(&self, program: Handle) -> String {
        unsafe { self.program_log(&self.get(Some(program))).unwrap_or_default() }
    }

    pub unsafe fn get_program_link_status(&self, program: Handle) -> bool {
        unsafe { self.program_flag(&self.get(Some(program)), LINK_STATUS) }
    }

    pub unsafe fn get_uniform_location(
        &self,
        program: Handle,
        name: &str,
    ) -> Option<UniformLocation> {
        unsafe { self.locate(&self.get(Some(program)), name) }
    }

    pub unsafe fn framebuffer_texture_2d(
        &self,
        target: u32,
        point: u32,
        kind: u32,
        texture: Option<Handle>,
        level: i32,
    ) {
        unsafe { self.attach_texture(target, point, kind, &self.get(texture), level) }
    }

    pub unsafe fn compressed_tex_image_2d(
        &self,
        target: u32,
        level: i32,
        format: i32,
        width: i32,
        height: i32,
        border: i32,
        _length: i32,
        data: &[u8],
    ) {
        unsafe { self.compress(target, level, format, width, height, border, data) }
    }

    pub unsafe fn tex_image_2d(
        &self,
        target: u32,
        level: i32,
        stored: i32,
        width: i32,
        height: i32,
        border: i32,
        format: u32,
        kind: u32,
        data: PixelUnpackData,
    ) {
        unsafe {
            self.define(
                target,
                level,
                stored,
                width,
                height,
                border,
                format,
                kind,
                &view(kind, data),
            )
        }
    }

    pub unsafe fn tex_sub_image_2d(
        &self,
        target: u32,
        level: i32,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        format: u32,
        kind: u32,
        data: PixelUnpackData,
    ) {
        unsafe { self.fill(target, level, x, y, width, height, format, kind, &view(kind, data)) }
    }

    pub unsafe fn read_pixels(
        &self,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        format: u32,
        kind: u32,
        data: PixelPackData,
    ) {
        if let PixelPackData::Slice(Some(bytes)) = data {
            unsafe { self.read(x, y, width, height, format, kind, bytes) }
        }
    }
}

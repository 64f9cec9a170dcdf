//! Drawing with no window and no GPU, through EGL's surfaceless platform, which Mesa has.

#![expect(unsafe_code, reason = "loading and calling a driver is unsafe")]

use khronos_egl as egl;
use lissom::{Device, Rgba, Scene};

use crate::Error;
use crate::gl::Renderer;

const PLATFORM_SURFACELESS_MESA: egl::Enum = 0x31DD;

/// An OpenGL ES 3 context that draws into memory. It serves one scene.
pub struct Headless {
    renderer: Renderer,
    canvas: Canvas,
}

struct Canvas {
    egl: &'static egl::DynamicInstance<egl::EGL1_5>,
    display: egl::Display,
    surface: egl::Surface,
    context: egl::Context,
    size_px: [u32; 2],
}

impl Headless {
    /// Makes a context with a picture of this size.
    pub fn new(size_px: [u32; 2]) -> Result<Self, Error> {
        let canvas = Canvas::new(size_px)?;
        canvas.make_current()?;
        let address = |name: &str| {
            canvas.egl.get_proc_address(name).map_or(std::ptr::null(), |call| call as _)
        };
        // SAFETY: the context is current, and every method makes it so again.
        let renderer = unsafe { Renderer::new(glow::Context::from_loader_function(address))? };
        Ok(Self { renderer, canvas })
    }

    /// What the driver can do.
    pub fn device(&self) -> Device {
        self.renderer.device()
    }

    /// An empty scene for a device that can do no more than this one, with a camera of its size.
    pub fn scene(&self, device: Device) -> Result<Scene, Error> {
        let mut scene = Scene::new(device);
        scene.camera_mut().resize(self.canvas.size_px.map(|side| side as f32), 1.0)?;
        Ok(scene)
    }

    /// The renderer, with its context made current until another is.
    pub fn renderer(&mut self) -> Result<&mut Renderer, Error> {
        self.canvas.make_current()?;
        Ok(&mut self.renderer)
    }

    /// Draws a frame and returns its pixels, row by row from the top.
    pub fn draw(&mut self, scene: &mut Scene) -> Result<Vec<Rgba>, Error> {
        self.replay(&scene.draw())
    }

    /// Replays a list, and waits until it is drawn.
    pub fn finish(&mut self, list: &lissom::draw::DrawList) -> Result<(), Error> {
        let renderer = self.renderer()?;
        renderer.draw(list)?;
        // SAFETY: the context is current.
        unsafe { glow::HasContext::finish(renderer.context()) };
        Ok(())
    }

    /// Replays a list, and returns the pixels that are then on screen.
    pub fn replay(&mut self, list: &lissom::draw::DrawList) -> Result<Vec<Rgba>, Error> {
        self.finish(list)?;
        let renderer = &self.renderer;
        // SAFETY: the context is current.
        match unsafe { glow::HasContext::get_error(renderer.context()) } {
            glow::NO_ERROR => Ok(renderer.read_pixels()),
            code => Err(Error::Gpu(format!("GL error {code:#x}"))),
        }
    }
}

impl Canvas {
    fn new(size_px: [u32; 2]) -> Result<Self, Error> {
        // SAFETY: this loads the system's EGL, which is trusted to be one.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }
            .map_err(|error| Error::Gpu(format!("{error}. Install Mesa's EGL.")))?;
        // A driver's threads outlive its contexts, so the library must never be unloaded.
        let egl = &*Box::leak(Box::new(egl));
        // SAFETY: this platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(
                PLATFORM_SURFACELESS_MESA,
                egl::DEFAULT_DISPLAY,
                &[egl::ATTRIB_NONE],
            )
        }
        .map_err(Error::gpu)?;
        egl.initialize(display).map_err(Error::gpu)?;
        let wanted = [
            [egl::SURFACE_TYPE, egl::PBUFFER_BIT],
            [egl::RENDERABLE_TYPE, egl::OPENGL_ES3_BIT],
            [egl::RED_SIZE, 8],
            [egl::ALPHA_SIZE, 8],
            [egl::DEPTH_SIZE, crate::gl::DEPTH_BITS.into()],
            [egl::NONE; 2],
        ];
        let config = egl.choose_first_config(display, wanted.as_flattened()).map_err(Error::gpu)?;
        let config = config.ok_or_else(|| Error::gpu("EGL has no OpenGL ES 3"))?;
        let size = [egl::WIDTH, size_px[0] as i32, egl::HEIGHT, size_px[1] as i32, egl::NONE];
        let surface = egl.create_pbuffer_surface(display, config, &size).map_err(Error::gpu)?;
        let version = [egl::CONTEXT_MAJOR_VERSION, 3, egl::NONE];
        let context = egl.create_context(display, config, None, &version).map_err(Error::gpu)?;
        Ok(Self { egl, display, surface, context, size_px })
    }

    fn make_current(&self) -> Result<(), Error> {
        let surface = Some(self.surface);
        self.egl
            .make_current(self.display, surface, surface, Some(self.context))
            .map_err(Error::gpu)
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // There is nothing to be done about a failure here.
        let _ = self.egl.make_current(self.display, None, None, None);
        let _ = self.egl.destroy_context(self.display, self.context);
        let _ = self.egl.destroy_surface(self.display, self.surface);
    }
}

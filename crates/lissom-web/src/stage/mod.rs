//! A scene and its renderer, as one object.

mod art;
mod figures;
mod frame;
mod screens;
mod sprites;
mod text;
mod tiles;
#[cfg(feature = "core3d")]
mod world;

use lissom::{Device, Key, Scene, Vec2};
use lissom_host::gl::{Renderer, glow};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::Result;
use crate::handles::{handle, to_number};

/// A scene that draws into a WebGL 2 context.
#[wasm_bindgen]
pub struct Stage {
    scene: Scene,
    renderer: Renderer,
    screens: Option<lissom::screens::Screens>,
    pools: Vec<lissom::screens::Pool<()>>,
}

#[wasm_bindgen]
impl Stage {
    /// The context must not be lost. `units` and `astc` can hold the device back.
    #[wasm_bindgen(constructor)]
    pub fn new(gl: WebGl2RenderingContext, units: u32, astc: bool) -> Result<Stage> {
        let renderer = renderer(gl)?;
        let device = renderer.device();
        let (texture_units, astc) = (device.texture_units.min(units), device.astc && astc);
        Ok(Self {
            scene: Scene::new(Device { texture_units, astc, ..device }),
            renderer,
            screens: None,
            pools: Vec::new(),
        })
    }

    /// Starts again on a context that has been restored.
    pub fn restore(&mut self, gl: WebGl2RenderingContext) -> Result {
        self.renderer = renderer(gl)?;
        self.scene.context_lost();
        Ok(())
    }

    /// Frees everything, on the GPU too.
    pub fn destroy(self) {
        self.renderer.destroy();
    }
}

#[expect(unsafe_code, reason = "the renderer asks for a promise about its context")]
fn renderer(gl: WebGl2RenderingContext) -> Result<Renderer> {
    #[cfg(target_arch = "wasm32")]
    let context = glow::Context::from_webgl2_context(gl);
    #[cfg(not(target_arch = "wasm32"))]
    let context: glow::Context =
        Err(lissom::Error::Invalid("WebGL needs a browser.")).inspect_err(|_| drop(gl))?;
    // SAFETY: a WebGL context is always current, and the package keeps this one to itself.
    Ok(unsafe { Renderer::new(context) }?)
}

/// No handle is zero, so that stands for none.
fn optional<Handle: Key>(number: f64) -> Option<Handle> {
    (number != 0.0).then(|| handle(number))
}

fn points(coordinates: &[f32]) -> Result<&[Vec2]> {
    let odd = lissom::Error::Invalid("Coordinates must come in pairs of x and y.");
    Ok(bytemuck::try_cast_slice(coordinates).or(Err(odd))?)
}

//! The town on a WebGL 2 canvas. `web/main.js` fetches its files, and passes on the page's events.

use lissom::map::MapData;
use lissom::skeleton::Skeleton;
use lissom::{Assets, Filter, Pixels, Scene, Vec2};
use lissom_format::Manifest;
use lissom_format::compiled::Format;
use lissom_host::gl::{Renderer, glow};
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::{Input, Town};

type Result<T = ()> = std::result::Result<T, JsError>;

fn thrown(reason: Box<dyn std::error::Error>) -> JsError {
    JsError::new(&reason.to_string())
}

#[expect(unsafe_code, reason = "the renderer asks for a promise about its context")]
fn renderer(gl: WebGl2RenderingContext) -> Result<Renderer> {
    // SAFETY: a WebGL context is always current, and the page draws nothing else with this one.
    Ok(unsafe { Renderer::new(glow::Context::from_webgl2_context(gl)) }?)
}

/// The game with its scene and its renderer.
#[wasm_bindgen]
pub struct Page {
    town: Town,
    scene: Scene,
    assets: Assets,
    renderer: Renderer,
    /// The files that are on their way, each with its texture.
    requested: Vec<(String, lissom::art::TextureId)>,
}

#[wasm_bindgen]
impl Page {
    /// Takes the manifest, the compiled map and skeleton, and the screen's size.
    #[wasm_bindgen(constructor)]
    pub fn new(
        gl: WebGl2RenderingContext,
        manifest: &str,
        map: &[u8],
        walker: &[u8],
        width: f32,
        height: f32,
    ) -> Result<Page> {
        let renderer = renderer(gl)?;
        let mut scene = Scene::new(renderer.device());
        scene.camera_mut().resize([width, height], 1.0)?;
        let manifest = Manifest::from_json(manifest.as_bytes())?;
        let assets = Assets::new(manifest, scene.art_mut(), Filter::Smooth)?;
        let (map, walker) = (MapData::from_bytes(map)?, Skeleton::from_bytes(walker)?);
        let town = Town::new(&mut scene, &assets, map, walker).map_err(thrown)?;
        Ok(Self { town, scene, assets, renderer, requested: Vec::new() })
    }

    /// Starts again on a context that has been restored.
    pub fn restore(&mut self, gl: WebGl2RenderingContext) -> Result {
        self.renderer = renderer(gl)?;
        self.scene.context_lost();
        Ok(())
    }

    /// Sets the screen's size.
    pub fn resize(&mut self, width: f32, height: f32, pixel_ratio: f32) -> Result {
        Ok(self.scene.camera_mut().resize([width, height], pixel_ratio)?)
    }

    /// The next picture file that the scene wants.
    pub fn wanted(&mut self) -> Option<String> {
        let request = self.scene.art_mut().take_request()?;
        let path = self.assets.file(request)?.path.to_owned();
        self.requested.push((path.clone(), request.texture));
        Some(path)
    }

    /// Answers [`Self::wanted`] with the file's pixels.
    pub fn supply(&mut self, path: &str, width: u32, height: u32, rgba: Vec<u8>) -> Result {
        let place = self.requested.iter().position(|(requested, _)| requested == path);
        let (_, texture) = self.requested.remove(place.ok_or(JsError::new("It was not wanted."))?);
        Ok(self.scene.art_mut().supply(texture, Pixels::from_rgba([width, height], rgba)?)?)
    }

    /// Takes a pointer event by its name in the DOM, or else a wheel's zoom.
    pub fn input(&mut self, kind: &str, pointer: u32, x: f32, y: f32, by: f32) -> Result {
        let (pointer, at) = (pointer.into(), Vec2::new(x, y));
        let input = match kind {
            "pointerdown" => Input::Press { pointer, at },
            "pointermove" => Input::Move { pointer, at },
            "wheel" => Input::Zoom { at, by },
            _ => Input::Release { pointer },
        };
        self.town.input(&mut self.scene, input).map_err(thrown)
    }

    /// Moves the town on.
    pub fn update(&mut self, seconds: f32) -> Result {
        self.scene.advance(seconds.into())?;
        self.town.update(&mut self.scene, seconds).map_err(thrown)
    }

    /// Draws a frame, and returns the number of its quads.
    pub fn draw(&mut self) -> Result<usize> {
        let list = self.scene.draw();
        self.renderer.draw(&list)?;
        Ok(list.stats.quads)
    }

    /// See [`Town::tour`].
    pub fn tour(&mut self, seconds: f32) -> Result {
        self.town.tour(&mut self.scene, seconds).map_err(thrown)
    }

    /// See [`Town::census`].
    pub fn census(&self) -> Vec<usize> {
        self.town.census().into()
    }

    /// See [`Town::survey`].
    pub fn survey(&self, x: f32, y: f32) -> Vec<usize> {
        self.town.survey(&self.scene, Vec2::new(x, y)).into()
    }

    /// The point of the world at the screen's top left, and the zoom.
    pub fn camera(&self) -> Vec<f32> {
        self.scene.camera().position().extend(self.scene.camera().zoom()).to_array().into()
    }

    /// Shows nothing but how often the tiles cover each pixel.
    #[wasm_bindgen(js_name = showFill)]
    pub fn show_fill(&mut self) -> Result {
        self.scene.display.overdraw = true;
        for name in ["reflections", "afloat", "town", "air", "labels", "sky", "screen", "panel"] {
            self.scene.show_layer(self.scene.layer(name).unwrap_or_default(), false)?;
        }
        Ok(())
    }
}

//! The town in a native window: `town-window FOLDER [FRAMES]`, with the output of `lissom build`.

use lissom::{Filter, Scene, Vec2};
use lissom_host::Error;
use lissom_host::disk::Folder;
use lissom_host::window::winit::dpi::PhysicalPosition;
use lissom_host::window::winit::event::{
    MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent,
};
use lissom_host::window::{self, Game};
use town::{Input, Town};

/// No finger has this number.
const MOUSE: u64 = u64::MAX;

struct Window {
    town: Town,
    folder: Folder,
    mouse: Vec2,
    frames_left: u64,
}

/// The loop takes only its own errors.
fn blame(reason: Box<dyn std::error::Error>) -> Error {
    Error::File { path: "The town".into(), reason: reason.to_string() }
}

impl Game for Window {
    fn update(&mut self, scene: &mut Scene, seconds: f32) -> Result<bool, Error> {
        self.folder.pump(scene.art_mut()).into_iter().try_for_each(Err)?;
        self.town.update(scene, seconds).map_err(blame)?;
        self.frames_left = self.frames_left.saturating_sub(1);
        Ok(self.frames_left > 0)
    }

    fn event(&mut self, scene: &mut Scene, event: &WindowEvent) -> Result<(), Error> {
        let ratio = scene.camera().pixel_ratio();
        let on_screen = |at: PhysicalPosition<f64>| Vec2::new(at.x as f32, at.y as f32) / ratio;
        let (pointer, at) = (MOUSE, self.mouse);
        let input = match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.mouse = on_screen(position);
                Input::Move { pointer, at: self.mouse }
            }
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                if state.is_pressed() {
                    Input::Press { pointer, at }
                } else {
                    Input::Release { pointer }
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                Input::Zoom { at, by: 1.12_f32.powf(lines) }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(moved), .. } => {
                Input::Zoom { at, by: 1.002_f32.powf(moved.y as f32) }
            }
            WindowEvent::PinchGesture { delta, .. } => Input::Zoom { at, by: 1.0 + delta as f32 },
            WindowEvent::Touch(Touch { phase, location, id: pointer, .. }) => match phase {
                TouchPhase::Started => Input::Press { pointer, at: on_screen(location) },
                TouchPhase::Moved => Input::Move { pointer, at: on_screen(location) },
                TouchPhase::Ended | TouchPhase::Cancelled => Input::Release { pointer },
            },
            _ => return Ok(()),
        };
        self.town.input(scene, input).map_err(blame)
    }
}

fn main() -> town::Result {
    let mut arguments = std::env::args().skip(1);
    let built = arguments.next().ok_or("Start the town with `cargo xtask town`.")?;
    let frames_left = arguments.next().map_or(Ok(u64::MAX), |frames| frames.parse())?;
    Ok(window::run("Water town", [1280, 720], |scene| {
        let folder = Folder::open(built, scene.art_mut(), Filter::Smooth)?;
        let (map, walker) = (folder.compiled(town::MAP)?, folder.compiled(town::SKELETON)?);
        let town = Town::new(scene, folder.assets(), map, walker).map_err(blame)?;
        Ok(Window { town, folder, mouse: Vec2::ZERO, frames_left })
    })?)
}

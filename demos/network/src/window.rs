//! The demo in a window: `network [FRAMES]`. `network --layout` prints its layout as JSON.

use lissom::world::{Detail, Glow, Quat, Viewer};
use lissom::{Scene, Vec2};
use lissom_host::Error;
use lissom_host::window::winit::event::{ElementState, KeyEvent, WindowEvent};
use lissom_host::window::winit::keyboard::Key;
use lissom_host::window::{self, Game};
use network::{Layout, NODES, Network, POST_PROCESS};

const HELP: &str = "Drag to look around. Point at a node, or in stereo look at it.
S: stereo   1, 2, 3: detail   G: halos or a real glow   O: the frame's cost";
const RADIANS_PER_UNIT: f32 = 0.003;

struct Demo {
    network: Network,
    /// To the left, and up.
    turn: Vec2,
    pointer: Vec2,
    is_dragging: bool,
    is_stereo: bool,
    frames_left: u64,
}

impl Game for Demo {
    fn update(&mut self, scene: &mut Scene, seconds: f32) -> Result<bool, Error> {
        self.turn.x -= 0.03 * seconds;
        let world = scene.world_mut();
        world.set_viewer(Viewer {
            rotation: Quat::from_rotation_y(self.turn.x) * Quat::from_rotation_x(self.turn.y),
            field_of_view: if self.is_stereo { 1.6 } else { 1.05 },
            eye_gap: if self.is_stereo { 0.3 } else { 0.0 },
            ..Viewer::default()
        })?;
        let ray = if self.is_stereo { world.gaze() } else { world.ray_at(self.pointer) };
        self.network.chosen = world.pick(ray).map(|hit| hit.object);
        self.network.pulse(scene, scene.time_s() as f32);
        self.frames_left = self.frames_left.saturating_sub(1);
        Ok(self.frames_left > 0)
    }

    fn event(&mut self, scene: &mut Scene, event: &WindowEvent) -> Result<(), Error> {
        match event {
            WindowEvent::MouseInput { state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let at =
                    Vec2::new(position.x as f32, position.y as f32) / scene.camera().pixel_ratio();
                let moved = at - std::mem::replace(&mut self.pointer, at);
                if self.is_dragging {
                    self.turn += moved * RADIANS_PER_UNIT;
                    self.turn.y = self.turn.y.clamp(-1.5, 1.5);
                }
            }
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent { logical_key: Key::Character(key), state: ElementState::Pressed, .. },
                ..
            } => self.press(scene, &key.to_lowercase())?,
            _ => {}
        }
        Ok(())
    }
}

impl Demo {
    fn press(&mut self, scene: &mut Scene, key: &str) -> Result<(), lissom::Error> {
        self.is_stereo ^= key == "s";
        scene.display.overlay ^= key == "o";
        scene.world_mut().configure(|settings| match (key, key.parse()) {
            ("g", _) if settings.glow == Glow::Halos => settings.glow = POST_PROCESS,
            ("g", _) => settings.glow = Glow::Halos,
            (_, Ok(level)) => settings.detail = Detail::for_effects(level),
            _ => {}
        })
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (layout, argument) = (Layout::generate(7, NODES), std::env::args().nth(1));
    if argument.as_deref() == Some("--layout") {
        return Ok(serde_json::to_writer(std::io::BufWriter::new(std::io::stdout()), &layout)?);
    }
    let frames_left = argument.map_or(Ok(u64::MAX), |frames| frames.parse())?;
    println!("{HELP}");
    Ok(window::run("Network", [1280, 720], |scene| {
        let (network, turn, pointer) = (Network::new(scene, layout)?, Vec2::ZERO, Vec2::ZERO);
        Ok(Demo { network, turn, pointer, is_dragging: false, is_stereo: false, frames_left })
    })?)
}

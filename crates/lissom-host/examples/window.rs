//! A ring of sprites in a window. Drag to pan, scroll to zoom, and click one to turn it to ink.
//!
//! `cargo run -p lissom-host --features window,disk --example window -- PICTURE [FRAMES]`

use lissom::{FadeKind, Group, GroupId, LayerOptions, Order, Scene, Sprite, Vec2};
use lissom_host::window::winit::event::{MouseScrollDelta, WindowEvent};
use lissom_host::window::{self, Game};
use lissom_host::{Error, disk};

struct Ring {
    group: GroupId,
    pointer: Vec2,
    dragging: bool,
    frames_left: u64,
}

impl Ring {
    fn new(scene: &mut Scene, picture: &str, frames: u64) -> Result<Self, Error> {
        let image = scene.art_mut().add_image(disk::read_image(picture)?, Default::default())?;
        let scale = Vec2::splat(64.0 / scene.art().size(image)?.max_element());
        let layer =
            scene.add_layer("ring", LayerOptions { order: Order::Y, ..Default::default() })?;
        let group = scene.add_group(Group::default())?;
        for step in 0..24 {
            let position = Vec2::from_angle(step as f32 * std::f32::consts::TAU / 24.0) * 220.0;
            let sprite = Sprite { scale, anchor: Vec2::splat(0.5), ..Sprite::at(position) };
            let sprite = scene.add(layer, image, sprite)?;
            scene.set_group(sprite, Some(group))?;
        }
        scene.camera_mut().look_at(Vec2::ZERO)?;
        scene.display.background = [236, 230, 216, 255];
        scene.display.overlay = true;
        Ok(Self { group, pointer: Vec2::ZERO, dragging: false, frames_left: frames })
    }
}

impl Game for Ring {
    fn update(&mut self, scene: &mut Scene, seconds: f32) -> Result<bool, Error> {
        scene.update_group(self.group, |group| group.rotation += 0.3 * seconds)?;
        self.frames_left = self.frames_left.saturating_sub(1);
        Ok(self.frames_left > 0)
    }

    fn event(&mut self, scene: &mut Scene, event: &WindowEvent) -> Result<(), Error> {
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                let pointer =
                    Vec2::new(position.x as f32, position.y as f32) / scene.camera().pixel_ratio();
                let last = std::mem::replace(&mut self.pointer, pointer);
                if self.dragging {
                    scene.camera_mut().pan(pointer - last)?;
                }
            }
            WindowEvent::MouseInput { state, .. } => {
                self.dragging = state.is_pressed();
                if let Some(sprite) = scene.pick(self.pointer).filter(|_| self.dragging) {
                    scene.fade(sprite, FadeKind::ColourToInk, 0.5)?;
                }
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                let zoom = (scene.camera().zoom() * 1.1_f32.powf(lines)).clamp(0.1, 10.0);
                scene.camera_mut().zoom_about(self.pointer, zoom)?;
            }
            _ => {}
        }
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let picture = arguments.next().ok_or("name a PNG, JPEG or WebP file")?;
    let frames = arguments.next().map_or(Ok(u64::MAX), |frames| frames.parse())?;
    Ok(window::run("Lissom", [800, 600], |scene| Ring::new(scene, &picture, frames))?)
}

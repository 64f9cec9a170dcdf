//! The same scenes in Rust, as far as the draw list. A software GL would swamp all else.

use anyhow::Result;
use lissom::{Device, ImageOptions, LayerOptions, Order, Pixels, Scene, Sprite, Vec2};

use super::scenes::Plan;
use crate::cost;

const FRAMES: usize = 1200;

/// CPU milliseconds for a frame: moving the sprites in bulk, and making the list.
pub fn frame_ms(plan: &Plan) -> Result<f64> {
    let mut scene = Scene::new(Device::default());
    scene.camera_mut().resize(plan.screen, 1.0)?;
    let order = if plan.is_city { Order::Y } else { Order::Depth };
    let layer = scene.add_layer("all", LayerOptions { order, ..Default::default() })?;
    let mut images = Vec::new();
    for &[width, height] in &plan.pictures {
        let pixels = Pixels::from_rgba([width, height], vec![255; (width * height * 4) as usize])?;
        images.push(
            scene
                .art_mut()
                .add_image(pixels, ImageOptions { atlas: false, ..Default::default() })?,
        );
    }
    for (&kind, &position) in plan.kinds.iter().zip(&plan.positions) {
        scene.add(
            layer,
            images[kind],
            Sprite { anchor: Vec2::new(0.5, 1.0), ..Sprite::at(position) },
        )?;
    }

    let mut velocities = plan.velocities.clone();
    let mut play = || {
        for &corner in plan.camera.iter().cycle().take(FRAMES) {
            let positions = scene.positions_mut(layer, 0..velocities.len())?;
            for (position, velocity) in positions.iter_mut().zip(&mut velocities) {
                for axis in 0..2 {
                    position[axis] += velocity[axis];
                    if !(0.0..=plan.world[axis]).contains(&position[axis]) {
                        velocity[axis] = -velocity[axis];
                    }
                }
            }
            scene.camera_mut().set(corner, 1.0)?;
            std::hint::black_box(scene.draw().stats);
        }
        anyhow::Ok(())
    };
    play()?;
    let (outcome, seconds) = cost::of_work(play);
    outcome.map(|()| seconds * 1000.0 / FRAMES as f64)
}

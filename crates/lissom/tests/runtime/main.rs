//! The runtime, checked through its draw lists alone.

mod cost;
mod faults;
mod limits;
mod many;
mod paths;
mod picking;
mod prefabs;
mod reddot;
mod screens;
mod skeletons;
mod text;
mod textures;
mod tier;
mod tiles;
mod visibility;
#[cfg(feature = "3d")]
mod worlds;
mod wrapping;

use lissom::{Device, ImageId, ImageOptions, LayerId, LayerOptions, Order, Pixels, Scene, Vec2};

const SCREEN: Vec2 = Vec2::new(800.0, 600.0);

/// An empty scene with one layer.
fn stage(order: Order) -> (Scene, LayerId) {
    let mut scene = Scene::new(Device::default());
    scene.camera_mut().resize(SCREEN, 1.0).unwrap();
    let layer = scene.add_layer("main", LayerOptions { order, ..Default::default() }).unwrap();
    (scene, layer)
}

fn white([width, height]: [u32; 2]) -> Pixels {
    Pixels::from_premultiplied_rgba([width, height], vec![255; (width * height * 4) as usize])
        .unwrap()
}

fn packed(scene: &mut Scene, size: [u32; 2]) -> ImageId {
    scene.art_mut().add_image(white(size), ImageOptions::default()).unwrap()
}

/// An image with a texture to itself.
fn loose(scene: &mut Scene, size: [u32; 2]) -> ImageId {
    let options = ImageOptions { atlas: false, ..Default::default() };
    scene.art_mut().add_image(white(size), options).unwrap()
}

/// A point up to `reach` from the origin on each axis.
fn scatter(rng: &mut fastrand::Rng, reach: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

/// Where the next frame's quads are, first drawn first.
fn drawn(scene: &mut Scene) -> Vec<Vec2> {
    let list = scene.draw();
    list.instances.positions.items()[..list.stats.quads].to_vec()
}

/// Whether the next frame's only quad is the placeholder.
fn shows_placeholder(scene: &mut Scene) -> bool {
    let list = scene.draw();
    list.stats.quads == 1 && list.batches[0].textures() == [lissom::art::TextureId(0)]
}

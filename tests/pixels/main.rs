//! What GL draws, against a slow drawing on the CPU that knows nothing of batches or atlases.

mod builds;
mod maps;
mod outline;
mod reference;
mod scenes;
mod screens;
mod worlds;

use lissom::{Device, LayerId, LayerOptions, Scene};
use lissom_host::headless::Headless;

const SIZE: [u32; 2] = [160, 120];

/// A context, and a scene with one layer for a device with eight texture units.
fn stage(astc: bool) -> (Headless, Scene, LayerId) {
    let gpu = Headless::new(SIZE).unwrap();
    assert!(gpu.device().astc, "these tests need a driver that reads ASTC, as Mesa's do");
    let mut scene = gpu.scene(Device { astc, ..Device::default() }).unwrap();
    scene.display.background = reference::BACKGROUND;
    let layer = scene.add_layer("main", LayerOptions::default()).unwrap();
    (gpu, scene, layer)
}

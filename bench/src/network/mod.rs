//! The network demo: its cost on the CPU beside three.js, and its glow beside a real one.

#[path = "../../../tests/pixels/outline.rs"]
mod outline;

use ::network::{Layout, NODES, Network, POST_PROCESS};
use anyhow::{Result, ensure};
use lissom::Scene;
use lissom::art::PixelData;
use lissom::world::{Detail, Geometry, Glow, Quat, Viewer, shapes};
use lissom_host::headless::Headless;
use serde_json::{Value, json};

use crate::figures::Figures;
use crate::{Arguments, cost};

const SIZE_PX: [u32; 2] = [2560, 1440];
/// The head makes a full turn in this many views.
const VIEWS: usize = 8;
const ROUNDS: usize = 3;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(arguments.inputs.is_empty(), "this benchmark makes its own scene: vary it with --seed");
    let mut figures = Figures::default();
    let mut gpu = Headless::new(SIZE_PX)?;
    let mut scene = gpu.scene(gpu.device())?;
    let network = Network::new(&mut scene, Layout::generate(arguments.seed, NODES))?;
    glow(&mut gpu, &mut scene, &mut figures)?;

    let mut triangles = [0; 2];
    let mut draw_calls = 0;
    for (view, (level, sum)) in (0..VIEWS).flat_map(|view| [(view, (1, 0)), (view, (3, 1))]) {
        scene.world_mut().configure(|settings| settings.detail = Detail::for_effects(level))?;
        turn(&mut scene, view as f32 / VIEWS as f32)?;
        draw_calls = draw_calls.max(scene.draw().stats.draw_calls / 2);
        triangles[sum] += scene.world_mut().cost().triangles_per_eye;
    }
    figures.set("draw_calls_per_eye", draw_calls as f64);
    figures.set("high_detail_triangles_per_eye", (triangles[1] / VIEWS) as f64);
    figures.set("low_detail_triangle_ratio", triangles[0] as f64 / triangles[1] as f64);
    figures.set("halo_error_px", outline::worst_error_px([1280, 720])?.into());

    let frames = 600;
    let (played, seconds) = cost::of_work(|| {
        (0..frames).try_for_each(|frame| {
            network.pulse(&mut scene, frame as f32 / 60.0);
            turn(&mut scene, frame as f32 / frames as f32).map(|()| _ = scene.draw())
        })
    });
    played?;
    figures.set("native_ms", seconds * 1e3 / f64::from(frames));
    if !arguments.quick {
        in_chromium(arguments.seed, &mut figures)?;
    }
    Ok(figures)
}

fn turn(scene: &mut Scene, share: f32) -> Result<(), lissom::Error> {
    let rotation = Quat::from_rotation_y(share * std::f32::consts::TAU);
    let viewer = Viewer { rotation, field_of_view: 1.6, eye_gap: 0.064, ..Viewer::default() };
    scene.world_mut().set_viewer(viewer)
}

/// The processor time of whole frames, the software rasteriser's threads included. A glow's cost is
/// what it adds to a frame with none.
fn glow(gpu: &mut Headless, scene: &mut Scene, figures: &mut Figures) -> Result<()> {
    scene.world_mut().configure(|settings| settings.detail = Detail::for_effects(1))?;
    let mut quickest_ms = [[f64::INFINITY; VIEWS]; 3];
    for view in (0..ROUNDS).flat_map(|_| 0..VIEWS) {
        turn(scene, view as f32 / VIEWS as f32)?;
        for (glow, times) in
            [Glow::None, Glow::Halos, POST_PROCESS].into_iter().zip(&mut quickest_ms)
        {
            scene.world_mut().configure(|settings| settings.glow = glow)?;
            let (drawn, seconds) = cost::of_work(|| gpu.finish(&scene.draw()));
            drawn?;
            times[view] = times[view].min(seconds * 1e3);
        }
    }
    let [bare, halos, real] = quickest_ms.map(|times| times.iter().sum::<f64>() / VIEWS as f64);
    figures.set("frame_without_glow_ms", bare);
    figures.set("frame_with_halos_ms", halos);
    figures.set("frame_with_postprocess_ms", real);
    figures.set("glow_vs_postprocess", (real - bare) / (halos - bare));
    Ok(())
}

fn in_chromium(seed: u64, figures: &mut Figures) -> Result<()> {
    let layout = Layout::generate(seed, NODES);
    let listed = |Geometry { positions, uvs, indices, .. }| -> Value {
        let positions: Vec<_> = positions.iter().flat_map(|it| it.to_array()).collect();
        let uvs: Vec<_> = uvs.iter().flat_map(|it| it.to_array()).collect();
        json!({ "positions": positions, "uvs": uvs, "indices": indices })
    };
    let polyhedra = layout.polyhedra.iter().map(|&[m, n]| shapes::goldberg(m, n));
    let meshes = polyhedra.chain([Ok(shapes::hexagon_sphere())]).map(|it| it.map(listed));
    let meshes = meshes.collect::<Result<Vec<_>, _>>()?;
    let image = shapes::hexagons();
    let PixelData::Rgba(bytes) = image.data() else { unreachable!("it is made in memory") };
    let plan = json!({ "layout": layout, "meshes": meshes, "image": bytes, "size": SIZE_PX });

    let folder = crate::workspace().join("network");
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("plan.json"), plan.to_string())?;
    figures.add_from_node("network/run.mjs", &[&folder])
}

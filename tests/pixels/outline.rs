//! How far a halo's edge lies from the outline of a finely drawn sphere.

use lissom::world::{Halo, Material, Object, StandIn, Vec3, Viewer, shapes};
use lissom::{Device, Rgba, Vec2};
use lissom_host::Error;
use lissom_host::headless::Headless;

/// The true outline is drawn this many times larger, to place it within a pixel.
const FINER: u32 = 4;
/// The field of view, and where a sphere of radius 1 lies: far off, close up, and at the edges.
const CASES: [(f32, [f32; 3]); 7] = [
    (1.0, [0.0, 0.0, -30.0]),
    (1.0, [0.3, 0.1, -3.0]),
    (2.0, [0.0, 0.0, -1.3]),
    (2.0, [9.0, 0.0, -5.0]),
    (2.0, [-3.5, 2.0, -2.0]),
    (2.4, [1.3, -0.5, -0.6]),
    (1.6, [0.0, 6.0, -7.0]),
];

/// A white sphere on black: the low one with a halo that is all rim, or the fine one bare.
fn draw(gpu: &mut Headless, has_halo: bool) -> Result<Vec<Vec<Rgba>>, Error> {
    let mut scene = gpu.scene(Device::default())?;
    let world = scene.world_mut();
    let mesh = world.add_mesh(&shapes::sphere(256, 128)?)?;
    let low = StandIn { mesh: world.add_mesh(&shapes::hexagon_sphere())?, faces_viewer: true };
    world.set_stand_in(mesh, has_halo.then_some(low))?;
    world.configure(|settings| settings.detail.full_from_px = f32::INFINITY)?;
    let halo = has_halo.then_some(Halo { width: 1.0, strength: 0.0 });
    let white = world.add_material(Material { lit: false, halo, ..Material::default() })?;
    let sphere = world.add(Object::new(mesh, white))?;
    let pictures = CASES.iter().map(|&(field_of_view, position)| {
        let world = scene.world_mut();
        world.set_viewer(Viewer { field_of_view, range: [0.02, 100.0], ..Viewer::default() })?;
        world.update(sphere, |sphere| sphere.position = Vec3::from(position))?;
        gpu.draw(&mut scene)
    });
    pictures.collect()
}

/// From 0 to 255, between the centres of pixels. It is nothing off the picture.
fn brightness(picture: &[Rgba], width: usize, point: Vec2) -> Option<f32> {
    let (corner, part) = ((point - 0.5).floor(), (point - 0.5).fract_gl());
    let is_inside = corner.min_element() >= 0.0 && (corner.x as usize) < width - 1;
    let first = is_inside.then_some(corner.y as usize * width + corner.x as usize)?;
    let row = |first: usize| {
        let [left, right] =
            [picture.get(first)?, picture.get(first + 1)?].map(|it| f32::from(it[0]));
        Some(left + (right - left) * part.x)
    };
    Some(row(first)? * (1.0 - part.y) + row(first + width)? * part.y)
}

/// The worst distance in pixels, along 360 lines from the middle of each case's sphere.
pub fn worst_error_px(size_px: [u32; 2]) -> Result<f32, Error> {
    let halos = draw(&mut Headless::new(size_px)?, true)?;
    let spheres = draw(&mut Headless::new(size_px.map(|side| side * FINER))?, false)?;
    let (width, mut worst) = (size_px[0] as usize, 0f32);
    for (halo, sphere) in halos.iter().zip(&spheres) {
        let lit = (0..halo.len()).filter(|&at| halo[at][0] > 127);
        let sum =
            lit.map(|at| Vec3::new((at % width) as f32, (at / width) as f32, 1.0)).sum::<Vec3>();
        let (middle, mut measured) = (sum.truncate() / sum.z + 0.5, 0);
        for direction in (0..360).map(|degrees| Vec2::from_angle((degrees as f32).to_radians())) {
            let edge = |picture: &[Rgba], scale: u32| {
                let at = |px: f32| (middle + direction * px) * scale as f32;
                let steps = (0..).map(|step| step as f32 / 16.0);
                let values = steps.map_while(|px| {
                    Some((px, brightness(picture, width * scale as usize, at(px))?))
                });
                values.into_iter().find(|&(_, value)| value < 127.5).map(|(px, _)| px)
            };
            if let Some((one, other)) = edge(halo, 1).zip(edge(sphere, FINER)) {
                (worst, measured) = (worst.max((one - other).abs()), measured + 1);
            }
        }
        assert!(measured > 90, "too little of an outline is on the screen");
    }
    Ok(worst)
}

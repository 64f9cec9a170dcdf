//! The 3D path, against rays that are traced on the CPU.

use fastrand::Rng;
use lissom::world::{
    Detail, Eye, Geometry, Glow, Halo, Link, Mat4, Material, MaterialId, MeshId, Object, Quat,
    Surface, Vec3, Viewer, shapes,
};
use lissom::{Backdrop, Blur, Device, ImageOptions, LayerOptions, Pixels, Rgba, Scene, Vec2};
use lissom_host::headless::Headless;
use network::{Layout, Network};

use crate::{SIZE, outline};

const BLACK: Rgba = [0, 0, 0, 255];

fn stage() -> (Headless, Scene, MaterialId) {
    let gpu = Headless::new(SIZE).unwrap();
    let mut scene = gpu.scene(Device::default()).unwrap();
    let plain = scene.world_mut().add_material(unlit()).unwrap();
    (gpu, scene, plain)
}

fn unlit() -> Material {
    Material { lit: false, ..Material::default() }
}

/// Two units wide, facing +z, with an image that repeats `times` along each side.
fn square(scene: &mut Scene, times: f32) -> MeshId {
    let corners = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(Vec2::from);
    let geometry = Geometry {
        positions: corners.map(|uv| Vec3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0)).into(),
        uvs: corners.map(|uv| uv * times).into(),
        indices: vec![0, 1, 2, 2, 1, 3],
        ..Geometry::default()
    };
    scene.world_mut().add_mesh(&geometry).unwrap()
}

fn ahead(distance: f32, mesh: MeshId, material: MaterialId) -> Object {
    Object { position: Vec3::NEG_Z * distance, ..Object::new(mesh, material) }
}

fn at(picture: &[Rgba], [x, y]: [usize; 2]) -> Rgba {
    picture[y * SIZE[0] as usize + x]
}

fn is_near(one: Rgba, other: Rgba, levels: u8) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) <= levels)
}

/// Picking knows nothing of culling, sorting, instances or GL, so it is a second opinion on them all.
#[test]
fn each_eye_shows_what_its_rays_meet_whatever_the_meshes_and_scales() {
    for seed in 0..3 {
        let (rng, (mut gpu, mut scene, plain)) = (&mut Rng::with_seed(seed), stage());
        let mut meshes = vec![square(&mut scene, 1.0)];
        let world = scene.world_mut();
        let gone = world.add_mesh(&shapes::sphere(60, 40).unwrap()).unwrap();
        meshes.push(world.add_mesh(&shapes::goldberg(1, seed as u32).unwrap()).unwrap());
        world.remove_mesh(gone).unwrap();
        meshes.push(world.add_mesh(&shapes::sphere(7, 4).unwrap()).unwrap());
        for _ in 0..60 {
            let mut any = || Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
            let (position, scale, turn) = (any() * 6.0, any() * 2.0, any());
            let colour = [rng.u8(40..), rng.u8(..), rng.u8(..), 255];
            let object = Object::new(meshes[rng.usize(..3)], plain);
            let rotation = Quat::from_scaled_axis(turn * 3.0);
            world.add(Object { position, scale, rotation, colour, ..object }).unwrap();
        }
        let viewer = Viewer {
            eye_gap: seed as f32,
            field_of_view: 1.5,
            range: [0.01, 50.0],
            ..Viewer::default()
        };
        world.set_viewer(viewer.looking_at([rng.f32(), 0.3, -1.0])).unwrap();
        if seed == 2 {
            // A headset whose lenses are turned outwards, with an endless, lopsided projection.
            let eye = |side: f32| {
                let pose = Mat4::from_rotation_translation(
                    Quat::from_rotation_y(-0.2 * side),
                    Vec3::X * side,
                );
                let depth = [0.2 * side, 0.1, -1.0, -1.0];
                let columns =
                    [[1.6, 0.0, 0.0, 0.0], [0.0, 1.3, 0.0, 0.0], depth, [0.0, 0.0, -0.02, 0.0]];
                Eye { view: pose.inverse(), projection: Mat4::from_cols_array_2d(&columns) }
            };
            world.set_eyes(&[eye(-1.0), eye(1.0)]).unwrap();
        }

        let (picture, world) = (gpu.draw(&mut scene).unwrap(), scene.world().unwrap());
        assert_eq!(world.cost().draw_calls_per_eye, 1);
        assert!(world.cost().objects < 45, "most are culled");
        let points =
            (0..SIZE[1] as usize).step_by(3).flat_map(|y| (0..160).step_by(3).map(move |x| [x, y]));
        let (mut wrong, mut met) = (0, 0);
        for point in points {
            let hit = world.pick(world.ray_at(point.map(|side| side as f32 + 0.5)));
            let expected = hit.map_or(BLACK, |hit| world.object(hit.object).unwrap().colour);
            wrong += usize::from(!is_near(at(&picture, point), expected, 1));
            met += usize::from(hit.is_some());
        }
        assert!(wrong <= 3 && met > 300, "seed {seed}: {wrong} wrong of {met}");
    }
}

#[test]
fn transparent_materials_scattered_in_depth_blend_in_order_in_one_call() {
    let (rng, (mut gpu, mut scene, _)) = (&mut Rng::with_seed(4), stage());
    let (square, mut panes) = (square(&mut scene, 1.0), Vec::new());
    for pane in 0..12u8 {
        let colour = [rng.u8(..), rng.u8(..), rng.u8(..), 255];
        let pixels = Pixels::from_rgba([2, 2], colour.repeat(4)).unwrap();
        let options = ImageOptions { atlas: pane % 2 == 0, ..ImageOptions::default() };
        let image = Some(scene.art_mut().add_image(pixels, options).unwrap());
        let (world, distance) = (scene.world_mut(), 3.0 + rng.f32() * 5.0);
        let surface =
            [Surface::Transparent, Surface::Solid, Surface::Additive][usize::from(pane % 3)];
        // The last two are queued, so they go over all others however far they are.
        let queue = i16::from(pane >= 10);
        let material = world.add_material(Material { image, surface, queue, ..unlit() }).unwrap();
        world
            .add(Object { colour: [255, 255, 255, 77], ..ahead(distance, square, material) })
            .unwrap();
        panes.push((f32::from(queue) * 100.0 - distance, colour, surface));
    }
    panes.sort_by(|one, other| one.0.total_cmp(&other.0));
    let expected = panes.iter().fold([0.0; 4], |behind, &(_, colour, surface)| {
        let kept = if surface == Surface::Additive { 1.0 } else { 1.0 - 77.0 / 255.0 };
        std::array::from_fn(|at| {
            (behind[at] * kept + f32::from(colour[at]) * 77.0 / 255.0).min(255.0)
        })
    });
    let [red, green, blue, _] = expected.map(|part: f32| part.round() as u8);
    let shown = at(&gpu.draw(&mut scene).unwrap(), [80, 60]);
    assert!(is_near(shown, [red, green, blue, 255], 3), "{shown:?} for {expected:?}");
    assert_eq!(scene.last_frame().stats.draw_calls, 1);
}

#[test]
fn an_image_repeats_within_its_atlas_and_many_textures_take_few_calls() {
    let (mut gpu, mut scene, _) = stage();
    let (red, blue, square) = ([255, 0, 0, 255], [0, 0, 255, 255], square(&mut scene, 2.0));
    let halves = || Pixels::from_rgba([16, 1], [red.repeat(8), blue.repeat(8)].concat()).unwrap();
    for step in 0..120 {
        let options = ImageOptions { atlas: step % 6 != 5, ..ImageOptions::default() };
        let image = Some(scene.art_mut().add_image(halves(), options).unwrap());
        let material = scene.world_mut().add_material(Material { image, ..unlit() }).unwrap();
        scene.world_mut().add(ahead(2.0 + step as f32, square, material)).unwrap();
    }
    let picture = gpu.draw(&mut scene).unwrap();
    assert_eq!([41, 67, 93, 119].map(|x| at(&picture, [x, 20])), [red, blue, red, blue]);
    // 20 textures and a page, on 8 units.
    assert_eq!(scene.last_frame().stats.draw_calls, 3);
}

#[test]
fn light_follows_the_true_normals_of_a_squashed_or_mirrored_mesh() {
    let (mut gpu, mut scene, _) = stage();
    let world = scene.world_mut();
    world.configure(|settings| (settings.light, settings.ambient) = (Vec3::Z, 0.0)).unwrap();
    let positions = vec![[-1.0, -1.0, 1.0].into(), [1.0, -1.0, -1.0].into(), Vec3::Y];
    let slope =
        world.add_mesh(&Geometry { positions, indices: vec![0, 1, 2], ..Default::default() });
    let lit = world.add_material(Material::default()).unwrap();
    let object = world.add(ahead(8.0, slope.unwrap(), lit)).unwrap();
    for (scale, cosine) in [([1.0, 1.0, 1.0], 0.707), ([-4.0, 1.0, 3.0], 0.8)] {
        scene.world_mut().update(object, |object| object.scale = scale.into()).unwrap();
        let grey = (255.0 * cosine) as u8;
        assert!(is_near(at(&gpu.draw(&mut scene).unwrap(), [80, 60]), [grey, grey, grey, 255], 2));
    }
}

#[test]
fn a_halo_lies_on_the_true_outline_close_up_and_at_the_edge_of_a_wide_view() {
    let error_px = outline::worst_error_px(SIZE).unwrap();
    assert!(error_px < 0.5, "{error_px}");
}

#[test]
fn from_inside_a_glowing_sphere_the_world_beyond_is_seen_and_picked() {
    let (mut gpu, mut scene, plain) = stage();
    let (square, world) = (square(&mut scene, 1.0), scene.world_mut());
    let beyond = world.add(ahead(5.0, square, plain)).unwrap();
    let alone = gpu.draw(&mut scene).unwrap();
    let world = scene.world_mut();
    let glowing = world.add_material(Material { halo: Some(Halo::default()), ..unlit() }).unwrap();
    let ball = world.add_mesh(&shapes::goldberg(2, 1).unwrap()).unwrap();
    for distance in [0.0, 0.5] {
        world.add(ahead(distance, ball, glowing)).unwrap();
    }
    assert_eq!(world.pick(world.gaze()).map(|hit| (hit.object, hit.distance)), Some((beyond, 5.0)));
    assert!(gpu.draw(&mut scene).unwrap() == alone);
}

#[test]
fn a_link_follows_its_curve_though_both_ends_are_out_of_view() {
    let (mut gpu, mut scene, plain) = stage();
    let (square, world) = (square(&mut scene, 1.0), scene.world_mut());
    let end = |x| Object { position: Vec3::new(x, -9.0, -10.0), ..Object::new(square, plain) };
    let ends = [-6.0, 6.0].map(|x| world.add(end(x)).unwrap());
    world.add_link(Link { bend: Vec3::Y * 9.0, width: 1.0, ..Link::new(ends, plain) }).unwrap();
    for link_segments in [2, 40] {
        let detail = Detail { full_from_px: 0.0, link_segments };
        scene.world_mut().configure(|settings| settings.detail = detail).unwrap();
        let picture = gpu.draw(&mut scene).unwrap();
        // A quarter of the way along, the parabola is 2.25 units below its top, and a chord 4.5.
        let [on_curve, on_chord] = [83, 107].map(|y| at(&picture, [48, y])[0] > 150);
        assert_eq!([on_curve, on_chord], [link_segments == 40, link_segments == 2]);
    }
    scene.world_mut().remove(ends[0]).unwrap();
    assert!(gpu.draw(&mut scene).unwrap().iter().all(|&pixel| pixel == BLACK));
}

#[test]
fn the_network_takes_two_calls_an_eye_and_survives_glows_backdrops_and_a_lost_context() {
    let (mut gpu, mut scene, _) = stage();
    let network = Network::new(&mut scene, Layout::generate(1, 400)).unwrap();
    let viewer = Viewer { eye_gap: 0.3, field_of_view: 1.6, ..Viewer::default() };
    scene.world_mut().set_viewer(viewer).unwrap();
    let first = gpu.draw(&mut scene).unwrap();
    assert_eq!(scene.last_frame().stats.draw_calls, 4);
    assert!(scene.draw_changes().passes.is_empty());
    let light = |picture: &[Rgba]| picture.iter().map(|pixel| f32::from(pixel[2])).sum::<f32>();

    let mut glowing = |glow| {
        scene.world_mut().configure(|settings| settings.glow = glow).unwrap();
        light(&gpu.draw(&mut scene).unwrap())
    };
    let ratio = glowing(Glow::PostProcess { radius: 4.0, strength: 0.5 }) / glowing(Glow::None);
    assert!((ratio - 1.5).abs() < 0.05, "{ratio}");
    glowing(Glow::Halos);

    let panel = scene.add_layer("panel", LayerOptions::default()).unwrap();
    let area = Some(lissom::Rect::new([0.0, 0.0], [160.0, 60.0]));
    scene
        .set_backdrop(
            panel,
            Backdrop::Blur(Blur { radius: 3.0, live: true, area, ..Blur::default() }),
        )
        .unwrap();
    let (blurred, half) = (gpu.draw(&mut scene).unwrap(), first.len() / 2);
    assert!(blurred[half..] == first[half..] && blurred[..half] != first[..half]);
    assert!((light(&blurred[..half]) / light(&first[..half]) - 1.0).abs() < 0.08);
    scene.remove_layer(panel).unwrap();

    network.pulse(&mut scene, 0.0);
    scene.context_lost();
    assert!(Headless::new(SIZE).unwrap().draw(&mut scene).unwrap() == first);
}

//! The 3D world's shapes, limits and cost. Its pictures are tested with the other pixels.

use std::collections::HashSet;

use lissom::world::{
    Detail, Eye, Geometry, Halo, Link, Mat4, Material, Object, StandIn, Vec3, shapes,
};
use lissom::{Error, Order};

use crate::stage;

#[test]
fn goldberg_polyhedra_are_closed_and_have_their_number_of_faces() {
    for (m, n) in (0..5).flat_map(|m| (0..4).map(move |n| (m, n))).skip(1).chain([(12, 0), (6, 6)])
    {
        let Geometry { positions, indices, .. } = shapes::goldberg(m, n).unwrap();
        let hexagons = 10 * (m * m + m * n + n * n - 1) as usize;
        assert_eq!(positions.len(), 12 * 5 + hexagons * 6, "GP({m}, {n})");
        let corner = |index: u32| positions[index as usize].to_array().map(f32::to_bits);
        let sides = |&[a, b, c]: &[u32; 3]| [[a, b], [b, c], [c, a]].map(|ends| ends.map(corner));
        let edges: HashSet<_> = indices.as_chunks().0.iter().flat_map(sides).collect();
        assert_eq!(edges.len(), indices.len(), "GP({m}, {n})");
        assert!(edges.iter().all(|&[from, to]| edges.contains(&[to, from])), "GP({m}, {n})");
    }
}

#[test]
fn bad_meshes_and_eyes_are_errors_and_bad_numbers_in_bulk_are_not_drawn() {
    let mut scene = stage(Order::Depth).0;
    let world = scene.world_mut();
    let good =
        Geometry { positions: Vec3::AXES.into(), indices: vec![0, 1, 2], ..Geometry::default() };
    let faults = [
        (Geometry::default(), "needs a triangle"),
        (Geometry { positions: vec![Vec3::X, Vec3::ZERO, -Vec3::X], ..good.clone() }, "in line"),
        (Geometry { indices: vec![0, 1, 3], ..good.clone() }, "beyond its last vertex"),
        (Geometry { indices: vec![0, 1], ..good.clone() }, "in threes"),
        (Geometry { normals: vec![Vec3::X], ..good.clone() }, "one for every position"),
        (Geometry { positions: vec![Vec3::NAN; 3], ..good.clone() }, "finite"),
    ];
    for (geometry, words) in faults {
        assert!(world.add_mesh(&geometry).unwrap_err().to_string().contains(words), "{words}");
    }
    let flat = Eye { view: Mat4::IDENTITY, projection: Mat4::IDENTITY };
    for eyes in [&[][..], &[flat], &[Eye { projection: Mat4::ZERO, ..flat }]] {
        assert!(world.set_eyes(eyes).is_err());
    }

    let (mesh, plain) =
        (world.add_mesh(&good).unwrap(), world.add_material(Material::default()).unwrap());
    let object = Object { position: Vec3::NEG_Z * 5.0, ..Object::new(mesh, plain) };
    let ids = [(); 5].map(|()| world.add(object).unwrap());
    let link = world.add_link(Link::new([ids[0], ids[1]], plain)).unwrap();
    let arrays = world.arrays_mut();
    (arrays.positions[1].x, arrays.scales[2].y, arrays.rotations[3].w) =
        (f32::NAN, f32::INFINITY, 0.0);
    world.remove(ids[4]).unwrap();
    assert_eq!(world.remove(ids[4]), Err(Error::Stale("object")));
    scene.draw();
    let world = scene.world_mut();
    assert_eq!((world.cost().objects, world.cost().links), (1, 0));
    world.remove(ids[0]).unwrap();
    assert_eq!(world.link(link), Err(Error::Stale("link")));
}

#[test]
fn detail_goes_by_size_on_screen_and_a_steady_frame_allocates_nothing() {
    let mut scene = stage(Order::Depth).0;
    let world = scene.world_mut();
    let full = world.add_mesh(&shapes::goldberg(2, 1).unwrap()).unwrap();
    let low =
        StandIn { mesh: world.add_mesh(&shapes::hexagon_sphere()).unwrap(), faces_viewer: true };
    world.set_stand_in(full, Some(low)).unwrap();
    let skin = world.add_material(Material { halo: Some(Halo::default()), ..Material::default() });
    let object = Object::new(full, skin.unwrap());
    // These are 208, 21 and 2 pixels across.
    let ends =
        [5.0, 50.0, 500.0].map(|far| world.add(Object { position: Vec3::NEG_Z * far, ..object }));
    let triangles = [1, 2, 3].map(|level| {
        scene
            .world_mut()
            .configure(|settings| settings.detail = Detail::for_effects(level))
            .unwrap();
        scene.draw();
        scene.world().unwrap().cost().triangles_per_eye - (6 + 2 + 2)
    });
    assert_eq!(triangles, [3 * 24, 276 + 2 * 24, 2 * 276 + 24]);

    let [Ok(from), Ok(to), _] = ends else { unreachable!() };
    scene.world_mut().add_link(Link::new([from, to], object.material)).unwrap();
    let mut frame = || {
        scene.world_mut().arrays_mut().positions.rotate_left(1);
        scene.draw();
    };
    (0..4).for_each(|_| frame());
    assert_eq!(allocation_counter::measure(|| (0..4).for_each(|_| frame())).count_total, 0);
}

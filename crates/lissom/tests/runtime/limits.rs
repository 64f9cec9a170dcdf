//! Each stated limit of a scene is met, and one more is refused.

use lissom::map::{Grid, TileStyle};
use lissom::{Content, Error, Mesh, Order, Rect, Sprite, Vec2};

use crate::{packed, stage};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, Error>, words: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn the_table_of_quads_refuses_a_shape_that_does_not_fit_and_takes_it_once_there_is_room() {
    let (mut scene, layer) = stage(Order::Depth);
    let (image, corners) = (packed(&mut scene, [8, 8]), &[Vec2::ZERO, Vec2::X, Vec2::Y][..]);
    let indices = [0, 1, 2].repeat((1 << 18) + 2);
    let mesh = Mesh { image, positions: corners, uvs: corners, indices: &indices };
    let first = scene.add(layer, mesh, Sprite::default()).unwrap();
    assert_refused(scene.add(layer, mesh, Sprite::default()), "524288 quads");
    scene.set_content(first, Content::Nothing).unwrap();
    scene.add(layer, mesh, Sprite::default()).unwrap();
}

#[test]
fn a_grid_a_tile_id_and_a_zoom_have_their_limits() {
    let mut scene = stage(Order::Depth).0;
    let grid = Grid { size: [4096; 2], cell_size: [32; 2], ..Grid::default() };
    assert_refused(scene.add_tilemap(Grid { size: [4097, 4096], ..grid }), "16777216 cells");
    assert_refused(scene.add_tilemap(Grid { cell_size: [2049; 2], ..grid }), "8388608 units");
    let (tilemap, image) = (scene.add_tilemap(grid).unwrap(), packed(&mut scene, [8, 8]));
    scene.add_tile_layer(tilemap, "ground", TileStyle::default()).unwrap();
    scene.define_tile(tilemap, 1 << 20, image, Rect::default()).unwrap();
    assert_refused(scene.define_tile(tilemap, (1 << 20) + 1, image, Rect::default()), "1048576");
    for zoom in [0.9e-6, 1.1e6] {
        assert_refused(scene.camera_mut().set(Vec2::ZERO, zoom), "from 0.000001 to 1000000");
    }
}

#[test]
#[cfg(feature = "3d")]
fn a_world_refuses_more_things_and_finer_shapes_than_it_can_hold() {
    use lissom::world::{Link, MAX_MATERIALS, MAX_OBJECTS, Material, Object, shapes};

    let mut scene = lissom::Scene::new(lissom::Device { max_texture_px: 1, ..Default::default() });
    let world = scene.world_mut();
    assert_refused(world.add_mesh(&shapes::sphere(40, 20).unwrap()), "more vertices than this GPU");
    assert_refused(shapes::sphere(1025, 8), "3 to 1024 meridians");
    assert_refused(shapes::goldberg(7, 6), "between 1 and 12");
    assert_refused(world.configure(|it| it.detail.link_segments = 256), "1 to 255 segments");

    let mesh = world.add_mesh(&shapes::hexagon_sphere()).unwrap();
    let material = (0..MAX_MATERIALS).map(|_| world.add_material(Material::default()).unwrap());
    let object = Object::new(mesh, material.fold(Default::default(), |_, last| last));
    assert_refused(world.add_material(Material::default()), "50,000 materials");
    let objects: Vec<_> = (0..MAX_OBJECTS).map(|_| world.add(object).unwrap()).collect();
    assert_refused(world.add(object), "150,000 objects");
    let link = Link::new([objects[0], objects[1]], object.material);
    (0..MAX_OBJECTS).for_each(|_| _ = world.add_link(link).unwrap());
    assert_refused(world.add_link(link), "150,000 links");
}

//! Grids and tile layers, against slow and obvious geometry.

use lissom::draw::word;
use lissom::map::{Grid, Orientation, Tile, TileStyle, TilemapId};
use lissom::{Device, Error, LayerId, Pixels, Rect, Scene, Sprite, Vec2, polygon};

fn random_grid(seed: u64) -> Grid {
    use Orientation::*;
    let mut random = fastrand::Rng::with_seed(seed);
    let orientation = [Orthogonal, Isometric, Staggered, Hexagonal][seed as usize % 4];
    let size = [random.u32(1..14), random.u32(1..14)];
    Grid {
        first: [random.i32(-9..9), random.i32(-9..9)],
        hex_side: if orientation == Hexagonal { 2 * random.u32(..5) } else { 0 },
        stagger_x: random.bool(),
        stagger_even: random.bool(),
        leftwards: random.bool(),
        upwards: random.bool(),
        ..Grid::new(orientation, size, [2 * random.u32(5..30), 2 * random.u32(5..30)])
    }
}

/// A cell's corners, from its middle.
fn shape(grid: &Grid) -> Vec<Vec2> {
    let (half, side) = (grid.extent() / 2.0, grid.hex_side as f32 / 2.0);
    let (level, upright) = match grid.orientation {
        Orientation::Orthogonal => (half.x, half.y),
        _ if grid.stagger_x => (side, 0.0),
        _ => (0.0, side),
    };
    let right = [(level, -half.y), (half.x, -upright), (half.x, upright), (level, half.y)];
    right.map(Vec2::from).into_iter().chain(right.map(|corner| -Vec2::from(corner))).collect()
}

/// A scene with layers of one tile of 50×70, which overhangs its cell.
fn tiled(grid: Grid, layers: usize) -> (Scene, TilemapId, Vec<LayerId>) {
    let mut scene = Scene::new(Device::default());
    scene.camera_mut().resize([160.0, 96.0], 1.0).unwrap();
    let pixels = Pixels::from_rgba([50, 70], vec![255; 50 * 70 * 4]).unwrap();
    let image = scene.art_mut().add_image(pixels, Default::default()).unwrap();
    let tilemap = scene.add_tilemap(grid).unwrap();
    scene.define_tile(tilemap, 1, image, Rect::new([-8.0, -60.0], [50.0, 70.0])).unwrap();
    let mut add = |number: usize| {
        let layer =
            scene.add_tile_layer(tilemap, &number.to_string(), TileStyle::default()).unwrap();
        scene.set_tiles(layer, grid.first, [(Tile(1), grid.cell_count() as u32)]).unwrap();
        layer
    };
    let layers = (0..layers).map(&mut add).collect();
    (scene, tilemap, layers)
}

fn drawn(scene: &mut Scene) -> Vec<Vec2> {
    let list = scene.draw();
    list.instances.positions.items()[..list.stats.quads].to_vec()
}

#[test]
fn a_point_is_in_the_cell_whose_shape_holds_it() {
    for seed in 0..200 {
        let (grid, mut random) = (random_grid(seed), fastrand::Rng::with_seed(seed));
        let ([min, max], shape) = (grid.bounds(), shape(&grid));
        let boxes = grid.cells().map(|cell| Rect::default().moved(grid.centre(cell).unwrap()));
        let around = boxes.reduce(Rect::union).unwrap().grown(grid.extent() / 2.0);
        assert_eq!(around, Rect { min, max }, "{grid:?}");
        for _ in 0..60 {
            let point = min - 20.0 + (max - min + 40.0) * Vec2::new(random.f32(), random.f32());
            let holds = |&cell: &_| polygon::contains(&shape, point - grid.centre(cell).unwrap());
            assert_eq!(grid.cell_at(point).ok(), grid.cells().find(holds), "{point} in {grid:?}");
        }
    }
}

#[test]
fn culling_keeps_every_tile_in_view_and_few_others_in_drawing_order() {
    for seed in 0..200 {
        let (grid, mut random) = (random_grid(seed), fastrand::Rng::with_seed(seed));
        let (mut scene, ..) = tiled(grid, 1);
        let [min, max] = grid.bounds();
        let to_corner = grid.extent() * Vec2::new(-0.5, 0.5) - Vec2::new(8.0, 60.0);
        let mut all: Vec<_> =
            grid.cells().map(|cell| grid.centre(cell).unwrap() + to_corner).collect();
        let sign = |backwards| if backwards && seed % 4 == 0 { -1 } else { 1 };
        all.sort_by_key(|at| {
            (at.y as i32 * sign(grid.upwards), at.x as i32 * sign(grid.leftwards))
        });
        for _ in 0..8 {
            let corner = min - 200.0 + (max - min + 300.0) * Vec2::new(random.f32(), random.f32());
            scene.camera_mut().set(corner, 0.5 + 2.0 * random.f32()).unwrap();
            let (view, drawn) = (scene.camera().view(), drawn(&mut scene));
            let touches = |at: Vec2, view: Rect| Rect::new(at, [50.0, 70.0]).overlaps(view);
            let wanted = all.iter().filter(|&&at| touches(at, view) || drawn.contains(&at));
            assert_eq!(wanted.copied().collect::<Vec<_>>(), drawn, "{grid:?}");
            assert!(drawn.iter().all(|&at| touches(at, view.grown(view.size() / 8.0))));
        }
    }
}

#[test]
fn layers_share_one_culling_result_and_carry_no_colour_unless_tinted() {
    let grid = Grid::new(Orientation::Isometric, [900, 900], [64, 32]);
    let (mut scene, tilemap, layers) = tiled(grid, 3);
    scene.camera_mut().look_at(grid.centre([450, 450]).unwrap()).unwrap();
    let list = scene.draw();
    assert_eq!((list.stats.draw_calls, list.stats.quads), (1, 3 * list.stats.examined));
    assert_eq!(list.batches[0].uses & (word::TINT | word::AXES), 0);

    scene.camera_mut().pan([2.0, 1.0]).unwrap();
    let stats = *scene.draw().stats;
    assert_eq!((stats.uploaded_bytes, stats.examined), (0, 0));
    assert!(scene.draw_changes().passes.is_empty() && scene.rest_s().is_infinite());
    scene.camera_mut().pan([-2.0, -1.0]).unwrap();
    assert!(!scene.draw_changes().passes.is_empty());
    scene.set_tile(layers[2], [450, 450], Tile::NONE).unwrap();
    assert_eq!(scene.draw_changes().stats.quads, stats.quads - 1);

    let mut pan = || {
        for step in [300.0, -300.0, 300.0, -300.0] {
            scene.camera_mut().pan([step, step]).unwrap();
            scene.draw();
        }
    };
    pan();
    assert_eq!(allocation_counter::measure(pan).count_total, 0);

    let style = TileStyle { tint: [255, 0, 0, 128], ..TileStyle::default() };
    let tinted = scene.add_tile_layer(tilemap, "tinted", style).unwrap();
    scene.set_tile(tinted, [450, 450], Tile(1)).unwrap();
    assert_ne!(scene.draw().batches[0].uses & word::TINT, 0);
    scene.remove_tilemap(tilemap).unwrap();
    assert_eq!((scene.draw().stats.quads, scene.layer("tinted")), (0, None));
}

#[test]
fn parallax_moves_tiles_sprites_and_taps_alike() {
    let (mut scene, _, layers) = tiled(Grid::new(Orientation::Orthogonal, [1, 1], [32, 32]), 1);
    let pixels = Pixels::from_rgba([8, 8], vec![255; 256]).unwrap();
    let image = scene.art_mut().add_image(pixels, Default::default()).unwrap();
    let sprite = scene.add(layers[0], image, Sprite::at([20.0, 20.0])).unwrap();
    scene.set_parallax(layers[0], [0.0, 0.5], [80.0, 48.0]).unwrap();
    let at_rest = drawn(&mut scene);
    scene.camera_mut().set([1000.0, 20.0], 1.0).unwrap();
    let moved: Vec<_> = at_rest.iter().map(|at| at + Vec2::new(1000.0, 10.0)).collect();
    assert_eq!((drawn(&mut scene), moved.len()), (moved, 2));
    assert_eq!(scene.pick([24.0, 14.0]), Some(sprite));
}

#[test]
fn a_cell_off_the_grid_or_an_unknown_tile_is_an_error_that_changes_nothing() {
    let grid = Grid::new(Orientation::Hexagonal, [3, 2], [32, 32]);
    let (mut scene, _, layers) = tiled(grid, 1);
    for cell in [[3, 0], [0, 2], [-1, 0], [i32::MIN, i32::MAX]] {
        assert!(matches!(scene.set_tile(layers[0], cell, Tile(1)), Err(Error::OffGrid(_))));
        assert!(scene.tile(layers[0], cell).is_err() && grid.centre(cell).is_err());
    }
    let message = scene.tile(layers[0], [3, 0]).unwrap_err().to_string();
    assert_eq!(message, "The cell 3, 0 is off the grid, which runs from 0, 0 to 2, 1.");
    for far in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN] {
        assert!((0..4).all(|seed| random_grid(seed).cell_at([far, far]).is_err()));
    }
    let mut set = |runs: [(Tile, u32); 2]| scene.set_tiles(layers[0], [0, 0], runs);
    assert_eq!(set([(Tile::NONE, 2), (Tile(2), 1)]), Err(Error::UnknownTile(2)));
    assert!(set([(Tile::NONE, 2), (Tile(1), 5)]).is_err());
    assert_eq!(scene.tiles(layers[0]).unwrap(), [Tile(1); 6]);
    for size in [[0, 1], [u32::MAX; 2]] {
        assert!(scene.add_tilemap(Grid { size, ..grid }).is_err());
        assert!(scene.add_tilemap(Grid { cell_size: size, ..grid }).is_err());
    }
}

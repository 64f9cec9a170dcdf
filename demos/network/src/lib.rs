//! A network of glowing nodes around the player. The demo, its tests and its benchmark share it.

mod layout;

pub use layout::{Edge, Layout, Node};
use lissom::world::{Glow, Halo, Link, Material, Object, ObjectId, StandIn, Surface, Vec3, shapes};
use lissom::{Error, ImageOptions, Scene, WHITE};

/// The size of the demo's network. It has twice as many links.
pub const NODES: usize = 5000;
/// A real glow that reaches about as far as the halos do, on a screen 1440 units high.
pub const POST_PROCESS: Glow = Glow::PostProcess { radius: 12.0, strength: 1.2 };

/// A layout, in a scene's world.
pub struct Network {
    layout: Layout,
    /// The node that is lit up.
    pub chosen: Option<ObjectId>,
}

impl Network {
    /// Fills a world that has no objects yet.
    pub fn new(scene: &mut Scene, layout: Layout) -> Result<Self, Error> {
        scene.display.background = [3, 5, 14, 255];
        let image = Some(scene.art_mut().add_image(shapes::hexagons(), ImageOptions::default())?);
        let world = scene.world_mut();
        world.configure(|settings| settings.dimming_distance = 80.0)?;
        let ball = StandIn { mesh: world.add_mesh(&shapes::hexagon_sphere())?, faces_viewer: true };
        let mut meshes = Vec::new();
        for [m, n] in layout.polyhedra {
            let mesh = world.add_mesh(&shapes::goldberg(m, n)?)?;
            world.set_stand_in(mesh, Some(ball))?;
            meshes.push(mesh);
        }
        let unlit = Material { lit: false, ..Material::default() };
        let skin = world.add_material(Material { image, halo: Some(Halo::default()), ..unlit })?;
        // In a queue of their own, links need no sorting.
        let beam =
            world.add_material(Material { surface: Surface::Additive, queue: 1, ..unlit })?;

        let objects =
            layout.nodes.iter().map(|node| world.add(Object::new(meshes[node.kind], skin)));
        let objects = objects.collect::<Result<Vec<_>, _>>()?;
        for &Edge { ends, bend } in &layout.edges {
            let [red, green, blue] = layout.nodes[ends[0]].colour;
            let link = Link::new(ends.map(|end| objects[end]), beam);
            world.add_link(Link { bend: bend.into(), colour: [red, green, blue, 170], ..link })?;
        }
        let network = Self { layout, chosen: None };
        network.pulse(scene, 0.0);
        Ok(network)
    }

    /// Swells, lifts and brightens every node as it is at a time.
    pub fn pulse(&self, scene: &mut Scene, time_s: f32) {
        let world = scene.world_mut();
        let chosen = self.chosen.and_then(|chosen| world.index(chosen).ok());
        let arrays = world.arrays_mut();
        for (index, node) in self.layout.nodes.iter().enumerate() {
            let beat = (2.0 * time_s + node.phase).sin();
            arrays.positions[index] = Vec3::from(node.position) + Vec3::Y * 0.15 * beat;
            arrays.scales[index] = Vec3::splat(node.radius * (1.0 + 0.1 * beat));
            let [red, green, blue] =
                node.colour.map(|part| (f32::from(part) * (0.85 + 0.15 * beat)) as u8);
            arrays.colours[index] =
                if chosen == Some(index) { WHITE } else { [red, green, blue, 255] };
        }
    }
}

//! Where the nodes lie and which are linked. The browser's demo reads the same, as JSON.

use std::collections::HashSet;

use fastrand::Rng;
use lissom::world::Vec3;
use serde::Serialize;

/// Nodes lie between these distances from the player.
const SHELL: [f32; 2] = [14.0, 64.0];
const CLUSTERS: usize = 90;
const COLOURS: [[u8; 3]; 5] =
    [[40, 200, 255], [60, 120, 255], [50, 240, 190], [255, 70, 170], [255, 170, 50]];

/// A glowing polyhedron.
#[derive(Clone, Copy, Serialize)]
pub struct Node {
    /// Where it rests.
    pub position: [f32; 3],
    /// Its radius at rest.
    pub radius: f32,
    /// An index into [`Layout::polyhedra`].
    pub kind: usize,
    /// Red, green and blue.
    pub colour: [u8; 3],
    /// Its place in the pulse, in radians. The pulse spreads from the middle of each cluster.
    pub phase: f32,
}

/// A curve between two nodes.
#[derive(Clone, Copy, Serialize)]
pub struct Edge {
    /// Indices into [`Layout::nodes`].
    pub ends: [usize; 2],
    /// How far its middle lies from that of a straight line.
    pub bend: [f32; 3],
}

/// A network.
#[derive(Serialize)]
pub struct Layout {
    /// The m and n of each kind of Goldberg polyhedron, the smallest first.
    pub polyhedra: [[u32; 2]; 3],
    /// The nodes.
    pub nodes: Vec<Node>,
    /// Two for each node.
    pub edges: Vec<Edge>,
}

fn any_direction(rng: &mut Rng) -> Vec3 {
    let (height, (sine, cosine)) =
        (rng.f32() * 2.0 - 1.0, (rng.f32() * std::f32::consts::TAU).sin_cos());
    Vec3::new(cosine, 0.0, sine) * (1.0 - height * height).sqrt() + Vec3::Y * height
}

impl Layout {
    /// Clusters of nodes, each around a large one. `count` must be 16 or more.
    pub fn generate(seed: u64, count: usize) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut nodes = Vec::<Node>::new();
        while nodes.len() < count {
            let node = if nodes.len() < CLUSTERS.min(count / 8) {
                let position = any_direction(rng) * (SHELL[0] + 6.0 + rng.f32() * 38.0);
                let (colour, phase) =
                    (COLOURS[rng.usize(..5).min(rng.usize(..7))], rng.f32() * 6.0);
                Node {
                    position: position.into(),
                    radius: 1.0 + rng.f32() * 0.6,
                    kind: 2,
                    colour,
                    phase,
                }
            } else {
                let (hub, away) =
                    (nodes[rng.usize(..CLUSTERS.min(count / 8))], 2.5 + rng.f32() * 9.0);
                let kind = usize::from(rng.u8(..6) == 0);
                let position = (Vec3::from(hub.position) + any_direction(rng) * away).into();
                let radius = [0.17, 0.42][kind] * (1.0 + rng.f32() * 0.6);
                Node { position, radius, kind, phase: hub.phase - away * 0.5, ..hub }
            };
            let position = Vec3::from(node.position);
            let is_apart = |other: &Node| {
                position.distance(other.position.into()) > 1.6 * (node.radius + other.radius) + 0.5
            };
            if (SHELL[0]..SHELL[1]).contains(&position.length()) && nodes.iter().all(is_apart) {
                nodes.push(node);
            }
        }
        Self { polyhedra: [[2, 1], [3, 0], [2, 2]], edges: link(rng, &nodes), nodes }
    }
}

/// Links each node to the two nearest that it is not yet linked to. Large nodes count as nearer.
fn link(rng: &mut Rng, nodes: &[Node]) -> Vec<Edge> {
    let (mut edges, mut linked) = (Vec::new(), HashSet::new());
    for (from, node) in nodes.iter().enumerate().flat_map(|pair| [pair; 2]) {
        let start = Vec3::from(node.position);
        let mut nearest = (f32::INFINITY, from);
        for (to, other) in nodes.iter().enumerate() {
            let remoteness = start.distance_squared(other.position.into()) / other.radius;
            if remoteness < nearest.0
                && to != from
                && !linked.contains(&(from.min(to), from.max(to)))
            {
                nearest = (remoteness, to);
            }
        }
        let (to, span) = (nearest.1, Vec3::from(nodes[nearest.1].position) - start);
        linked.insert((from.min(to), from.max(to)));
        edges.push(Edge { ends: [from, to], bend: (span.cross(any_direction(rng)) * 0.2).into() });
    }
    edges
}

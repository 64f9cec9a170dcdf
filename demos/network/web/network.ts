// Puts the layout that the native demo prints into a world.

import type { Object3d, Vector, World } from "lissom/3d";

export interface Layout {
  polyhedra: [number, number][];
  nodes: { position: Vector; radius: number; kind: number; colour: Vector; phase: number }[];
  edges: { ends: [number, number]; bend: Vector }[];
}

/** Every node at one moment, as the world's bulk calls take them. */
export interface Pose {
  positions: Float32Array;
  scales: Float32Array;
  colours: Uint8ClampedArray;
}

export function newPose({ nodes: { length } }: Layout): Pose {
  const [positions, scales] = [new Float32Array(3 * length), new Float32Array(3 * length)];
  return { positions, scales, colours: new Uint8ClampedArray(4 * length).fill(255) };
}

/** Swells, lifts and brightens every node as it is at a time. */
export function pulse({ nodes }: Layout, seconds: number, pose: Pose): Pose {
  nodes.forEach(({ position, radius, colour, phase }, node) => {
    const beat = Math.sin(2 * seconds + phase);
    for (const axis of [0, 1, 2] as const) {
      pose.positions[3 * node + axis] = position[axis] + (axis === 1 ? 0.15 * beat : 0);
      pose.scales[3 * node + axis] = radius * (1 + 0.1 * beat);
      pose.colours[4 * node + axis] = colour[axis] * (0.85 + 0.15 * beat);
    }
  });
  return pose;
}

export function show(world: World, { positions, scales, colours }: Pose): void {
  world.setPositions(positions);
  world.setScales(scales);
  world.setColours(colours);
}

/** Fills a world that has no objects yet. */
export function populate(world: World, { polyhedra, nodes, edges }: Layout): void {
  const ball = world.addHexagonSphere();
  const meshes = polyhedra.map((kind) =>
    world.addGoldberg(...kind).setStandIn(ball, { facesViewer: true }),
  );
  const skin = world.addMaterial({ image: world.addHexagons(), lit: false, halo: {} });
  // In a queue of their own, links need no sorting.
  const beam = world.addMaterial({ surface: "additive", queue: 1 });
  const objects = nodes.map(({ kind }) => world.add(meshes[kind] ?? ball, skin));
  for (const { ends, bend } of edges) {
    const [from, to] = ends.map((end) => objects[end]) as [Object3d, Object3d];
    const [red, green, blue] = nodes[ends[0]]?.colour ?? [0, 0, 0];
    world.addLink(from, to, beam, {
      bend,
      colour: (red << 16) | (green << 8) | blue,
      opacity: 2 / 3,
    });
  }
}

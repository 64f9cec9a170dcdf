// The demo in a page: looking around, picking, and the switches.

import { createScene } from "lissom";
import { module3d, type Vector, World } from "lissom/3d";
import { detectTier } from "lissom/tier";
import { type Layout, newPose, populate, pulse, show } from "./network.js";

const RADIANS_PER_UNIT = 0.003;
const REAL_GLOW = { radius: 8, strength: 1.2 };

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const form = document.querySelector("form") as HTMLFormElement;
const control = (name: string) => form.elements.namedItem(name) as HTMLInputElement;

const [scene, tier, layout] = await Promise.all([
  createScene(canvas, { module: module3d(), background: 0x03050e, maxPixelRatio: 2 }),
  detectTier(),
  fetch("layout.json").then((response): Promise<Layout> => response.json()),
]);
const world = new World(scene, { dimmingDistance: 80 });
const pose = newPose(layout);
populate(world, layout);

function obeySwitches(): void {
  const isStereo = control("stereo").checked;
  const glow = control("glow").checked ? REAL_GLOW : "halos";
  world.set({ detail: Number(control("detail").value) || tier.settings.effects, glow });
  world.setViewer({ eyeGap: isStereo ? 0.3 : 0, fieldOfView: isStereo ? 1.6 : 1.05 });
  document.body.classList.toggle("stereo", isStereo);
}
form.addEventListener("change", obeySwitches);
obeySwitches();

const turn = { left: 0, up: 0 };
const pointer = { x: 0, y: 0 };
canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  Object.assign(pointer, { x: offsetX, y: offsetY });
});
canvas.addEventListener("pointermove", ({ offsetX: x, offsetY: y, buttons }) => {
  if (buttons) {
    turn.left += (x - pointer.x) * RADIANS_PER_UNIT;
    turn.up = Math.min(Math.max(turn.up + (y - pointer.y) * RADIANS_PER_UNIT, -1.5), 1.5);
  }
  Object.assign(pointer, { x, y });
});

scene.start((seconds) => {
  turn.left -= 0.03 * seconds;
  const level = -Math.cos(turn.up);
  const aim: Vector = [level * Math.sin(turn.left), Math.sin(turn.up), level * Math.cos(turn.left)];
  world.setViewer({ aim });
  show(world, pulse(layout, scene.time, pose));
  const hit = control("stereo").checked ? world.pickGaze() : world.pick(pointer.x, pointer.y);
  if (hit) hit.object.colour = 0xffffff;

  const { drawCallsPerEye, trianglesPerEye, objects } = world.stats;
  const cost = `${objects} nodes, ${trianglesPerEye} triangles and ${drawCallsPerEye} draw calls an eye`;
  control("cost").value = hit ? `${cost}. Node ${hit.object.index}` : cost;
});

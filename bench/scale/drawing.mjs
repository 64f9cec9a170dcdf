// The drawing runtime through its TypeScript API, from tiny to tenfold. Prints growths as JSON.
//
// Usage: node drawing.mjs SEED [PATTERN]. The jobs are those of `src/scale/drawing`, and the pattern
// picks among the scenarios.

import fs from "node:fs";
import { module3d, World } from "../../npm/dist/3d/index.js";
import { loadAssets } from "../../npm/dist/assets/index.js";
import { Prefab } from "../../npm/dist/index.js";
import { Tilemap } from "../../npm/dist/map/index.js";
import { loadSkeleton } from "../../npm/dist/skeleton.js";
import { loadFont } from "../../npm/dist/text.js";
import { wasmFile } from "../../tests/render/modules.mjs";
import { measure, SCREEN, white } from "./trial.mjs";

const LAMP = new URL("../../crates/lissom/tests/runtime/samples/lamp-1.bin", import.meta.url);

const list = (length, make) => Array.from({ length }, (_, at) => make(at));
const pace = (walker) => (walker % 5) * 0.5 - 1;

function city({ sprites, scene, layer, image, roll, scatter, each, frames }) {
  const homes = scatter(sprites);
  const all = each("add_sprites", "sprite", homes, (home) => layer.add(image, home));
  const speed = Math.sqrt(20_000 / sprites);
  const walk = (frame) => {
    for (let at = 0; at < sprites; at++)
      all[at].moveTo(homes[at].x + frame, homes[at].y + pace(at) * speed * frame);
    scene.camera.pan(-5, 0);
  };
  frames("move_sprites", "sprite", sprites, walk);
  const taps = 200;
  frames("pick", "tap", taps, () => {
    for (let tap = 0; tap < taps; tap++)
      scene.pick((tap / taps) * SCREEN.width, (tap / taps) * SCREEN.height);
  });
  scene.camera.zoom = 0.05;
  frames("sort_all_in_view", "sprite", sprites, walk);
  each("shuffle_depths", "sprite", all, (sprite) => (sprite.depth = 1e4 * roll()));
  const other = scene.addLayer("other");
  each("change_layer", "sprite", all, (sprite) => (sprite.layer = other));
  each("remove_sprites", "sprite", all, (sprite) => sprite.destroy());
}

function groups({ sprites, scene, layer, image, scatter, each, frames }) {
  const part = { layer, content: image };
  const prefab = new Prefab(scene, { body: part, hat: part });
  const [first, second] = [scene.addGroup(), scene.addGroup({ x: 9 })];
  const all = each("add_groups", "group", scatter(sprites / 2), ({ x, y }) =>
    prefab.add({ x, y, group: first }),
  );
  frames("move_groups", "group", all.length, () => {
    for (const group of all) group.y += 1;
  });
  each("reparent_groups", "group", all, (group) => (group.group = second));
  each("remove_groups", "group", all, (group) => group.destroy());
}

function layers({ sprites, scene, image, each }) {
  const names = list(sprites / 200, (at) => `layer ${at}`);
  const all = each("add_layers", "layer", names, (name) => {
    const layer = scene.addLayer(name);
    for (let step = 0; step < 10; step++) layer.add(image, { x: step });
    return layer;
  });
  each("remove_layers", "layer", all, (layer) => layer.destroy());
}

async function labels({ sprites, scene, files, layer, scatter, each, frames }) {
  const glyph = (at) =>
    `char id=${48 + at} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=5`;
  const lines = ["common lineHeight=12", 'page id=0 file="font.png"', ...list(10, glyph)];
  files.set("font.fnt", lines.join("\n"));
  const font = await loadFont(scene, "font.fnt");
  const all = each("add_labels", "label", scatter(sprites / 10), (home) =>
    layer.add(font.text("1000"), home),
  );
  frames("change_labels", "label", all.length, (frame) => {
    for (const label of all) label.show(font.text(`${1000 + frame}`));
  });
}

async function tiles({ sprites, scene, image, roll, time, each }) {
  const side = Math.floor(4096 * Math.sqrt(sprites / 200_000));
  const any = (end) => Math.floor(end * roll());
  const grid = { orientation: "orthogonal", size: [side, side], cellSize: [32, 32] };
  const tilemap = new Tilemap(scene, grid);
  for (let id = 1; id <= 8; id++) tilemap.defineTile(id, image);
  const row = Uint32Array.from({ length: side }, () => 1 + any(8));
  const layer = await time("fill_tiles", "cell", side * side, () => {
    const layer = tilemap.addTileLayer("ground");
    for (let y = 0; y < side; y++) layer.setTiles(0, y, row);
    return layer;
  });
  const cells = list(2000, () => [any(40), any(22)]);
  each("edit_tiles", "cell", cells, ([x, y]) => layer.setTile(x, y, 1));
}

function atlas({ sprites, scene, roll, each }) {
  const kinds = list(33, (at) => white(16 + at));
  const pictures = list(sprites / 10, () => kinds[Math.floor(33 * roll())]);
  const all = each("pack_images", "image", pictures, (pixels) => scene.addImage(pixels));
  each("remove_images", "image", all, (image) => image.destroy());
}

async function manifest({ sprites, scene, files, time }) {
  const paths = list(sprites / 2, (at) => `art/${at % 97}/${at}.png`);
  const images = Object.fromEntries(
    paths.map((path, texture) => [path, { size: [4, 4], texture }]),
  );
  const textures = paths.map((file) => ({ size: [4, 4], plain: { file, bytes: 99 } }));
  files.set("manifest.json", JSON.stringify({ version: 1, images, textures }));
  // Rust's assets make every image known at once, so these are made to.
  const assets = await time("load_manifest", "file", paths.length, async () => {
    const assets = await loadAssets(scene, "manifest.json");
    for (const path of paths) assets.image(path);
    return assets;
  });
  // Half of them must make way again.
  scene.setTextureBudget(32 * paths.length);
  await time("load_textures", "file", paths.length, () => assets.preload(paths));
}

async function skeletons({ sprites, scene, layer, image, scatter, each, frames }) {
  const compiled = (_kind, _path, read) => read(fs.readFileSync(LAMP));
  const options = { sharedFps: 30, wasm: wasmFile("skeleton") };
  const lamp = await loadSkeleton({ scene, image: () => image, compiled }, "lamp", options);
  scene.camera.zoom = 0.05;
  const all = each("add_skeletons", "skeleton", scatter(sprites / 10), (home) =>
    layer.add(lamp.animation("slide"), home),
  );
  frames("share_poses", "skeleton", all.length, () => {});
  each("start_fades", "skeleton", all, (sprite) => lamp.play(sprite, "lift", { fade: 9 }));
  frames("pose_skeletons", "skeleton", all.length, () => {});
  lamp.destroy();
}

function objects({ sprites, scene, roll, each, frames }) {
  const world = new World(scene);
  const [ball, glowing] = [world.addHexagonSphere(), world.addMaterial({ halo: {} })];
  const homes = list(sprites / 4, () => list(3, () => 200 * roll() - 100));
  let last;
  const all = each("add_objects", "object", homes, (position) => {
    const object = world.add(ball, glowing, { position });
    world.addLink(last ?? object, object, glowing);
    last = object;
    return object;
  });
  const positions = Float32Array.from(homes.flat());
  frames("move_objects", "object", all.length, () => {
    for (let at = 1; at < positions.length; at += 3) positions[at] += 500 / all.length;
    world.setPositions(positions);
  });
  each("remove_objects", "object", all, (object) => object.destroy());
}

const [seed, pattern = ""] = process.argv.slice(2);
const scenarios = [city, groups, layers, labels, tiles, atlas, manifest, skeletons, objects];
const chosen = scenarios.filter(({ name }) => new RegExp(pattern).test(name));
// A process has one core module, so all play on the one that has 3D.
console.log(JSON.stringify(await measure(chosen, Number(seed), module3d(wasmFile("core3d")))));

// PixiJS: its sprites with its own culler, with a hand-written one, or its particles.

import * as PIXI from "/peers/pixi.js/dist/pixi.min.mjs";
import { handCuller } from "./culler.js";

/** A particle container takes one texture, so the pictures go side by side on a sheet. */
function particles({ pictures, kinds, positions, movers }, stage) {
  const { width, height } = pictures[0];
  const sheet = Object.assign(document.createElement("canvas"), {
    width: width * pictures.length,
    height,
  });
  for (const [at, picture] of pictures.entries())
    sheet.getContext("2d").drawImage(picture, at * width, 0);
  const { source } = PIXI.Texture.from(sheet);
  const frames = pictures.map(
    (_, at) =>
      new PIXI.Texture({ source, frame: new PIXI.Rectangle(at * width, 0, width, height) }),
  );
  const all = kinds.map(
    (kind) => new PIXI.Particle({ texture: frames[kind], anchorX: 0.5, anchorY: 1 }),
  );
  const container = stage.addChild(
    new PIXI.ParticleContainer({ dynamicProperties: { position: true } }),
  );
  for (const particle of all) container.addParticle(particle);
  return () => {
    for (let at = 0; at < movers; at++) {
      all[at].x = positions[2 * at];
      all[at].y = positions[2 * at + 1];
    }
  };
}

function sprites(world, stage, way) {
  const { canvas, pictures, kinds, positions, movers, isCity } = world;
  const textures = pictures.map((picture) => PIXI.Texture.from(picture));
  // As a render group, the world is moved on the GPU.
  const container = stage.addChild(
    new PIXI.Container({ isRenderGroup: isCity, sortableChildren: isCity }),
  );
  const all = kinds.map(
    (kind) =>
      new PIXI.Sprite({ texture: textures[kind], anchor: { x: 0.5, y: 1 }, cullable: isCity }),
  );
  const engine = {
    show: (at) => container.addChild(all[at]),
    hide: (at) => container.removeChild(all[at]),
    move(at) {
      all[at].position.set(positions[2 * at], positions[2 * at + 1]);
      if (isCity) all[at].zIndex = positions[2 * at + 1];
    },
  };
  const cull = way === "culled" && handCuller(world, engine);
  for (const at of all.keys()) {
    engine.move(at);
    if (!cull) engine.show(at);
  }
  // The culler goes by the last frame's transforms, so it needs a margin.
  const view = new PIXI.Rectangle(0, 0, canvas.width, canvas.height).pad(8);
  return (cameraX, cameraY) => {
    container.position.set(-cameraX, -cameraY);
    if (cull) return cull(cameraX, cameraY);
    for (let at = 0; at < movers; at++) engine.move(at);
    if (isCity) PIXI.Culler.shared.cull(stage, view);
  };
}

export async function create(world, way) {
  const { canvas } = world;
  const { width, height } = canvas;
  const renderer = await PIXI.autoDetectRenderer({
    canvas,
    width,
    height,
    preference: "webgl",
    antialias: false,
  });
  PIXI.Ticker.system.stop();
  const stage = new PIXI.Container({ eventMode: "none" });
  const update = (way === "particles" ? particles : sprites)(world, stage, way);
  function frame(cameraX, cameraY) {
    update(cameraX, cameraY);
    renderer.render(stage);
  }
  return { gl: renderer.gl, frame };
}

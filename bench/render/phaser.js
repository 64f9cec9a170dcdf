// Phaser: its images as they are, or with a hand-written culler, since it has none for them.

import * as Phaser from "/peers/phaser/dist/phaser.esm.min.js";
import { handCuller } from "./culler.js";

export async function create(world, way) {
  const { canvas, pictures, kinds, positions, movers, isCity } = world;
  const { width, height } = canvas;
  const scene = await new Promise((resolve) => {
    const create = function () {
      resolve(this);
    };
    const quiet = { banner: false, audio: { noAudio: true }, render: { antialiasGL: false } };
    new Phaser.Game({ type: Phaser.WEBGL, canvas, width, height, scene: { create }, ...quiet });
  });
  const { game } = scene;
  // The loop starts after the scene has been created.
  await new Promise((resolve) => setTimeout(resolve, 100));
  game.loop.stop();

  for (const [at, picture] of pictures.entries()) scene.textures.addImage(`picture${at}`, picture);
  const all = kinds.map((kind) =>
    scene.make.image({ key: `picture${kind}` }, false).setOrigin(0.5, 1),
  );
  const engine = {
    show: (at) => all[at].addToDisplayList(),
    hide: (at) => all[at].removeFromDisplayList(),
    move(at) {
      all[at].setPosition(positions[2 * at], positions[2 * at + 1]);
      if (isCity) all[at].depth = positions[2 * at + 1];
    },
  };
  const cull = way === "culled" && handCuller(world, engine);
  for (const at of all.keys()) {
    engine.move(at);
    if (!cull) engine.show(at);
  }

  let time = 0;
  function frame(cameraX, cameraY) {
    scene.cameras.main.setScroll(cameraX, cameraY);
    if (cull) cull(cameraX, cameraY);
    else for (let at = 0; at < movers; at++) engine.move(at);
    time += 1000 / 60;
    game.step(time, 1000 / 60);
  }
  return { gl: game.renderer.gl, frame };
}

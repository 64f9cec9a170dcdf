// Lissom, with a call on each sprite that moves or, in the way called "bulk", one for them all.

import { createScene } from "lissom";

export async function create({ canvas, pictures, kinds, positions, movers, isCity }, way) {
  const scene = await createScene(canvas);
  const layer = scene.addLayer("all", { order: isCity ? "y" : "depth" });
  // The peers have eight textures, so the atlas is not allowed to make them one.
  const images = pictures.map((picture) =>
    scene.addImage(picture.getContext("2d").getImageData(0, 0, picture.width, picture.height), {
      atlas: false,
    }),
  );
  const sprites = kinds.map((kind, at) =>
    layer.add(images[kind], {
      x: positions[2 * at],
      y: positions[2 * at + 1],
      anchorX: 0.5,
      anchorY: 1,
    }),
  );
  const moving = positions.subarray(0, 2 * movers);

  function frame(cameraX, cameraY) {
    if (way === "bulk") {
      layer.setPositions(moving);
    } else {
      for (let at = 0; at < movers; at++)
        sprites[at].moveTo(positions[2 * at], positions[2 * at + 1]);
    }
    if (isCity) scene.camera.moveTo(cameraX, cameraY);
    scene.render(1 / 60);
  }
  return { gl: canvas.getContext("webgl2"), frame };
}

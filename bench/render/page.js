// The game that every engine plays.
//
// An engine's module makes the sprites, and gives `gl` and `frame(cameraX, cameraY)`, which reads
// the positions and draws.

import { countDraws } from "./draws.js";
import { offerPlay } from "./play.js";

/** A house or a figure, with soft edges and a clear border. */
function paint([width, height], index) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d");
  context.fillStyle = `hsl(${index * 45} 60% 65%)`;
  context.fillRect(3, height / 2, width - 6, height / 2 - 2);
  context.fillStyle = `hsl(${index * 45} 50% 30%)`;
  context.fill(new Path2D(`M 2 ${height / 2} L ${width / 2} 2 L ${width - 2} ${height / 2} Z`));
  return canvas;
}

function step(positions, velocities, width, height) {
  for (let at = 0; at < velocities.length; at += 2) {
    const x = positions[at] + velocities[at];
    const y = positions[at + 1] + velocities[at + 1];
    positions[at] = x;
    positions[at + 1] = y;
    if (x < 0 || x > width) velocities[at] = -velocities[at];
    if (y < 0 || y > height) velocities[at + 1] = -velocities[at + 1];
  }
}

/** Sets a run up, and returns an early frame's picture. `window.play` then runs it. */
export async function start(scene, engine, way) {
  const draws = countDraws();

  const plan = await (await fetch(`/scenes/${scene}.json`)).json();
  const [positions, velocities] = [plan.positions, plan.velocities].map(
    (pairs) => new Float32Array(pairs.flat()),
  );
  const [width, height] = plan.screen;
  const canvas = document.body.appendChild(
    Object.assign(document.createElement("canvas"), { width, height }),
  );
  const world = {
    canvas,
    pictures: plan.pictures.map(paint),
    kinds: plan.kinds,
    positions,
    movers: velocities.length / 2,
    isCity: plan.is_city,
  };
  const { gl, frame } = await (await import(`./${engine}.js`)).create(world, way);

  let played = 0;
  const playOne = () => {
    const corner = plan.camera[played++ % plan.camera.length];
    step(positions, velocities, plan.world[0], plan.world[1]);
    frame(corner[0], corner[1]);
  };
  return offerPlay(gl, draws, playOne);
}

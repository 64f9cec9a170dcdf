// The moving stereo scene that both engines draw.
//
// An engine's module gives `gl` and `frame(pose, camera)`, which reads the nodes and draws.

import { newPose, pulse } from "/demo/network.js";
import { ArrayCamera, PerspectiveCamera, Vector4 } from "/peers/three/build/three.module.js";
import { countDraws } from "/render/draws.js";
import { offerPlay } from "/render/play.js";

/** Nodes repeat their pulse, so that working it out is no part of the time. */
const POSES = 60;
const FRAMES_IN_A_TURN = 600;

/** Two eyes, as three.js holds them in WebXR. Lissom is given their matrices. */
function stereoCamera([width, height]) {
  const eyes = [0, 1].map((eye) => {
    const camera = new PerspectiveCamera((1.6 * 180) / Math.PI, width / 2 / height, 0.1, 1000);
    return Object.assign(camera, {
      viewport: new Vector4((eye * width) / 2, 0, width / 2, height),
    });
  });
  return new ArrayCamera(eyes);
}

function turn(camera, radians) {
  camera.cameras.forEach((eye, side) => {
    const across = (side - 0.5) * 0.064;
    eye.position.set(across * Math.cos(radians), 0, -across * Math.sin(radians));
    eye.rotation.y = radians;
    eye.updateMatrixWorld();
  });
}

/** Sets a run up, and returns an early frame's picture. `window.play` then runs it. */
export async function start(engine, way) {
  const draws = countDraws();
  const plan = await (await fetch("/scenes/plan.json")).json();
  const [width, height] = plan.size;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const { gl, frame } = await (await import(`./${engine}.js`)).create(
    document.body.appendChild(canvas),
    plan,
    way,
  );
  const poses = Array.from({ length: POSES }, (_, at) =>
    pulse(plan.layout, (Math.PI * at) / POSES, newPose(plan.layout)),
  );
  const camera = stereoCamera(plan.size);
  let played = 0;
  return offerPlay(gl, draws, () => {
    turn(camera, (2 * Math.PI * played) / FRAMES_IN_A_TURN);
    frame(poses[played++ % POSES], camera);
  });
}

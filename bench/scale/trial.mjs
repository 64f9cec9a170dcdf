// Plays scenarios on scenes whose GL does nothing, and times their jobs.

import { createScene } from "../../npm/dist/index.js";
import { dice } from "../render/dice.js";
import { emptyCaches } from "./caches.mjs";

export const SCREEN = { width: 1280, height: 720 };
const SPRITES = [200, 20_000, 200_000];
const SPRITES_ON_A_SCREEN = 2000;
const [ROUNDS, FRAMES] = [3, 3];
const MAX_TEXTURE_SIZE = 0x0d33;

export function white(side) {
  return { width: side, height: side, data: new Uint8Array(4 * side * side).fill(255) };
}

/** Each call is made up when it is first asked for, and gives an object. */
function idleGl() {
  const gl = {
    getParameter: (name) => (name === MAX_TEXTURE_SIZE ? 2048 : 8),
    getProgramParameter: () => true,
    getShaderInfoLog: () => "",
    isContextLost: () => false,
  };
  const make = (_, name) => (gl[name] = () => gl);
  return Object.setPrototypeOf(gl, new Proxy({}, { get: make }));
}

/** The seconds of the whole process, so that collecting garbage counts. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** A scene with one layer and one image, and ways to time jobs in it that tell `note`. */
async function newTrial(sprites, seed, module, note) {
  const [files, roll] = [new Map(), dice(seed)];
  const host = {
    fetchText: async (name) => files.get(name),
    fetchPicture: async () => ({ width: 4, height: 4, close() {} }),
    watchSize: (_, resize) => resize(SCREEN.width, SCREEN.height, 1) ?? (() => {}),
  };
  const scene = await createScene({ getContext: idleGl }, { host, module });
  const [layer, image] = [scene.addLayer("main", { order: "y" }), scene.addImage(white(32))];
  const screens = Math.ceil(sprites / SPRITES_ON_A_SCREEN);
  const across = Math.floor(Math.sqrt(screens));
  const onScreen = (screen) => ({
    x: ((screen % across) + roll()) * SCREEN.width,
    y: (Math.floor(screen / across) + roll()) * SCREEN.height,
  });
  /** Gives a way to stop the clock, after a frame. */
  const start = (name, unit, units) => {
    emptyCaches();
    const before = cpuSeconds();
    return (outcome) => {
      scene.render(1 / 30);
      note(`ts_${name}`, unit, [units, cpuSeconds() - before]);
      return outcome;
    };
  };
  return {
    ...{ sprites, scene, layer, image, files, roll },
    scatter: (length) =>
      Array.from({ length }, (_, at) => onScreen(Math.floor((at * screens) / length))),
    time: async (name, unit, units, work) => start(name, unit, units)(await work()),
    each: (name, unit, things, step) => start(name, unit, things.length)(things.map(step)),
    frames(name, unit, units, play) {
      play(0);
      scene.render();
      for (let frame = 1; frame <= FRAMES; frame++)
        start(name, `${unit} in a frame`, units)(play(frame));
    },
  };
}

/** The best of some rounds for each job at each size. */
export async function measure(scenarios, seed, module) {
  const jobs = new Map();
  for (const scenario of scenarios) {
    for (let round = 0; round < ROUNDS; round++) {
      for (const [size, sprites] of SPRITES.entries()) {
        const trial = await newTrial(sprites, seed, module, (name, unit, run) => {
          if (!jobs.has(name)) jobs.set(name, { name, unit, runs: [] });
          const { runs } = jobs.get(name);
          if (!(runs[size]?.[1] < run[1])) runs[size] = run;
        });
        await scenario(trial);
        trial.scene.destroy();
      }
    }
  }
  return [...jobs.values()];
}

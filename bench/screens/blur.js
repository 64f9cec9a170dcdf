// A pop-up over a live blur of a moving scene, on a phone's screen.

import { createScene } from "lissom";
import * as PIXI from "pixi.js";
import { KawaseBlurFilter } from "pixi-filters";
import { copyOf, dice, newCanvas, pixelsOf, pixiRenderer } from "./common.js";

const SCREEN = [720, 1280];
/** Filters are tuned on a piece of the scene, since a look does not depend on the screen's size. */
const SAMPLE = [384, 384];
/** The default blur at a pixel ratio of 2. */
const RADIUS_PX = 16;
const PIXELS_TO_A_SPRITE = 3000;
const POP_UP = { x: 110, y: 440, width: 500, height: 400 };
/** A filter has the same look if it is at most this many times as far from a true Gaussian as Lissom. */
const LOOK_SLACK = 1.5;

const FILTERS = {
  gaussian: ({ strength, quality, resolution }) =>
    Object.assign(new PIXI.BlurFilter({ strength, quality, resolution }), {
      repeatEdgePixels: true,
    }),
  kawase: ({ strength, quality, resolution }) =>
    Object.assign(new KawaseBlurFilter({ strength, quality, clamp: true }), {
      resolution,
      padding: 0,
    }),
};

function paint(width, height, blots, roll) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  for (let blot = 0; blot < blots; blot++) {
    context.fillStyle = `hsl(${360 * roll()} 60% ${15 + 70 * roll()}%)`;
    if (blot === 0) context.fillRect(0, 0, width, height);
    else
      context.fillRect(width * roll() - 20, height * roll() - 20, 8 + 90 * roll(), 8 + 90 * roll());
  }
  return canvas;
}

/** Pictures and their places: the background, the sprites that move, and on the whole screen the pop-up. */
function plan(seed, [width, height]) {
  const [roll, count] = [dice(seed), Math.round((width * height) / PIXELS_TO_A_SPRITE)];
  const kinds = Array.from({ length: 6 }, () => paint(40, 40, 4, roll));
  const movers = Array.from({ length: count }, (_, at) => ({
    kind: at % 6,
    x: width * roll(),
    y: height * roll(),
  }));
  const popUp = width > POP_UP.width ? paint(POP_UP.width, POP_UP.height, 9, roll) : undefined;
  return { background: paint(width, height, count, roll), kinds, movers, popUp };
}

/** Each gives its movers, a way to set the blur, and a way to draw. */
const ENGINES = {
  async lissom(canvas, { background, kinds, movers, popUp }) {
    const scene = await createScene(canvas);
    const images = kinds.map((kind) => scene.addImage(pixelsOf(kind)));
    scene.add(scene.addImage(pixelsOf(background)));
    const sprites = movers.map(({ kind, x, y }) => scene.add(images[kind], { x, y }));
    const above = scene.addLayer("pop-up", { space: "screen" });
    if (popUp) above.add(scene.addImage(pixelsOf(popUp)), { x: POP_UP.x, y: POP_UP.y });
    const setBlur = (way) =>
      Object.assign(above, { backdrop: way ? { blur: RADIUS_PX, live: true } : "none" });
    return { sprites, setBlur, draw: () => scene.render() };
  },

  async pixi(canvas, { background, kinds, movers, popUp }) {
    const [renderer, stage] = [
      await pixiRenderer(canvas),
      new PIXI.Container({ eventMode: "none" }),
    ];
    const textures = kinds.map((kind) => PIXI.Texture.from(kind));
    const world = stage.addChild(new PIXI.Container({ filterArea: renderer.screen }));
    world.addChild(PIXI.Sprite.from(background));
    const sprites = movers.map(({ kind, x, y }) =>
      world.addChild(new PIXI.Sprite({ texture: textures[kind], x, y })),
    );
    if (popUp) stage.addChild(PIXI.Sprite.from(popUp)).position.set(POP_UP.x, POP_UP.y);
    const setBlur = (way) => Object.assign(world, { filters: [FILTERS[way.filter](way)] });
    return { sprites, setBlur, draw: () => renderer.render(stage) };
  },
};

/** Finds each of PixiJS's cheapest settings that look as Lissom does. Errors are RMS, out of 255. */
export async function tune(seed) {
  const [ourCanvas, theirCanvas] = [newCanvas(...SAMPLE), newCanvas(...SAMPLE)];
  const lissom = await ENGINES.lissom(ourCanvas, plan(seed, SAMPLE));
  const pixi = await ENGINES.pixi(theirCanvas, plan(seed, SAMPLE));
  lissom.draw();
  const margin = 3 * RADIUS_PX;
  const truth = pixelsOf(copyOf(ourCanvas, `blur(${RADIUS_PX}px)`), margin).data;
  const judged = (engine, canvas, way) => {
    engine.setBlur(way);
    engine.draw();
    const { data } = pixelsOf(copyOf(canvas), margin);
    const squares = data.reduce((sum, value, at) => sum + (value - truth[at]) ** 2, 0);
    return { ...way, error: Math.sqrt(squares / (0.75 * data.length)) };
  };
  const ours = judged(lissom, ourCanvas, { name: "lissom", engine: "lissom" });

  const bestStrength = (way) => {
    let best = judged(pixi, theirCanvas, { ...way, strength: RADIUS_PX });
    for (const step of [1.5, 1.2, 1.1, 1.05]) {
      const near = [step, 1 / step].map((by) =>
        judged(pixi, theirCanvas, { ...way, strength: best.strength * by }),
      );
      best = [best, ...near].sort((a, b) => a.error - b.error)[0];
    }
    return best;
  };
  const [peers, misses] = [[], []];
  for (const filter of Object.keys(FILTERS)) {
    for (const resolution of [1 / 8, 1 / 4, 1 / 2]) {
      for (let quality = 1; quality <= 6; quality++) {
        const way = bestStrength({
          name: `${filter}_${1 / resolution}_${quality}`,
          engine: "pixi",
          filter,
          resolution,
          quality,
        });
        const hasTheLook = way.error <= LOOK_SLACK * ours.error;
        (hasTheLook ? peers : misses).push(way);
        if (hasTheLook) break;
      }
      // A finer target could only cost more.
      if (peers.at(-1)?.filter === filter) break;
    }
  }
  return {
    ours,
    peers: peers.length > 0 ? peers : misses.sort((a, b) => a.error - b.error).slice(0, 1),
  };
}

let frame;

/** Returns a picture of the first frame. */
export async function start(seed, way) {
  const canvas = newCanvas(...SCREEN);
  const { sprites, setBlur, draw } = await ENGINES[way.engine](canvas, plan(seed, SCREEN));
  const [gl, pixel] = [canvas.getContext("webgl2"), new Uint8Array(4)];
  setBlur(way);
  frame = () => {
    for (const sprite of sprites) sprite.x = (sprite.x + 2) % SCREEN[0];
    draw();
    // This waits until the frame has been rasterised.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  };
  frame();
  return copyOf(canvas).toDataURL();
}

window.play = (frames) => {
  for (let count = 0; count < frames; count++) frame();
};

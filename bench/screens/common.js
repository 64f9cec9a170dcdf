// What the races in a page share.

import * as PIXI from "pixi.js";

export { dice } from "/render/dice.js";

/** It stays out of the page, since compositing in software would cost both engines the same. */
export function newCanvas(width, height) {
  return new OffscreenCanvas(width, height);
}

export async function pixiRenderer(canvas) {
  const { width, height } = canvas;
  const options = { canvas, width, height, preference: "webgl", antialias: false };
  const renderer = await PIXI.autoDetectRenderer(options);
  PIXI.Ticker.system.stop();
  return renderer;
}

/** A copy of what has just been drawn, on a 2D canvas. */
export function copyOf(canvas, filter = "none") {
  const { width, height } = canvas;
  const copy = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(copy.getContext("2d", { willReadFrequently: true }), { filter }).drawImage(
    canvas,
    0,
    0,
  );
  return copy;
}

export function pixelsOf(canvas, margin = 0) {
  const [width, height] = [canvas.width - 2 * margin, canvas.height - 2 * margin];
  return canvas.getContext("2d").getImageData(margin, margin, width, height);
}

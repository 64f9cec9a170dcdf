// What tests use inside the page.

import { createScene } from "lissom";
import { difference, drawSlowly, readPixels } from "./reference.js";

export { loadAssets } from "lissom/assets";
export { astcDecoder } from "lissom/astc";
export { addUiLayers, createScreens } from "lissom/screens";
export { loadFont, systemFont } from "lissom/text";
export { createScene };

export const SIZE = { width: 200, height: 150 };

/** The messages of the faults that no call could throw. */
export const faults = [];

export function newScene(options) {
  const canvas = Object.assign(document.createElement("canvas"), SIZE);
  return createScene(document.body.appendChild(canvas), {
    onError: (error) => faults.push(error.message),
    ...options,
  });
}

let state = 1;

/** From 0 to 1, the same in every run. */
export function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}

export function noise(width, height) {
  return new ImageData(
    Uint8ClampedArray.from({ length: width * height * 4 }, () => random() * 300),
    width,
  );
}

export function solid(width, height, colour) {
  return new ImageData(
    Uint8ClampedArray.from({ length: width * height * 4 }, (_, at) => colour[at % 4]),
    width,
  );
}

/** The address of a PNG file that holds a picture. */
export async function pngUrl(picture) {
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d").putImageData(picture, 0, 0);
  return URL.createObjectURL(await canvas.convertToBlob());
}

export async function decodePng(url) {
  const bitmap = await createImageBitmap(await (await fetch(url)).blob());
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** Draws a frame, and gives its pixels. */
export function draw(scene, seconds) {
  scene.render(seconds);
  return readPixels(scene.canvas.getContext("webgl2"));
}

/** Draws a frame, and says how it differs from the slow drawing of some sprites. */
export function compare(scene, sprites) {
  return difference(draw(scene), drawSlowly(sprites, SIZE, scene.camera));
}

/** Draws a frame, and gives one pixel's red, green and blue. */
export function colourAt(scene, x, y, seconds) {
  const at = 4 * ((SIZE.height - 1 - y) * SIZE.width + x);
  return [...draw(scene, seconds).subarray(at, at + 3)];
}

/** The message of what a function throws. */
export async function refusal(attempt) {
  try {
    await attempt();
    return "nothing was thrown";
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}

/** The most by which two frames differ in any channel. */
export function worst(first, second) {
  return first.reduce((most, value, at) => Math.max(most, Math.abs(value - second[at])), 0);
}

/** Counts a scene's calls to GL that draw. */
export function countDraws({ canvas }) {
  const [gl, draws] = [canvas.getContext("webgl2"), { count: 0 }];
  const draw = gl.drawArraysInstanced.bind(gl);
  gl.drawArraysInstanced = (...values) => [draws.count++, draw(...values)];
  return draws;
}

/** Waits until something holds. */
export async function until(holds) {
  do await new Promise((resolve) => setTimeout(resolve, 10));
  while (!holds());
}

/** Draws frames until something holds. */
export async function drawUntil(scene, holds) {
  do {
    await new Promise((resolve) => setTimeout(resolve, 10));
    scene.render();
  } while (!holds());
}

/** Takes a scene's context away, calls a function meanwhile, and brings the context back. */
export async function loseContext({ canvas }, meanwhile) {
  const next = (type) =>
    new Promise((resolve) => canvas.addEventListener(type, () => setTimeout(resolve)));
  const control = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
  control.loseContext();
  await next("webglcontextlost");
  meanwhile?.();
  control.restoreContext();
  await next("webglcontextrestored");
}

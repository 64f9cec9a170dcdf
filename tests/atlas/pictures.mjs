// Makes and compares small pictures: `{ width, height, data }`, with four bytes to a pixel.

import assert from "node:assert/strict";
import { PNG } from "pngjs";

const CLEAR = [0, 0, 0, 0];
// So few colours that Lissom keeps them exact.
const COLOURS = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 0, 255],
  [0, 255, 255, 255],
  [255, 255, 255, 255],
  [0, 0, 0, 255],
];

export function picture(width, height, pixel) {
  const pixels = Array.from({ length: width * height }, (_, at) =>
    pixel(at % width, Math.floor(at / width)),
  );
  return { width, height, data: pixels.flat() };
}

export function pixelOf({ width, data }, x, y) {
  return data.slice((y * width + x) * 4, (y * width + x + 1) * 4);
}

/** Squares of `grain` pixels in random colours, so that no turn, flip or shift goes unnoticed. */
export function noise(seed, width, height, grain = 1) {
  let state = seed;
  const squares = picture(Math.ceil(width / grain), Math.ceil(height / grain), () => {
    state = (state * 48271) % 2147483647;
    return COLOURS[state % COLOURS.length];
  });
  return picture(width, height, (x, y) =>
    pixelOf(squares, Math.floor(x / grain), Math.floor(y / grain)),
  );
}

export function withMargins(inside, [left, top, right, bottom]) {
  return picture(left + inside.width + right, top + inside.height + bottom, (x, y) => {
    const isInside = x >= left && x < left + inside.width && y >= top && y < top + inside.height;
    return isInside ? pixelOf(inside, x - left, y - top) : CLEAR;
  });
}

export function toPng({ width, height, data }) {
  return PNG.sync.write({ width, height, data: Buffer.from(data) });
}

/** Compares the sizes, and each pixel that `isChecked` to within `tolerance` levels. */
export function assertSame(drawn, source, name, { tolerance = 0, isChecked = () => true } = {}) {
  assert.deepEqual([drawn.width, drawn.height], [source.width, source.height], name);
  for (let y = 0; y < source.height; y++) {
    for (let x = 0; x < source.width; x++) {
      const [got, wanted] = [pixelOf(drawn, x, y), pixelOf(source, x, y)];
      const isClose = got.every((level, channel) => Math.abs(level - wanted[channel]) <= tolerance);
      assert(isClose || !isChecked(x, y), `${name} at ${x}, ${y} is ${got}, not ${wanted}`);
    }
  }
}

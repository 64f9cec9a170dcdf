// A small game, put through the real `lissom build`.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";
import { runLissom } from "../atlas/harness.mjs";

const SETTINGS = `
# High, so that little of what differs from the source is the encoders' doing.
quality = 90

[atlas.town]
max_size = 256
rotate = true

[[rule]]
match = ["moon.png", "gem.png", "pole.png"]
astc = "4x4"
scale = 0.5
outline = true
hit_polygon = true

[[rule]]
match = ["gem.png", "pole.png"]
atlas = "town"
`;

const FONT = `info face="Moon" size=20
common lineHeight=20 base=16 scaleW=64 scaleH=64 pages=1
page id=0 file="glyphs.png"
chars count=1
char id=27700 x=22 y=22 width=20 height=20 xoffset=0 yoffset=0 xadvance=20 page=0
`;

/** A soft diamond of smooth colour, which loses little by scaling. */
function diamond(width, height) {
  const png = new PNG({ width, height });
  const clamped = new Uint8ClampedArray(png.data.buffer, png.data.byteOffset, png.data.length);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    const depth = 0.45 - Math.abs(x - 0.5) - Math.abs(y - 0.5);
    clamped.set([x * 255, y * 255, 128 + 80 * Math.sin((y * height) / 9), depth * 1020], 4 * at);
  }
  return PNG.sync.write(png);
}

/** Where the tests put each picture. */
export const SPRITES = {
  "moon.png": {},
  "gem.png": { x: 190, y: 60, flipX: true },
  "pole.png": { x: 100, y: 75, anchor: 0.5, rotation: -2 },
};

/** Builds the game for a target, and returns the output folder with the sources beside it. */
export function buildGame(test, target, ...options) {
  const files = {
    "lissom.toml": SETTINGS,
    "moon.png": diamond(90, 70),
    "gem.png": diamond(64, 80),
    "pole.png": diamond(48, 700),
    "fonts/moon.fnt": FONT,
    "fonts/glyphs.png": diamond(64, 64),
  };
  const out = runLissom(test, files, "build", "--target", target, ...options);
  // A split puts the manifest in a pack.
  const file = path.join(out, "lissom-manifest.json");
  const manifest = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : undefined;
  return { folder: path.dirname(out), out, manifest };
}

/** Holds a drawing to what is lost in halving this art and in ASTC's finest blocks. */
export function assertLooksLikeSource({ mean, wrong }) {
  assert(
    mean < 2.5 && wrong < 0.001,
    `the mean error is ${mean}, and ${wrong} of the pixels are wrong`,
  );
}

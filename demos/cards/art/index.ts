// Makes every picture and sound of the game. It runs in a browser, for the 2D canvas.

import type { Brush } from "./brush.ts";
import { HERO_PICTURES } from "./heroes.ts";
import { INTERFACE } from "./interface.ts";
import { SCENERY } from "./scenery.ts";
import { SOUNDS } from "./sounds.ts";

/** Each file's path and bytes. */
export async function makeFiles(): Promise<[string, Uint8Array][]> {
  const files = Object.entries(SOUNDS).map(([path, make]): [string, Uint8Array] => [path, make()]);
  for (const [path, [width, height, paint]] of Object.entries({
    ...INTERFACE,
    ...HERO_PICTURES,
    ...SCENERY,
  })) {
    const canvas = new OffscreenCanvas(width, height);
    paint(canvas.getContext("2d", { willReadFrequently: true }) as Brush);
    files.push([path, new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())]);
  }
  return files;
}

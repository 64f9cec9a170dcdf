import type { Layer } from "./layer.js";

/** What the GPU can do. */
export interface Device {
  /** The number of textures that one draw call can read. */
  textureUnits: number;
  /** The longest side that a texture can have, in pixels. */
  maxTextureSize: number;
  /** Whether it reads ASTC. */
  astc: boolean;
}

/** One draw call. */
export interface Batch {
  /** The quads that it drew. */
  quads: number;
  /** The textures that it read. */
  textures: number;
  /** Why it could not go on. */
  ended: "end-of-frame" | "out-of-texture-units";
  /** The name of the layer in which it ran out of texture units. */
  layer?: string;
}

/** In the order in which the runtime gives them. */
const FIGURES = [
  "drawCalls",
  "sprites",
  "quads",
  "textures",
  "blurPasses",
  "cachedGroups",
  "cacheRedraws",
  "targetsCreated",
  "uploadedBytes",
  "textureBytes",
  "overBudgetBytes",
  "decodedBytes",
  "targetBytes",
] as const;

/** What a frame cost. The overlay leaves itself out. */
export interface Stats {
  /** On the screen and in render targets. An idle frame has none. */
  drawCalls: number;
  /** The passes that blur, each of which is one more small draw call. */
  blurPasses: number;
  /** The groups that were shown from a cached picture. */
  cachedGroups: number;
  /** Those of them whose picture had to be drawn first. */
  cacheRedraws: number;
  /** The render targets that had to be made. */
  targetsCreated: number;
  /** The part of `textureBytes` that is render targets, in use or spare. */
  targetBytes: number;
  /** The sprites that culling kept. */
  sprites: number;
  /** The quads that they were drawn with. */
  quads: number;
  /** The number of textures on the GPU. */
  textures: number;
  /** The instances, quads and pixels that were sent to the GPU. */
  uploadedBytes: number;
  /** The size of the textures on the GPU. */
  textureBytes: number;
  /** How far that is over the budget, because all of them are on screen or held by a view. */
  overBudgetBytes: number;
  /** Pixels that are kept outside the GPU, to upload again. */
  decodedBytes: number;
  /** Each draw call. */
  batches: Batch[];
}

/** @internal */
export function readStats(numbers: Float64Array, layers: Layer[]): Stats {
  const batches: Batch[] = [];
  for (let at = FIGURES.length; at < numbers.length; at += 3) {
    const [quads = 0, textures = 0, handle] = numbers.subarray(at);
    const layer = layers.find((layer) => layer.handle === handle)?.name;
    batches.push(
      handle
        ? { quads, textures, ended: "out-of-texture-units", layer }
        : { quads, textures, ended: "end-of-frame" },
    );
  }
  const figures = Object.fromEntries(FIGURES.map((name, at) => [name, numbers[at]]));
  return { ...(figures as Record<(typeof FIGURES)[number], number>), batches };
}

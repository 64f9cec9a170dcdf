import type { WasmSource } from "../host/wasm.js";

/** A grade. */
export type Tier = "low" | "middle" | "high";

/** What a probe found. Any of it may be hidden. */
export interface Facts {
  /** Such as `SM-S918B` or `iPhone 13 Pro<iPhone14,2>`. */
  model?: string | undefined;
  cores?: number | undefined;
  /** The top frequency of the fastest core. */
  cpuMhz?: number | undefined;
  /** WebGL's renderer string. */
  gpu?: string | undefined;
  memoryMb?: number | undefined;
  freeStorageMb?: number | undefined;
  /** The screen's longer side in points, which dates an iPhone that hides its model. */
  screenPt?: number | undefined;
  /** The host's own grade, such as WeChat's. It stands in for a CPU or GPU that is hidden. */
  hostTier?: Tier | undefined;
}

/** What a game should ask of a device. */
export interface TierSettings {
  /** From the weaker of CPU and GPU. The governor may lower it. */
  frameRate: number;
  /** How rich effects may be, where 0 is the essentials. Likewise. */
  effects: number;
  /** How often to free what is idle. From the weaker of CPU and GPU. */
  cleanupIntervalSeconds: number;
  /** The most device pixels to draw for each screen unit. From the GPU. */
  maxPixelRatio: number;
  /** How many textures, or objects of a pool, to make ready early. This and the rest are from memory. */
  preloadCount: number;
  /** How many closed screens to keep ready. */
  residentScreens: number;
  /** How many idle objects a pool keeps. */
  poolSize: number;
  /** The most GPU memory that textures may take. */
  textureBudgetBytes: number;
  /** The profile of the build to load. */
  assetProfile: string;
}

/** The most that a game may spend on a tier, or what one frame spent. */
export interface Budget {
  /** The work of a frame. A run is held to it at the 95th percentile. */
  frameMs: number;
  drawCalls: number;
  memoryBytes: number;
}

/** The grade of one part of a device. */
export interface Part {
  /** The whole device's, if the part is hidden. */
  tier: Tier;
  /** From 0 to 100, unless the part is hidden. */
  score: number | undefined;
}

/** A limit that a run went over. */
export interface Breach {
  measure: keyof Budget;
  reached: number;
  allowed: number;
  /** Counted from 0. */
  worstFrame: number;
}

/** The call that is used of a WebGL context. */
export interface Gl {
  getExtension(name: string): unknown;
  getParameter(name: number): unknown;
}

interface DeviceInfo {
  model?: string;
  /** In megabytes. */
  memorySize?: string | number;
}

/** The calls that are used of `wx`, or of `tt`. Older hosts lack some. */
export interface TierApi {
  getDeviceInfo?(): DeviceInfo;
  getSystemInfoSync?(): DeviceInfo & { screenWidth?: number; screenHeight?: number };
  getDeviceBenchmarkInfo?(options: {
    success(result: { modelLevel: number }): void;
    fail(): void;
  }): void;
}

/** How a game grades devices, and what it asks of each tier. Whatever is left out keeps its default. */
export interface TierOptions {
  /** Shares of the score, of any total. */
  weights?: { cpu?: number; gpu?: number; memory?: number; storage?: number };
  /** The lowest score of each tier above low. */
  thresholds?: { middle?: number; high?: number };
  /** Tiers by model, which override all scores. Words match whole, unless they end in `*`. */
  models?: Record<string, Tier>;
  settings?: Partial<Record<Tier, Partial<TierSettings>>>;
  budgets?: Partial<Record<Tier, Partial<Budget>>>;
  /** Sets every tier, as a player's choice in a menu does. */
  force?: Tier | undefined;
  /** Facts to use in place of those probed, such as from a native shell. */
  facts?: Facts;
  /** A context to read the GPU's name from. A page makes its own, but a mini-game cannot. */
  gl?: Gl | null;
  /** A mini-game's host. By default `wx` or `tt`, where there is one. */
  api?: TierApi;
  /** Where `tier.wasm` is, if it has been moved or this is a mini-game. */
  wasm?: WasmSource;
}

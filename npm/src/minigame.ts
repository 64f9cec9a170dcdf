import { type AstcDecoder, astcDecoderFrom } from "./assets/decoder.js";
import type { Canvas } from "./host/host.js";
import {
  instantiateAt,
  type MinigameApi,
  type MinigameWebAssembly,
  minigameHost,
} from "./host/minigame.js";
import { Scene, type SceneOptions } from "./scene.js";

export * from "./api.js";
export type { MinigameApi, MinigameWebAssembly };
export { instantiateAt as wasmAt };

/** How to reach a mini-game host. */
export interface MinigameOptions extends SceneOptions {
  /** `wx`, or `tt`. */
  api: MinigameApi;
  /** `WXWebAssembly`, or `TTWebAssembly`. */
  webAssembly: MinigameWebAssembly;
  /** Where `core.wasm`, or `core.wasm.br`, is in the game's package. */
  wasmPath: string;
  /** By default, a new one. The first that a game creates is the screen. */
  canvas?: Canvas;
}

/** Makes a scene that fills the screen of a mini-game. */
export function createScene(options: MinigameOptions): Promise<Scene> {
  const { api, webAssembly, wasmPath, canvas = api.createCanvas() } = options;
  return Scene.create(minigameHost(api, instantiateAt(webAssembly, wasmPath)), canvas, options);
}

/** A software decoder for `loadAssets`. It loads `astc.wasm` from a path when it is first needed. */
export function astcDecoder(webAssembly: MinigameWebAssembly, wasmPath: string): AstcDecoder {
  return astcDecoderFrom(instantiateAt(webAssembly, wasmPath));
}

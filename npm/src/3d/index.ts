// A small 3D world beneath a scene's layers. Its module is `core.wasm` with the 3D path added.

import type { Instantiate } from "../host/host.js";
import { instantiator, type WasmSource } from "../host/wasm.js";
import { standIn } from "../wasm/core.js";
import * as glue from "../wasm/core3d.js";

export type { Link, LinkSettings } from "./link.js";
export type { Halo, Material, MaterialSettings } from "./material.js";
export type { Geometry, Mesh3d } from "./mesh.js";
export { loadModel, type Part } from "./model.js";
export type { Object3d, ObjectSettings, Quaternion, Vector } from "./object.js";
export type { Detail, Eye, Viewer, WorldSettings } from "./settings.js";
export { type Hit, World, type WorldStats } from "./world.js";

/** For the `module` option of `createScene`. Give it to the first scene that a game creates. */
export function module3d(wasm?: WasmSource): Instantiate {
  return async () => {
    const load = instantiator(wasm ?? new URL("../wasm/core3d.wasm", import.meta.url));
    const exports = await load(glue.imports);
    glue.connect(exports);
    standIn(glue);
    return exports;
  };
}

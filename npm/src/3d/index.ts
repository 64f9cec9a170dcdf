// A small 3D world beneath a scene's layers. Its module is `core.wasm` with the 3D path added.

import type { Instantiate } from "../host/host.js";
import { hasSimd, instantiator, type WasmSource } from "../host/wasm.js";
import { standIn } from "../wasm/core.js";
import * as plain from "../wasm/core3d.js";
import * as simd from "../wasm/core3d-simd.js";

export type { Link, LinkSettings } from "./link.js";
export type { Halo, Material, MaterialSettings } from "./material.js";
export type { Geometry, Mesh3d } from "./mesh.js";
export { loadModel, type Part } from "./model.js";
export type { Object3d, ObjectSettings, Quaternion, Vector } from "./object.js";
export type { Detail, Eye, Viewer, WorldSettings } from "./settings.js";
export { type Hit, World, type WorldStats } from "./world.js";

/**
 * For the `module` option of `createScene`. Give it to the first scene that a game creates.
 * `wasm` is for a `core3d.wasm` that has been moved. Without it, browsers get `core3d-simd.wasm`.
 */
export function module3d(wasm?: WasmSource): Instantiate {
  return async () => {
    const [glue, source] =
      wasm === undefined && hasSimd()
        ? [simd, new URL("../wasm/core3d-simd.wasm", import.meta.url)]
        : [plain, wasm ?? new URL("../wasm/core3d.wasm", import.meta.url)];
    const exports = await instantiator(source)(glue.imports);
    glue.connect(exports);
    plain.standIn(glue);
    standIn(glue);
    return exports;
  };
}

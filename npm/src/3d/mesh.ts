import type { Scene } from "../scene.js";
import { Thing as Kind } from "../wasm/core3d.js";
import { stageOf, Thing } from "./thing.js";

/** The shape of a mesh, as flat lists. */
export interface Geometry {
  /** The x, y and z of each vertex. */
  positions: ArrayLike<number>;
  /** Three for each triangle, anticlockwise from the front. Its back is not drawn. */
  indices: ArrayLike<number>;
  /** Without them, a vertex faces the mean way of its triangles. */
  normals?: ArrayLike<number>;
  /** Each vertex's place in the material's image, from 0 at its top left to 1. */
  uvs?: ArrayLike<number>;
  /** The red, green, blue and alpha of each vertex, from 0 to 255. */
  colours?: ArrayLike<number>;
}

/** A shape that objects share. Once it is destroyed they are no longer drawn. */
export class Mesh3d extends Thing {
  /** @internal */
  constructor(scene: Scene, handle: number) {
    super(scene, Kind.Mesh, handle);
  }

  /**
   * Gives it a simpler mesh, no larger, for when an object looks small or the detail is low. One
   * that `facesViewer` has its z axis turned to them, which keeps a sphere's poles on its outline.
   */
  setStandIn(simpler: Mesh3d | undefined, { facesViewer = false } = {}): this {
    const handle = simpler ? this.scene.own(simpler).handle : 0;
    stageOf(this.scene).set_stand_in(this.handle, handle, facesViewer);
    return this;
  }
}

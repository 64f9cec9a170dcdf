import type { Content, Image, Mesh } from "./content.js";
import type { Scene } from "./scene.js";
import { packColour } from "./settings.js";
import type { Stage } from "./wasm/core.js";

/** What the runtime takes before the parts: a reach that adds nothing. */
const NO_REACH = [Infinity, Infinity, -Infinity, -Infinity];

type Numbers = Float32Array | Float64Array | Uint32Array;

/** A typed array that grows, with a view of what is in use that lasts as long as that length. */
class Growing<T extends Numbers> {
  length = 0;
  private used: T;

  constructor(private all: T) {
    this.used = all;
  }

  /** Makes room at the end, and returns the array. */
  extend(count: number): T {
    this.length += count;
    if (this.length > this.all.length) {
      const larger = new (this.all.constructor as new (length: number) => T)(2 * this.length);
      larger.set(this.all);
      this.all = this.used = larger;
    }
    return this.all;
  }

  append(numbers: ArrayLike<number>, count: number): void {
    const start = this.length;
    const all = this.extend(count);
    for (let at = 0; at < count; at++) all[start + at] = numbers[at] as number;
  }

  view(): T {
    if (this.used.length !== this.length) this.used = this.all.subarray(0, this.length) as T;
    return this.used;
  }
}

/**
 * Meshes that are drawn as one sprite, such as a posed skeleton. In each frame, clear it, add the
 * meshes and show it again: its arrays are reused.
 */
export class Figure implements Content {
  private readonly parts = new Growing(new Float64Array());
  private readonly positions = new Growing(new Float32Array());
  private readonly uvs = new Growing(new Float32Array());
  private readonly indices = new Growing(new Uint32Array());

  /** Makes one with no meshes, for the sprites of a scene. */
  constructor(readonly scene: Scene) {
    this.parts.append(NO_REACH, NO_REACH.length);
  }

  /** Removes every mesh. */
  clear(): this {
    this.parts.length = NO_REACH.length;
    this.positions.length = this.uvs.length = this.indices.length = 0;
    return this;
  }

  /** Copies a mesh in, on top of the others. It has a vertex for each uv: more positions are ignored. */
  add(image: Image, mesh: Mesh, tint = 0xffffff, opacity = 1, additive = false): this {
    const { handle } = this.scene.own(image);
    const { positions, uvs, indices } = mesh;
    if (uvs.length % 2 !== 0 || positions.length < uvs.length) {
      throw new Error("A mesh needs one uv for each position.");
    }
    // Easing curves overshoot, so the ends are not errors.
    const colour = packColour(tint, Math.min(Math.max(opacity, 0), 1), "tint");
    const at = this.parts.length;
    const parts = this.parts.extend(5);
    parts[at] = handle;
    parts[at + 1] = uvs.length / 2;
    parts[at + 2] = indices.length;
    parts[at + 3] = colour;
    parts[at + 4] = additive ? 1 : 0;
    this.positions.append(positions, uvs.length);
    this.uvs.append(uvs, uvs.length);
    this.indices.append(indices, indices.length);
    return this;
  }

  /** @internal */
  showOn(stage: Stage, sprite: number): void {
    const { parts, positions, uvs, indices } = this;
    stage.showFigure(sprite, parts.view(), positions.view(), uvs.view(), indices.view());
  }
}

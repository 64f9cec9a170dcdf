import type { Scene } from "../scene.js";
import { merged, packColour } from "../settings.js";
import { Thing as Kind } from "../wasm/core3d.js";
import type { Material } from "./material.js";
import type { Object3d, Vector } from "./object.js";
import { stageOf, Thing } from "./thing.js";

/** How a link looks. */
export interface LinkSettings {
  /** Its edges are soft, so it is blended even if this is solid. It is never lit. */
  material?: Material;
  /** How far its middle lies from that of a straight line. */
  bend?: Vector;
  /** In the world's units. Where that is under two pixels it is drawn fainter, not thinner. */
  width?: number;
  /** Multiplies the material's colour, as 0xRRGGBB. */
  colour?: number;
  /** From 0 to 1. */
  opacity?: number;
}

/** A curved ribbon between two objects. It follows them as they move, and goes when either does. */
export class Link extends Thing {
  private settings: Required<LinkSettings>;

  /** @internal The first `set` adds it. */
  constructor(
    scene: Scene,
    /** The object at its start. */
    readonly from: Object3d,
    /** The object at its end. */
    readonly to: Object3d,
    material: Material,
  ) {
    super(scene, Kind.Link, 0);
    this.settings = { material, bend: [0, 0, 0], width: 0.1, colour: 0xffffff, opacity: 1 };
  }

  /** Changes some of its settings. */
  set(changes?: LinkSettings): this {
    const settings = merged(this.settings, changes);
    const { material, bend, width, colour, opacity } = settings;
    this.handle = stageOf(this.scene).put_link(
      this.handle,
      Float64Array.from([this.from, this.to, material], (thing) => this.scene.own(thing).handle),
      Float32Array.from(bend),
      width,
      packColour(colour, opacity),
    );
    this.settings = settings;
    return this;
  }
}

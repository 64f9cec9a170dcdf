import type { Image } from "../content.js";
import type { Scene } from "../scene.js";
import { choice, merged, packColour } from "../settings.js";
import { Thing as Kind } from "../wasm/core3d.js";
import { stageOf, Thing } from "./thing.js";

const SURFACES = ["solid", "transparent", "additive"] as const;

/** A smooth bright rim on a sphere's true outline, and a glow around that, in the object's colour. */
export interface Halo {
  /** How far the glow reaches beyond the outline, in radii. The default is 1. */
  width?: number;
  /** How bright it is at the outline, where 1 is as bright as the rim. The default is 0.6. */
  strength?: number;
}

/** What objects and links share. */
export interface MaterialSettings {
  /** Multiplies the image, as 0xRRGGBB. */
  colour?: number;
  /** From 0 to 1. Below 1, a solid surface is blended. */
  opacity?: number;
  /** Any of the scene's images that lies in one piece. It repeats, even within an atlas. */
  image?: Image | null;
  /** Whether it hides what is behind it, is laid over that, or adds its light to it. */
  surface?: (typeof SURFACES)[number];
  /** Whether the world's light shades it, as by default. */
  lit?: boolean;
  /** The glow of objects that are roughly spheres. */
  halo?: Halo | null;
  /** Lower queues are drawn first, whatever their distance. From −32768 to 32767. */
  queue?: number;
}

/** A surface. Once it is destroyed, what uses it is no longer drawn. */
export class Material extends Thing {
  /** @internal With no handle, the first `set` adds it. */
  constructor(scene: Scene, handle = 0) {
    super(scene, Kind.Material, handle);
  }

  /** Changes some of its settings, for all that use it. */
  set(changes?: MaterialSettings): this {
    const stage = stageOf(this.scene);
    const old = this.handle ? stage.material(this.handle) : [];
    const [rgba = 0xffffffff, oldImage = 0, kind = 0, isLit = 1, oldQueue = 0, width, strength] =
      old;
    const { colour, opacity, image, surface, lit, halo, queue } = merged<MaterialSettings>(
      {
        colour: rgba >>> 8,
        opacity: (rgba & 255) / 255,
        image: undefined,
        surface: SURFACES[kind],
        lit: isLit !== 0,
        halo: width === undefined ? null : { width, strength },
        queue: oldQueue,
      },
      changes,
    ) as Required<MaterialSettings>;
    if (queue !== (queue << 16) >> 16) {
      throw new Error(`A queue must be a whole number from -32768 to 32767, not ${queue}.`);
    }
    const numbers = Float64Array.of(
      packColour(colour, opacity),
      image === undefined ? oldImage : image ? this.scene.own(image).handle : 0,
      choice("surface", SURFACES, surface),
      lit ? 1 : 0,
      queue,
      ...(halo ? [halo.width ?? 1, halo.strength ?? 0.6] : []),
    );
    this.handle = stage.put_material(this.handle, numbers);
    return this;
  }
}

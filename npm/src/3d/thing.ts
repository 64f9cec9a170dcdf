import type { Scene } from "../scene.js";
import type { Thing as Kind, Stage } from "../wasm/core3d.js";

/** @internal */
export function stageOf(scene: Scene): Stage {
  return scene.stage as unknown as Stage;
}

/** @internal A colour and an opacity as 0xRRGGBBAA. */
export function packColour(colour: number, opacity: number): number {
  if (colour !== (colour & 0xffffff)) throw new Error(`A colour must be 0xRRGGBB, not ${colour}.`);
  if (!(opacity >= 0 && opacity <= 1))
    throw new Error(`An opacity must be 0 to 1, not ${opacity}.`);
  return colour * 256 + Math.round(opacity * 255);
}

/** @internal The settings that `changes` leaves, or an error for a name that is not among them. */
export function merged<T extends object>(settings: T, changes: Partial<T> = {}): T {
  const unknown = Object.keys(changes).find((name) => !(name in settings));
  if (unknown) throw new Error(`There is no setting called ${unknown}.`);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...settings, ...Object.fromEntries(given) };
}

/** Something in a world. */
export abstract class Thing {
  /** @internal */
  handle: number;
  private readonly kind: Kind;

  /** @internal */
  constructor(
    readonly scene: Scene,
    kind: Kind,
    handle: number,
  ) {
    this.kind = kind;
    this.handle = handle;
  }

  /** Removes it from the world. Any later use throws. */
  destroy(): void {
    stageOf(this.scene).remove_thing(this.kind, this.handle);
  }
}

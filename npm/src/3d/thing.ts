import type { Scene } from "../scene.js";
import type { Thing as Kind, Stage } from "../wasm/core3d.js";

/** @internal */
export function stageOf(scene: Scene): Stage {
  return scene.stage as unknown as Stage;
}

/** Something in a world. */
export abstract class Thing {
  /** @internal */
  handle: number;
  private readonly kind: Kind;

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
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

import { Node } from "./node.js";
import type { Scene } from "./scene.js";
import { Field } from "./wasm/core.js";

/** The settings that a group can start with. */
export type GroupSettings = Partial<
  Pick<
    Group,
    | "x"
    | "y"
    | "rotation"
    | "scale"
    | "scaleX"
    | "scaleY"
    | "tint"
    | "opacity"
    | "visible"
    | "group"
  >
>;

/** A transform that sprites share, whatever layers they are on. It has no say in their order. */
export class Group extends Node {
  /** @internal */
  readonly members = new Set<Node>();

  /** @internal */
  constructor(scene: Scene) {
    super(scene, scene.stage.addGroup(), true);
  }

  get x(): number {
    return this.read(Field.X);
  }
  set x(x: number) {
    this.write(Field.X, x);
  }

  get y(): number {
    return this.read(Field.Y);
  }
  set y(y: number) {
    this.write(Field.Y, y);
  }

  /** In radians, clockwise. */
  get rotation(): number {
    return this.read(Field.Rotation);
  }
  set rotation(radians: number) {
    this.write(Field.Rotation, radians);
  }

  /** @internal */
  forget(doomed: Node[]): void {
    for (const member of this.members) doomed.push(member);
    this.members.clear();
  }
}

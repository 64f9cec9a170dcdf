import { type Area, areaNumbers } from "./backdrop.js";
import { Node } from "./node.js";
import type { Scene } from "./scene.js";
import { Field } from "./wasm/core.js";

/** The settings that a group can start with. */
export type GroupSettings = NodeSettings & Partial<Pick<Group, "clip" | "cached">>;

/** The settings that groups and sprites have in common. */
export type NodeSettings = Partial<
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
  private area: Area | undefined = undefined;
  private isCached = false;
  private isGone = false;

  /** @internal */
  constructor(scene: Scene) {
    super(scene, scene.stage.addGroup(), true);
  }

  /** With `y`, where its origin is, in its parent's units. */
  get x(): number {
    return this.read(Field.X);
  }
  set x(x: number) {
    this.write(Field.X, x);
  }

  /** See `x`. */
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

  /** Whether it has been destroyed. */
  get destroyed(): boolean {
    return this.isGone;
  }

  /** Its members are drawn and picked only inside this, in its own units. To scroll, move a group within. */
  get clip(): Readonly<Area> | undefined {
    return this.area;
  }
  set clip(area: Area | undefined) {
    this.scene.stage.setClip(this.handle, Float32Array.from(areaNumbers(area)));
    this.area = area && { ...area };
  }

  /** Whether it is drawn once into a texture and shown as one quad. It is redrawn by itself. */
  get cached(): boolean {
    return this.isCached;
  }
  set cached(cached: boolean) {
    this.scene.stage.setCached(this.handle, cached);
    this.isCached = cached;
  }

  /** @internal */
  forget(doomed: Node[]): void {
    for (const member of this.members) doomed.push(member);
    this.members.clear();
    this.isGone = true;
  }
}

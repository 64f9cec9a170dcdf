import type { Group } from "./group.js";
import type { Scene } from "./scene.js";
import { Field } from "./wasm/core.js";

/** What sprites and groups have in common. */
export abstract class Node {
  /** @internal */
  readonly handle: number;
  private readonly isGroup: boolean;
  private parent: Group | undefined = undefined;

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    handle: number,
    isGroup: boolean,
  ) {
    this.handle = handle;
    this.isGroup = isGroup;
  }

  /** Sets both `scaleX` and `scaleY`, and reads the first. */
  get scale(): number {
    return this.scaleX;
  }
  set scale(scale: number) {
    this.scaleX = this.scaleY = scale;
  }

  /** How much wider it is drawn. A negative scale mirrors it. */
  get scaleX(): number {
    return this.read(Field.ScaleX);
  }
  set scaleX(scale: number) {
    this.write(Field.ScaleX, scale);
  }

  /** How much taller it is drawn. */
  get scaleY(): number {
    return this.read(Field.ScaleY);
  }
  set scaleY(scale: number) {
    this.write(Field.ScaleY, scale);
  }

  /** The colour that pixels are multiplied by, as 0xRRGGBB. */
  get tint(): number {
    return this.read(Field.Tint);
  }
  set tint(tint: number) {
    this.write(Field.Tint, tint);
  }

  /** From 0 to 1, kept in 256 steps. */
  get opacity(): number {
    return this.read(Field.Opacity);
  }
  set opacity(opacity: number) {
    this.write(Field.Opacity, opacity);
  }

  /** Whether it is drawn and picked. */
  get visible(): boolean {
    return this.read(Field.Visible) !== 0;
  }
  set visible(visible: boolean) {
    this.write(Field.Visible, visible ? 1 : 0);
  }

  /** The group whose units its position is in, and which moves, tints, hides and destroys it. */
  get group(): Group | undefined {
    return this.parent;
  }
  set group(group: Group | undefined) {
    this.scene.stage.join(this.handle, this.isGroup, group ? this.scene.own(group).handle : 0);
    this.parent?.members.delete(this);
    this.parent = group;
    group?.members.add(this);
  }

  /** Removes it from the scene. Any later use throws. */
  destroy(): void {
    this.scene.stage.remove(this.handle, this.isGroup);
    this.parent?.members.delete(this);
    // The runtime has removed a group's members with it, so only their objects are left.
    const doomed: Node[] = [this];
    for (const node of doomed) node.forget(doomed);
  }

  /** @internal Marks it as gone, and adds whatever went with it to `doomed`. */
  abstract forget(doomed: Node[]): void;

  /** @internal */
  protected read(field: Field): number {
    return this.scene.stage.get(this.handle, this.isGroup, field);
  }

  /** @internal */
  protected write(field: Field, value: number): void {
    this.scene.stage.set(this.handle, this.isGroup, field, value);
  }
}

/** @internal The part of a handle that is used again once its sprite has gone. */
export function slotOf(handle: number): number {
  return handle & 0xffffff;
}

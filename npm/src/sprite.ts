import { type Content, floats } from "./content.js";
import type { GroupSettings } from "./group.js";
import type { Arrays, Layer } from "./layer.js";
import { Node } from "./node.js";
import { Field } from "./wasm/core.js";

/** In the order in which the runtime numbers them. */
const FADES = ["in", "out", "ink-to-colour", "colour-to-ink", "none"] as const;

/** What a fade changes. `"none"` ends the last one, and shows the sprite plainly. */
export type FadeKind = (typeof FADES)[number];

/** The settings that a sprite can start with. */
export type SpriteSettings = GroupSettings &
  Partial<
    Pick<
      Sprite,
      "anchor" | "anchorX" | "anchorY" | "flipX" | "flipY" | "depth" | "blend" | "pickable"
    >
  >;

/** An index that no layer reaches, which sends every use of a destroyed sprite the slow way. */
const GONE = 1 << 29;

/** Something on screen. Moving and turning it write straight to the runtime's memory, with no call. */
export class Sprite extends Node {
  private slot: number;

  /** @internal */
  constructor(private home: Layer) {
    super(home.scene, home.scene.stage.addSprite(home.handle), false);
    this.slot = home.enrol(this);
    home.scene.sprites.set(this.handle, this);
  }

  /** With `y`, where its anchor is. */
  get x(): number {
    return this.arrays().positions[2 * this.slot] as number;
  }
  set x(x: number) {
    const { positions, moved } = this.arrays();
    positions[2 * this.slot] = finite("position", x);
    mark(moved, this.slot);
  }

  get y(): number {
    return this.arrays().positions[2 * this.slot + 1] as number;
  }
  set y(y: number) {
    const { positions, moved } = this.arrays();
    positions[2 * this.slot + 1] = finite("position", y);
    mark(moved, this.slot);
  }

  /** Sets `x` and `y`. */
  moveTo(x: number, y: number): void {
    const { positions, moved } = this.arrays();
    finite("position", y);
    positions[2 * this.slot] = finite("position", x);
    positions[2 * this.slot + 1] = y;
    mark(moved, this.slot);
  }

  /** In radians, clockwise. */
  get rotation(): number {
    return this.arrays().rotations[this.slot] as number;
  }
  set rotation(radians: number) {
    const { rotations, turned } = this.arrays();
    rotations[this.slot] = finite("rotation", radians);
    mark(turned, this.slot);
  }

  /** Sets both `anchorX` and `anchorY`, and reads the first. */
  get anchor(): number {
    return this.anchorX;
  }
  set anchor(anchor: number) {
    this.anchorX = this.anchorY = anchor;
  }

  /** With `anchorY`, the point that it turns and flips about: from 0 at its top left to 1. */
  get anchorX(): number {
    return this.read(Field.AnchorX);
  }
  set anchorX(anchor: number) {
    this.write(Field.AnchorX, anchor);
  }

  get anchorY(): number {
    return this.read(Field.AnchorY);
  }
  set anchorY(anchor: number) {
    this.write(Field.AnchorY, anchor);
  }

  get flipX(): boolean {
    return this.read(Field.FlipX) !== 0;
  }
  set flipX(flip: boolean) {
    this.write(Field.FlipX, flip ? 1 : 0);
  }

  get flipY(): boolean {
    return this.read(Field.FlipY) !== 0;
  }
  set flipY(flip: boolean) {
    this.write(Field.FlipY, flip ? 1 : 0);
  }

  /** Greater depths are drawn on top. In a layer that is ordered by y, it is added to y. */
  get depth(): number {
    return this.read(Field.Depth);
  }
  set depth(depth: number) {
    this.write(Field.Depth, depth);
  }

  /** Whether it covers what is under it, or adds its light. Both kinds share a batch. */
  get blend(): "normal" | "additive" {
    return this.read(Field.Additive) ? "additive" : "normal";
  }
  set blend(blend: "normal" | "additive") {
    this.write(Field.Additive, choice("blend", ["normal", "additive"], blend));
  }

  /** Whether `pick` finds it. */
  get pickable(): boolean {
    return this.read(Field.Pickable) !== 0;
  }
  set pickable(pickable: boolean) {
    this.write(Field.Pickable, pickable ? 1 : 0);
  }

  /** Setting it moves the sprite there, as if it had just been added. */
  get layer(): Layer {
    return this.home;
  }
  set layer(layer: Layer) {
    this.scene.stage.setLayer(this.handle, this.scene.own(layer).handle);
    this.home.sprites[this.slot] = undefined;
    this.home = layer;
    this.slot = layer.enrol(this);
  }

  /** Its place in the arrays that `Layer.setPositions` takes. */
  get index(): number {
    return this.scene.stage.index(this.handle);
  }

  /** The width of what it shows, before any scaling. */
  get width(): number {
    return this.scene.stage.contentSize(this.handle, false);
  }

  /** The height of what it shows, before any scaling. */
  get height(): number {
    return this.scene.stage.contentSize(this.handle, true);
  }

  get destroyed(): boolean {
    return this.slot === GONE;
  }

  /** Shows something else. */
  show(content: Content): void {
    this.scene.own(content).showOn(this.scene.stage, this.handle);
  }

  /** Starts a change that the GPU plays, at no cost to later frames. It stays in its last state. */
  fade(kind: FadeKind, seconds = 0, delaySeconds = 0): void {
    this.scene.stage.fade(this.handle, choice("fade", FADES, kind), seconds, delaySeconds);
  }

  /** Sets a polygon that takes taps in place of its image's, as x and y from its top left. */
  setHitPolygon(polygon: ArrayLike<number>): void {
    this.scene.stage.setSpritePolygon(this.handle, floats(polygon));
  }

  /** @internal */
  forget(): void {
    this.home.sprites[this.slot] = undefined;
    this.scene.sprites.delete(this.handle);
    this.slot = GONE;
  }

  private arrays(): Arrays {
    const { arrays } = this.home;
    // When the module's memory grows, views of it shrink to nothing.
    return this.slot < arrays.rotations.length ? arrays : this.renewArrays();
  }

  private renewArrays(): Arrays {
    // This throws if the sprite has been destroyed.
    this.slot = this.index;
    return this.home.renewArrays();
  }
}

function mark(bits: Int32Array, index: number): void {
  bits[index >> 5] = (bits[index >> 5] as number) | (1 << (index & 31));
}

function finite(name: string, value: number): number {
  if (Number.isFinite(value)) return value;
  throw new Error(`The ${name} must be a finite number, not ${value}.`);
}

/** @internal The index of a setting's value among those that it can have. */
export function choice<T>(name: string, choices: readonly T[], value: T): number {
  const index = choices.indexOf(value);
  if (index < 0) throw new Error(`The ${name} must be one of ${choices.join(", ")}; not ${value}.`);
  return index;
}

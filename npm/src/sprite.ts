import { type Content, floats } from "./content.js";
import type { NodeSettings } from "./group.js";
import type { Layer } from "./layer.js";
import { Node, slotOf } from "./node.js";
import { choice } from "./settings.js";
import { Field } from "./wasm/core.js";

/** In the order in which the runtime numbers them. */
export const FADES = ["in", "out", "ink-to-colour", "colour-to-ink", "none"] as const;

/** What a fade changes. `"none"` ends the last one, and shows the sprite plainly. */
export type FadeKind = (typeof FADES)[number];

/** The settings that a sprite can start with. */
export type SpriteSettings = NodeSettings &
  Partial<
    Pick<
      Sprite,
      "anchor" | "anchorX" | "anchorY" | "flipX" | "flipY" | "depth" | "blend" | "pickable"
    >
  >;

/** An index that no layer reaches, which sends every use of a destroyed sprite the slow way. */
const GONE = 1 << 28;

/** Something on screen. Its transform, tint and opacity go straight to the runtime's memory, with no call. */
export class Sprite extends Node {
  private slot: number;

  /** @internal */
  constructor(private home: Layer) {
    super(home.scene, home.scene.stage.addSprite(home.handle), false);
    this.slot = home.enrol(this);
    home.scene.sprites[slotOf(this.handle)] = this;
  }

  /** With `y`, where its anchor is. */
  get x(): number {
    return this.isMapped() ? (this.home.positions[2 * this.slot] as number) : this.read(Field.X);
  }
  set x(x: number) {
    if (this.isMapped()) this.moveTo(x, this.y);
    else this.writeSlowly(Field.X, finite("position", x));
  }

  /** See `x`. */
  get y(): number {
    return this.isMapped()
      ? (this.home.positions[2 * this.slot + 1] as number)
      : this.read(Field.Y);
  }
  set y(y: number) {
    if (this.isMapped()) this.moveTo(this.x, y);
    else this.writeSlowly(Field.Y, finite("position", y));
  }

  /** Sets `x` and `y`. */
  moveTo(x: number, y: number): void {
    const { home, slot } = this;
    const { positions } = home;
    // Only a finite number less itself is zero. This is a game's hottest call, and that is quickest.
    if (2 * slot + 1 < positions.length && x - x + (y - y) === 0) {
      positions[2 * slot] = x;
      positions[2 * slot + 1] = y;
      mark(home, home.moved, slot);
    } else {
      this.moveSlowly(x, y);
    }
  }

  /** In radians, clockwise. */
  get rotation(): number {
    return this.isMapped() ? (this.home.rotations[this.slot] as number) : this.read(Field.Rotation);
  }
  set rotation(radians: number) {
    if (this.restyles(radians)) this.home.rotations[this.slot] = radians;
    else this.writeSlowly(Field.Rotation, radians);
  }

  override get scaleX(): number {
    return this.isMapped() ? (this.home.scales[2 * this.slot] as number) : this.read(Field.ScaleX);
  }
  override set scaleX(scale: number) {
    if (this.restyles(scale)) this.home.scales[2 * this.slot] = scale;
    else this.writeSlowly(Field.ScaleX, scale);
  }

  override get scaleY(): number {
    return this.isMapped()
      ? (this.home.scales[2 * this.slot + 1] as number)
      : this.read(Field.ScaleY);
  }
  override set scaleY(scale: number) {
    if (this.restyles(scale)) this.home.scales[2 * this.slot + 1] = scale;
    else this.writeSlowly(Field.ScaleY, scale);
  }

  override get tint(): number {
    return this.read(Field.Tint);
  }
  override set tint(tint: number) {
    if ((tint & 0xffffff) === tint && this.restyles(tint)) {
      const { tints } = this.home;
      tints[4 * this.slot] = tint >> 16;
      tints[4 * this.slot + 1] = tint >> 8;
      tints[4 * this.slot + 2] = tint;
    } else {
      this.writeSlowly(Field.Tint, tint);
    }
  }

  override get opacity(): number {
    return this.isMapped()
      ? (this.home.tints[4 * this.slot + 3] as number) / 255
      : this.read(Field.Opacity);
  }
  override set opacity(opacity: number) {
    if (opacity >= 0 && opacity <= 1 && this.restyles(opacity)) {
      this.home.tints[4 * this.slot + 3] = opacity * 255 + 0.5;
    } else {
      this.writeSlowly(Field.Opacity, opacity);
    }
  }

  /** Sets both `anchorX` and `anchorY`, and reads the first. */
  get anchor(): number {
    return this.anchorX;
  }
  set anchor(anchor: number) {
    if (typeof anchor === "object") throw new Error("For two numbers, set anchorX and anchorY.");
    this.anchorX = this.anchorY = anchor;
  }

  /** With `anchorY`, the point that it turns and flips about: from 0 at its top left to 1. */
  get anchorX(): number {
    return this.read(Field.AnchorX);
  }
  set anchorX(anchor: number) {
    this.write(Field.AnchorX, anchor);
  }

  /** See `anchorX`. */
  get anchorY(): number {
    return this.read(Field.AnchorY);
  }
  set anchorY(anchor: number) {
    this.write(Field.AnchorY, anchor);
  }

  /** Whether it is mirrored left to right. */
  get flipX(): boolean {
    return this.read(Field.FlipX) !== 0;
  }
  set flipX(flip: boolean) {
    this.write(Field.FlipX, flip ? 1 : 0);
  }

  /** Whether it is mirrored top to bottom. */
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

  /** Whether it has been destroyed. */
  get destroyed(): boolean {
    return this.slot === GONE;
  }

  /** Shows something else. */
  show(content: Content): void {
    this.scene.own(content).showOn(this.scene.stage, this.handle);
  }

  /** Has its flipbook play on at a multiple of its own rate. Zero pauses it. */
  setSpeed(speed: number): void {
    this.scene.stage.setSpeed(this.handle, speed);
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
    this.scene.sprites[slotOf(this.handle)] = undefined;
    this.slot = GONE;
  }

  private isMapped(): boolean {
    return 2 * this.slot + 1 < this.home.positions.length;
  }

  /** Marks the sprite as changed, if `value` can be written straight to the layer's arrays. */
  private restyles(value: number): boolean {
    if (!this.isMapped() || value - value !== 0) return false;
    mark(this.home, this.home.restyled, this.slot);
    return true;
  }

  private moveSlowly(x: number, y: number): void {
    finite("position", y);
    this.writeSlowly(Field.X, finite("position", x));
    this.write(Field.Y, y);
  }

  /** For a bad value, a destroyed sprite, or a layer whose views have lapsed. The first two throw. */
  private writeSlowly(field: Field, value: number): void {
    this.write(field, value);
    this.home.noteSlowWrite();
  }
}

function mark(layer: Layer, bits: Int32Array, slot: number): void {
  const word = bits[slot >> 5] as number;
  if (word === 0) layer.written[0] = 1;
  bits[slot >> 5] = word | (1 << slot);
}

function finite(name: string, value: number): number {
  if (Number.isFinite(value)) return value;
  throw new Error(`The ${name} must be a finite number, not ${value}.`);
}

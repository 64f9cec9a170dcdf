import { type Backdrop, backdropNumbers } from "./backdrop.js";
import type { Content } from "./content.js";
import type { Scene } from "./scene.js";
import { checkIndex, choice, configure } from "./settings.js";
import { Sprite, type SpriteSettings } from "./sprite.js";
import { memory } from "./wasm/core.js";

/** How a layer behaves. */
export interface LayerOptions {
  /** By `"depth"`, or by `"y"` so that what is lower is in front. Ties stay as they were added. */
  order?: "depth" | "y";
  /** In the `"world"`, or on the `"screen"` where the camera does not move it. */
  space?: "world" | "screen";
}

/** New views cost about as much as this many calls, and the next new sprite drops them again. */
const SLOW_WRITES = 12;
const NO_FLOATS = /* @__PURE__ */ new Float32Array();

/** Sprites that are sorted together. Layers share batches, so one more costs no draw call. */
export class Layer {
  /** @internal */
  readonly handle: number;
  /** @internal By index. */
  readonly sprites: (Sprite | undefined)[] = [];
  /**
   * @internal This and the next six are views of the layer's arrays in the module's memory, which
   * never leave this package. When that memory grows, they lapse by shrinking to nothing.
   */
  positions = NO_FLOATS;
  /** @internal */
  rotations = NO_FLOATS;
  /** @internal */
  scales = NO_FLOATS;
  /** @internal Red, green, blue and opacity. */
  tints = new Uint8Array();
  /** @internal A bit for each sprite. */
  moved = new Int32Array();
  /** @internal */
  restyled = new Int32Array();
  /** @internal Says that some bit is set. */
  written = new Int32Array();
  private slowWrites = 0;
  private shown = true;
  private beneath: Backdrop = "none";

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    /** No other layer of the scene has it. */
    readonly name: string,
    { order = "depth", space = "world" }: LayerOptions,
    handle?: number,
  ) {
    const byY = choice("order", ["depth", "y"], order) === 1;
    const onScreen = choice("space", ["world", "screen"], space) === 1;
    this.handle = handle ?? scene.stage.addLayer(`${name}`, byY, onScreen);
  }

  /** Whether it is drawn and picked. */
  get visible(): boolean {
    return this.shown;
  }
  set visible(visible: boolean) {
    this.scene.stage.showLayer(this.handle, visible);
    this.shown = visible;
  }

  /**
   * Has it scroll at a multiple of the world's speed: 0 stands still, and 1 is as usual. It is where
   * its positions say while the origin is in the middle of the screen.
   */
  setParallax(x: number, y: number, originX = 0, originY = 0): void {
    this.scene.stage.setParallax(this.handle, x, y, originX, originY);
  }

  /** What it does with the layers beneath it, while it is visible. What it covers takes no taps. */
  get backdrop(): Backdrop {
    return this.beneath;
  }
  set backdrop(backdrop: Backdrop) {
    this.scene.stage.setBackdrop(this.handle, backdropNumbers(backdrop));
    this.beneath = backdrop;
  }

  /** Whether it has been destroyed. */
  get destroyed(): boolean {
    return this.scene.layers.get(this.name) !== this;
  }

  /** Adds a sprite. */
  add(content: Content, settings?: SpriteSettings): Sprite {
    const sprite = new Sprite(this);
    return configure(sprite, settings, () => sprite.show(content));
  }

  /**
   * Moves many sprites at once: x and y for each, from the one whose `index` is `first`. Indices
   * count up as sprites are added, except that those of destroyed sprites are used again first.
   */
  setPositions(positions: ArrayLike<number>, first = 0): void {
    if (positions.length % 2 !== 0) throw new Error("Coordinates must come in pairs of x and y.");
    this.edit(first, positions.length / 2, true).positions.set(positions, 2 * first);
  }

  /** Turns many sprites at once, as `setPositions` moves them. */
  setRotations(radians: ArrayLike<number>, first = 0): void {
    this.edit(first, radians.length, false).rotations.set(radians, first);
  }

  /** Removes the layer with its sprites. */
  destroy(): void {
    for (const sprite of this.sprites) sprite?.destroy();
    this.scene.stage.removeLayer(this.handle);
    this.scene.layers.delete(this.name);
  }

  /** @internal Notes a sprite that the runtime has just put in this layer, and returns its index. */
  enrol(sprite: Sprite): number {
    const { index } = sprite;
    // Arrays that have grown may have moved.
    if (index >= this.sprites.length) this.dropViews();
    this.sprites[index] = sprite;
    return index;
  }

  /** @internal Sends the next write to a sprite through the runtime. */
  dropViews(): void {
    this.positions = NO_FLOATS;
    this.slowWrites = 0;
  }

  /** @internal Notes a write that had to go through the runtime. */
  noteSlowWrite(): void {
    if (++this.slowWrites > SLOW_WRITES) this.renewViews();
  }

  private renewViews(): void {
    const [positions, rotations, scales, tints, moved, restyled, written, length = 0] =
      this.scene.stage.arrays(this.handle);
    const [buffer, words] = [memory(), Math.ceil(length / 32)];
    this.positions = new Float32Array(buffer, positions, 2 * length);
    this.rotations = new Float32Array(buffer, rotations, length);
    this.scales = new Float32Array(buffer, scales, 2 * length);
    this.tints = new Uint8Array(buffer, tints, 4 * length);
    this.moved = new Int32Array(buffer, moved, words);
    this.restyled = new Int32Array(buffer, restyled, words);
    this.written = new Int32Array(buffer, written, 1);
  }

  private edit(first: number, count: number, positions: boolean): this {
    this.scene.stage.edit(this.handle, checkIndex(first), first + count, positions);
    if (this.positions.length === 0) this.renewViews();
    return this;
  }
}

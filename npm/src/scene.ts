import { Camera } from "./camera.js";
import {
  type Content,
  Flipbook,
  type FlipbookOptions,
  Image,
  type ImageOptions,
  pictureSource,
  type RawPixels,
} from "./content.js";
import { Group, type GroupSettings } from "./group.js";
import { type Canvas, type Host, type Instantiate, loadOnce, naming } from "./host/host.js";
import { Layer, type LayerOptions } from "./layer.js";
import { slotOf } from "./node.js";
import { Pacer } from "./pacer.js";
import { checkColour, configure } from "./settings.js";
import { Sleep } from "./sleep.js";
import type { Sprite, SpriteSettings } from "./sprite.js";
import { type Device, readStats, type Stats } from "./stats.js";
import { connect, imports, Source, Stage } from "./wasm/core.js";

/** How a scene starts. */
export interface SceneOptions {
  /** The colour behind everything, as 0xRRGGBB, or `"transparent"` to let the page show. */
  background?: number | "transparent";
  /** The most device pixels to draw for each screen unit. Two is plenty on most phones. */
  maxPixelRatio?: number;
  /** The most GPU memory that textures may take. The default is 256 MiB. */
  textureBudgetBytes?: number;
  /** Use no more texture units than this, to see what a weaker device would do. */
  textureUnits?: number;
  /** False to act as if the GPU could not read ASTC. */
  astc?: boolean;
  /** `module3d()` from `lissom/3d`, for a scene that will have a 3D world. */
  module?: Instantiate;
  /** Takes the faults that no call can throw. By default they go to the console. */
  onError?(error: Error): void;
}

/** How a frame loop runs. */
export interface LoopOptions {
  /**
   * Stops the loop after a frame in which nothing changed, unless `update` returned true. Any use of
   * the scene or of something in it starts it again, as do fades and flipbooks that are due.
   */
  sleep?: boolean;
}

/** After a pause, the game goes on from where it was. */
const LONGEST_STEP_SECONDS = 0.1;

/** A canvas has one scene, since each remembers the state of the context. */
const scenes = /* @__PURE__ */ new WeakMap<Canvas, Scene>();

const loadModule = /* @__PURE__ */ loadOnce(imports, connect);

/** Everything that a game draws. */
export class Scene {
  /** What the world's layers are seen through. */
  readonly camera = new Camera(this);
  /** Whether `start` draws nothing in a frame that would look like the last. */
  idleFrames = true;
  /** The most frames a second that `start` runs. By default, as many as the display shows. */
  frameRate = Infinity;
  /** @internal The settings of the device tier that governs it. */
  tier: { assetProfile: string; preloadCount: number } | undefined;
  /** @internal Hears of each frame that `start` draws: the time since the last, and its work. */
  onPaced: ((intervalMs: number, workMs: number) => void) | undefined;
  /** @internal */
  readonly layers = new Map<string, Layer>();
  /** @internal By their handles' slots, which count from 1. */
  readonly sprites: (Sprite | undefined)[] = [undefined];
  /** @internal */
  readonly onError: (error: Error) => void;
  /** @internal These pose sprites just before a frame, and answer as `beforeFrame` does. */
  readonly posers = new Set<() => number>();
  /** @internal */
  afterFrame: (() => void) | undefined;
  /** @internal Returns the scene's time by which it wants another frame. */
  beforeFrame: (() => number) | undefined;
  /** @internal */
  readonly gl: WebGL2RenderingContext;
  /** @internal */
  readonly host: Host;

  private live: Stage | undefined;
  private size = { width: 1, height: 1 };
  private readonly display = {
    background: 0 as number | "transparent",
    overlay: false,
    overdraw: false,
  };
  private readonly pixelRatio = { device: 1, options: Infinity, tier: Infinity };
  private needsRestoring = false;
  private isWiped = true;
  private wantedBy = Infinity;
  private readonly sleep = new Sleep(this);
  private loop: (() => void) | undefined;
  private readonly unwatchSize: () => void;

  /** @internal */
  static async create(host: Host, canvas: Canvas, options: SceneOptions): Promise<Scene> {
    await loadModule(options.module ?? host.instantiate);
    return new Scene(host, canvas, options);
  }

  private constructor(
    host: Host,
    /** What it draws on. */
    readonly canvas: Canvas,
    options: SceneOptions,
  ) {
    const { background = 0, maxPixelRatio = Infinity, textureUnits = 32, astc = true } = options;
    if (!canvas?.getContext) throw new Error("A scene needs a canvas to draw on.");
    this.background = background;
    scenes.get(canvas)?.destroy();
    const attributes = {
      alpha: background === "transparent",
      antialias: false,
      depth: !!options.module,
    };
    this.gl = canvas.getContext("webgl2", attributes) as WebGL2RenderingContext;
    if (!this.gl || this.gl.isContextLost()) {
      throw new Error(
        "The canvas gives no WebGL 2. The device lacks it, or the canvas is in other use.",
      );
    }
    this.host = host;
    this.onError = options.onError ?? ((error) => console.error(error));
    this.live = new Stage(this.gl, textureUnits, astc);
    if (options.textureBudgetBytes !== undefined) this.setTextureBudget(options.textureBudgetBytes);
    canvas.addEventListener?.("webglcontextlost", this.noteLoss);
    canvas.addEventListener?.("webglcontextrestored", this.wake);
    this.pixelRatio.options = maxPixelRatio;
    this.unwatchSize = host.watchSize(canvas, (width, height, pixelRatio) => {
      this.pixelRatio.device = pixelRatio;
      this.resize(width, height, Math.min(...Object.values(this.pixelRatio)));
    });
    scenes.set(canvas, this);
  }

  /** In screen units. */
  get width(): number {
    return this.size.width;
  }

  /** In screen units. */
  get height(): number {
    return this.size.height;
  }

  /** Whether each frame's cost is written in the top left corner. */
  get overlay(): boolean {
    return this.display.overlay;
  }
  set overlay(overlay: boolean) {
    this.display.overlay = overlay;
    this.wake();
  }

  /** Whether the picture gives way to a heat map of how often each pixel is drawn. */
  get overdraw(): boolean {
    return this.display.overdraw;
  }
  set overdraw(overdraw: boolean) {
    this.display.overdraw = overdraw;
    this.wake();
  }

  /** The colour behind everything. It can be transparent only if the scene started so. */
  get background(): number | "transparent" {
    return this.display.background;
  }
  set background(background: number | "transparent") {
    if (background !== "transparent") checkColour("background", background);
    this.display.background = background;
    this.wake();
  }

  /** Whether the loop has stopped until something happens. */
  get asleep(): boolean {
    return this.sleep.isAsleep;
  }

  /** The seconds that fades and flipbooks have been played for. */
  get time(): number {
    return this.stage.time();
  }

  /** What the GPU can do. */
  get device(): Device {
    const [textureUnits = 0, maxTextureSize = 0, astc] = this.stage.device();
    return { textureUnits, maxTextureSize, astc: astc === 1 };
  }

  /** What the last frame cost. */
  get stats(): Stats {
    return readStats(this.stage.stats(), [...this.layers.values()]);
  }

  /** Whether it has been destroyed. */
  get destroyed(): boolean {
    return this.live === undefined;
  }

  /** Adds a layer above all others. */
  addLayer(name: string, options: LayerOptions = {}): Layer {
    const layer = new Layer(this, name, options);
    this.layers.set(name, layer);
    return layer;
  }

  /** The layer with a name. */
  layer(name: string): Layer {
    const layer = this.layers.get(name);
    if (!layer) throw new Error(`There is no layer called ${name}. Add it with addLayer.`);
    return layer;
  }

  /** Adds a sprite to the layer called `main`, which is added if there is none. */
  add(content: Content, settings?: SpriteSettings): Sprite {
    return (this.layers.get("main") ?? this.addLayer("main")).add(content, settings);
  }

  /** Adds a group. Sprites and groups join it through their `group` setting. */
  addGroup(settings?: GroupSettings): Group {
    return configure(new Group(this), settings);
  }

  /** Loads a PNG, JPEG or WebP file. Small and long thin ones are packed into shared pages. */
  loadImage(url: string, options?: ImageOptions): Promise<Image> {
    return naming(url, async () =>
      this.adopt(pictureSource(this, await this.host.fetchPicture(url, false)), options),
    );
  }

  /** Adds a copy of some pixels, such as an `ImageData`, as `loadImage` would. */
  addImage({ width, height, data }: RawPixels, options?: ImageOptions): Image {
    if (!ArrayBuffer.isView(data))
      throw new Error("addImage takes a width, a height and bytes as data.");
    return this.adopt(Source.rgba(width, height, data as Uint8Array, false), options);
  }

  /** Adds an animation. */
  addFlipbook(frames: readonly Image[], { fps, loop = true }: FlipbookOptions): Flipbook {
    const handles = Float64Array.from(frames, (frame) => this.own(frame).handle);
    return new Flipbook(this, this.stage.addFlipbook(handles, fps, loop));
  }

  /** The topmost sprite under a point of the screen, such as an event's `offsetX` and `offsetY`. */
  pick(x: number, y: number): Sprite | undefined {
    return this.pickAll(x, y)[0];
  }

  /** Every sprite under a point of the screen, topmost first. */
  pickAll(x: number, y: number): Sprite[] {
    return Array.from(this.stage.pick(x, y), (handle) => this.sprites[slotOf(handle)] as Sprite);
  }

  /** Sets the most GPU memory that textures may take. Those longest off screen make way first. */
  setTextureBudget(bytes: number): void {
    if (!(bytes >= 0)) throw new Error(`A budget must be a number of bytes, not ${bytes}.`);
    this.stage.setBudget(bytes);
  }

  /** @internal Sets a device tier's limit on the device pixels to each screen unit. */
  limitPixelRatio(most: number): void {
    const least = () => Math.min(...Object.values(this.pixelRatio));
    const before = least();
    this.pixelRatio.tier = most;
    if (least() !== before) this.resize(this.width, this.height, least());
  }

  /** Sets the size in screen units, and the device pixels to each. A page's canvas needs no call. */
  resize(width: number, height: number, pixelRatio = 1): void {
    const [widthPx = 1, heightPx = 1] = this.stage.resize(width, height, pixelRatio);
    this.size = { width, height };
    this.isWiped ||= this.canvas.width !== widthPx || this.canvas.height !== heightPx;
    // Setting either wipes the canvas, even to the value that it has.
    if (this.canvas.width !== widthPx) this.canvas.width = widthPx;
    if (this.canvas.height !== heightPx) this.canvas.height = heightPx;
  }

  /** Moves fades and flipbooks on by some seconds, and draws a frame. */
  render(seconds = 0): void {
    this.isWiped = true;
    this.renderChanges(seconds);
  }

  /** As `render`, but draws nothing if the frame would look like the last. Returns whether it drew. */
  renderChanges(seconds = 0): boolean {
    const { stage, gl } = this;
    stage.advance(seconds);
    this.wantedBy = this.beforeFrame?.() ?? Infinity;
    for (const pose of this.posers) this.wantedBy = Math.min(this.wantedBy, pose());
    if (!this.live) return false;
    if (gl.isContextLost()) {
      this.needsRestoring = true;
      return false;
    }
    if (this.needsRestoring) stage.restore(gl);
    this.needsRestoring = false;
    const { background, overlay, overdraw } = this.display;
    stage.display(background === "transparent" ? 0 : (background << 8) | 255, overlay, overdraw);
    const outcome = stage.render(this.isWiped);
    const rejected = outcome >> 1;
    this.isWiped = false;
    this.afterFrame?.();
    if (rejected > 0) {
      this.onError(
        new Error(
          `${rejected} positions, rotations or scales were NaN or infinite, and were ignored.`,
        ),
      );
    }
    return outcome % 2 === 1;
  }

  /** Calls `update` with the seconds since the last frame, and then draws what changed, in every frame. */
  start(update?: (seconds: number) => unknown, { sleep = false }: LoopOptions = {}): void {
    this.wake();
    let last = this.host.now();
    const pacer = new Pacer();
    const loop = () => {
      if (this.loop !== loop) return;
      if (this.asleep) return this.sleep.park(loop);
      this.host.requestFrame(loop);
      last = Math.max(last, this.sleep.wokeAt);
      const now = this.host.now();
      if (!pacer.isDue(now, this.frameRate)) return;
      const intervalMs = Math.max(now - last, 0);
      const seconds = Math.min(intervalMs / 1000, LONGEST_STEP_SECONDS);
      last = now;
      const isBusy = update?.(seconds) === true;
      if (!this.live) return;
      this.isWiped ||= !this.idleFrames;
      const drew = this.renderChanges(seconds);
      if (drew) this.onPaced?.(intervalMs, this.host.now() - now);
      if (sleep && !drew && !isBusy && this.live) {
        this.sleep.fallAsleep(Math.min(this.live.rest(), this.wantedBy - this.live.time()));
      }
    };
    this.loop = loop;
    this.host.requestFrame(loop);
  }

  /** Stops what `start` started. */
  stop(): void {
    this.wake();
    this.loop = undefined;
  }

  /** Starts a sleeping loop again, for a change that the game will make in its next `update`. */
  readonly wake = (): void => this.sleep.wake();

  /** Frees everything, on the GPU too. Any later use throws. */
  destroy(): void {
    if (this.destroyed) return;
    this.stop();
    this.unwatchSize();
    this.canvas.removeEventListener?.("webglcontextlost", this.noteLoss);
    this.canvas.removeEventListener?.("webglcontextrestored", this.wake);
    for (const sprite of this.sprites) sprite?.forget();
    this.stage.destroy();
    this.live = undefined;
  }

  /** @internal */
  get stage(): Stage {
    if (!this.live) throw new Error("This scene has been destroyed.");
    if (this.sleep.isAsleep) this.sleep.wake();
    return this.live;
  }

  /** @internal Handles mean nothing outside the scene that made them. */
  own<T extends { scene: Scene }>(thing: T): T {
    if (thing?.scene === this) return thing;
    throw new Error(`${thing} is not something of this scene's. Is an await missing?`);
  }

  private adopt(
    source: Source,
    { pixelRatio = 1, smooth = true, atlas = true }: ImageOptions = {},
  ): Image {
    return new Image(this, this.stage.addImage(source, pixelRatio, smooth, atlas));
  }

  /** A browser restores a context only if its loss is answered. */
  private readonly noteLoss = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    this.needsRestoring = true;
  };
}

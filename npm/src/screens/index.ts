import { type Backdrop, backdropNumbers } from "../backdrop.js";
import type { Scene } from "../scene.js";
import { choice } from "../settings.js";
import { ScreenCall } from "../wasm/core.js";
import { type Limits, limitNumber } from "./limits.js";
import { Pool, type PoolOptions, type Pools } from "./pool.js";
import { Screen } from "./screen.js";

export { addUiLayers, type Owned, type UiLayers } from "./screen.js";
export type { Limits, Pool, PoolOptions, Screen };

/** In the order in which the runtime numbers them. */
const RESIDENCES = ["recent", "preloaded", "always", "never"] as const;
const EVENTS = ["build", "shown", "hidden", "drop"] as const;

/** How a screen behaves. */
export interface ScreenOptions {
  /** What it does with the screens beneath. The default is `"opaque"`. */
  backdrop?: Backdrop;
  /** Keeps a picture of its first view to show while it next loads: true, or a scale such as 0.5. */
  snapshot?: boolean | number;
  /**
   * Whether it stays built while it is closed. `"recent"` does within the limits. `"preloaded"` is
   * also built ahead while there is room, and never swept.
   */
  residence?: (typeof RESIDENCES)[number];
}

/** What a built screen wants to hear of. */
export interface ScreenEvents {
  /** It is on screen from the coming frame. */
  shown?(): void;
  /** It has been closed. */
  hidden?(): void;
}

/** Makes a screen's layers and sprites. The screen shows once this is done and its textures are there. */
// biome-ignore lint/suspicious/noConfusingVoidType: most builders return nothing
export type Build = (screen: Screen) => ScreenEvents | void | Promise<ScreenEvents | void>;

interface Entry {
  name: string;
  options: ScreenOptions;
  build: Build;
  built?: Screen | undefined;
  events?: ScreenEvents | undefined;
  isShown: boolean;
  waiting: { resolve(shown: boolean): void; reject(fault: unknown): void }[];
}

/** A stack of screens and pop-ups, built when they are needed and kept as the device can afford. */
class Screens {
  private readonly entries: Entry[] = [];
  private readonly pools: Pools = [];

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    limits: Partial<Limits>,
  ) {
    if (scene.beforeFrame) throw new Error("This scene has its screens already.");
    this.setLimits(limits);
    scene.beforeFrame = () => this.poll();
  }

  /** The names of the open screens, from the bottom up. Some may still be loading. */
  get stack(): string[] {
    return Array.from(this.scene.stage.screenStack(), (id) => this.entries[id]?.name as string);
  }

  /** The names of the screens that are built or being built, whether open or not. */
  get built(): string[] {
    return this.entries.filter((entry) => entry.built).map((entry) => entry.name);
  }

  /** Changes some limits, as when the tier changes. Screens and pools follow in the next frame. */
  setLimits(changes: Partial<Limits>): void {
    this.scene.stage.setLimits(
      limitNumber(changes, "residentScreens"),
      limitNumber(changes, "poolSize"),
      limitNumber(changes, "preloadCount"),
      limitNumber(changes, "cleanupIntervalSeconds"),
    );
  }

  /** Makes a screen known. It is built when it is first opened, and again after it has been dropped. */
  define(name: string, options: ScreenOptions, build: Build): void {
    if (!name || this.entries.some((entry) => entry.name === name)) {
      throw new Error(`A screen needs a name of its own, which "${name}" is not.`);
    }
    if (typeof build !== "function")
      throw new Error(`The screen ${name} needs a function that builds it.`);
    this.send(this.entries.length, name, options);
    this.entries.push({ name, options, build, isShown: false, waiting: [] });
  }

  /** Changes some of a screen's options, at once if it is open. */
  configure(name: string, changes: ScreenOptions): void {
    const [id, entry] = this.find(name);
    const options = { ...entry.options, ...changes };
    this.send(id, "", options);
    entry.options = options;
  }

  /** Puts a screen on top. Gives true once it shows, or false if it is closed first. Frames must be running. */
  open(name: string): Promise<boolean> {
    return this.raise(name, ScreenCall.Open);
  }

  /** As `open`, and closes all beneath it as soon as it shows. */
  switchTo(name: string): Promise<boolean> {
    return this.raise(name, ScreenCall.SwitchTo);
  }

  /** Closes a screen: by default, the top one. */
  close(name = this.stack.pop()): void {
    if (name !== undefined) this.scene.stage.callScreen(this.find(name)[0], ScreenCall.Close, 0);
  }

  /** Adds a pool that belongs to no screen. It is preloaded, sized and swept by the limits. */
  addPool<T extends object>(options: PoolOptions<T>): Pool<T> {
    return new Pool(options, this.scene, this.pools);
  }

  private find(name: string): [number, Entry] {
    const id = this.entries.findIndex((entry) => entry.name === name);
    if (id < 0) throw new Error(`There is no screen called ${name}. Add it with define.`);
    return [id, this.entries[id] as Entry];
  }

  private send(id: number, name: string, options: ScreenOptions): void {
    const { backdrop = "opaque", snapshot = false, residence = "recent" } = options;
    const kept = choice("residence", RESIDENCES, residence);
    this.scene.stage.setScreen(id, name, backdropNumbers(backdrop), +snapshot, kept);
  }

  private raise(name: string, call: ScreenCall): Promise<boolean> {
    const [id, entry] = this.find(name);
    const isShowing = entry.isShown && this.stack.includes(name);
    this.scene.stage.callScreen(id, call, 0);
    return new Promise((resolve, reject) =>
      isShowing ? resolve(true) : entry.waiting.push({ resolve, reject }),
    );
  }

  /** Returns the scene's time by which it must be called again. */
  private poll(): number {
    for (
      let code = this.scene.stage.pollScreens();
      code >= 0;
      code = this.scene.stage.pollScreens()
    ) {
      try {
        this.handle(code >> 2, EVENTS[code & 3]);
      } catch (fault) {
        this.scene.onError(fault as Error);
      }
    }
    for (const { name, waiting } of this.entries) {
      if (waiting.length === 0 || this.stack.includes(name)) continue;
      for (const { resolve } of waiting.splice(0)) resolve(false);
    }
    for (const pool of this.pools) pool?.sweep();
    return this.scene.stage.nextSweep();
  }

  private handle(id: number, event: (typeof EVENTS)[number] | undefined): void {
    const entry = this.entries[id] as Entry;
    if (event === "build") {
      void this.construct(id, entry);
    } else if (event === "drop") {
      entry.built?.drop();
      entry.built = entry.events = undefined;
    } else {
      entry.isShown = event === "shown";
      if (entry.isShown) for (const { resolve } of entry.waiting.splice(0)) resolve(true);
      entry.events?.[entry.isShown ? "shown" : "hidden"]?.();
    }
  }

  /** A builder that does not wait for anything has its screen shown in this very frame. */
  private async construct(id: number, entry: Entry): Promise<void> {
    const { scene } = this;
    let outcome = ScreenCall.Built;
    try {
      entry.built = new Screen(scene, entry.name, id, this.pools);
      const made = entry.build(entry.built);
      entry.events = (made instanceof Promise ? await made : made) || undefined;
    } catch (fault) {
      outcome = ScreenCall.Failed;
      if (entry.waiting.length === 0 && !scene.destroyed) scene.onError(fault as Error);
      for (const { reject } of entry.waiting.splice(0)) reject(fault);
    }
    if (!scene.destroyed) scene.stage.callScreen(id, outcome, 0);
  }
}

export type { Screens };

/**
 * Gives a scene its screens. They lie above the layers that it has so far, and beneath later ones.
 * `limits` can be a tier's `settings`.
 */
export function createScreens(scene: Scene, limits: Partial<Limits> = {}): Screens {
  return new Screens(scene, limits);
}

import type { Assets } from "./assets/index.js";
import { type Content, content } from "./content.js";

import { loadOnce } from "./host/host.js";
import { instantiator, type WasmSource } from "./host/wasm.js";
import { slotOf } from "./node.js";
import type { Scene } from "./scene.js";
import { choice } from "./settings.js";
import type { Sprite } from "./sprite.js";
import { connect, imports, Player } from "./wasm/skeleton.js";

/** How to load a skeleton. */
export interface SkeletonOptions {
  /** The armature's name, where the file's main one is not wanted. */
  armature?: string;
  /** For a crowd: sample each animation once at this rate, and let all sprites share those poses. */
  sharedFps?: number;
  /** Where `skeleton.wasm` is, if not beside the package. */
  wasm?: WasmSource;
}

/** How to start an animation. */
export interface PlayOptions {
  /** The seconds in which it takes over from the last one. By default, as its file says. */
  fade?: number;
  /** Whether it loops, or plays once. By default, as its file says. */
  loop?: boolean;
  /** The seconds for which it has been playing already. Vary this to keep a crowd out of step. */
  elapsed?: number;
  /** A multiple of its own rate. By default the sprite's last speed, or 1. */
  speed?: number;
  /** By default the sprite's last skin, or the default one. */
  skin?: string;
}

/** In the order in which the runtime numbers them. */
const EVENT_KINDS = ["mark", "sound", "play", "end"] as const;

/** Something that a sprite's animation has reached. */
export interface SkeletonEvent {
  /** The sprite that plays it. */
  sprite: Sprite;
  /** A frame's event, a sound, a switch to another animation, or the end of one that does not loop. */
  kind: (typeof EVENT_KINDS)[number];
  /** Its own name, the sound's or the animation's. */
  name: string;
  /** The numbers that its author gave it. */
  numbers: number[];
  /** The texts that its author gave it. */
  strings: string[];
}

/** Where a bone is, in its sprite's units. */
export interface BonePose {
  /** With `y`, its origin. */
  x: number;
  /** See `x`. */
  y: number;
  /** Of its x axis, in radians, clockwise. */
  rotation: number;
  /** Its x axis, its y axis and its origin. */
  matrix: number[];
}

type Source = Pick<Assets, "scene" | "image" | "compiled">;

const load = /* @__PURE__ */ loadOnce(imports, connect);

/** The skeleton that last played on each sprite. */
const players = /* @__PURE__ */ new WeakMap<Sprite, Skeleton>();

/** Loads a skeleton that the build compiled, by the path of its `_ske.json`. */
export async function loadSkeleton(
  assets: Source,
  path: string,
  options: SkeletonOptions = {},
): Promise<Skeleton> {
  await load(instantiator(options.wasm ?? new URL("./wasm/skeleton.wasm", import.meta.url)));
  return assets.compiled("skeleton", path, (file) => new Skeleton(assets, file, options));
}

/** Plays one armature on any number of sprites. Its scene poses them before each frame. */
class Skeleton {
  /** The scene that it belongs to. */
  readonly scene: Scene;
  /** The length of each animation in seconds, by its name. */
  readonly animations = new Map<string, number>();
  /** The names of its skins. */
  readonly skins: string[] = [];
  /** The names of its bones. */
  readonly bones: string[] = [];
  /** The number of sprites that were posed for the last frame. */
  posed = 0;
  /** Takes the events that sprites reach, in view or not. It may start other animations. */
  onEvent: ((event: SkeletonEvent) => void) | undefined;
  private live: Player | undefined;
  private readonly events: SkeletonEvent[] = [];

  /** @internal */
  constructor(assets: Source, file: Uint8Array, { armature, sharedFps }: SkeletonOptions) {
    const { scene } = assets;
    const owner = {
      image: (path: string) => assets.image(path).handle,
      name: (list: number, name: string, seconds: number) =>
        list === 0
          ? this.animations.set(name, seconds)
          : (list === 1 ? this.skins : this.bones).push(name),
      event: (handle: number, kind: 0 | 1 | 2 | 3, name: string, numbers: Float64Array) => {
        const sprite = scene.sprites[slotOf(handle)] as Sprite;
        this.events.push({
          sprite,
          kind: EVENT_KINDS[kind],
          name,
          numbers: [...numbers],
          strings: [],
        });
      },
      eventText: (text: string) => this.events[this.events.length - 1]?.strings.push(text),
    };
    this.scene = scene;
    this.live = new Player(scene.stage, owner, file, armature, sharedFps);
    scene.posers.add(this.update);
  }

  /** An animation, for a sprite or a prefab to show. It starts at once, with no cross-fade. */
  animation(name: string, options: Omit<PlayOptions, "fade"> = {}): Content {
    choice("animation", [...this.animations.keys()], name);
    return content(this.scene, (_stage, handle) =>
      this.play(this.scene.sprites[slotOf(handle)] as Sprite, name, { ...options, fade: 0 }),
    );
  }

  /** Starts an animation on a sprite, in place of what it showed, or cross-fading from its last. */
  play(
    sprite: Sprite,
    name: string,
    { fade, loop, elapsed = 0, speed, skin }: PlayOptions = {},
  ): void {
    this.player.play(this.handle(sprite), `${name}`, fade, loop, elapsed, speed, skin);
    const last = players.get(sprite);
    if (last !== this) last?.live?.release(sprite.handle);
    players.set(sprite, this);
  }

  /** The name of the animation that a sprite was last given. */
  playing(sprite: Sprite): string | undefined {
    return this.player.playing(this.handle(sprite));
  }

  /** Has a sprite play on at a multiple of its animations' rates. Zero pauses it. */
  setSpeed(sprite: Sprite, speed: number): void {
    this.player.setSpeed(this.handle(sprite), speed);
  }

  /** Changes a sprite's skin, and leaves its animation where it is. */
  setSkin(sprite: Sprite, skin: string): void {
    this.player.setSkin(this.handle(sprite), `${skin}`);
  }

  /** Where a bone of a sprite is now. */
  bone(sprite: Sprite, name: string): BonePose {
    const matrix = Array.from(this.player.bone(this.handle(sprite), `${name}`));
    const [alongX = 1, alongY = 0, , , x = 0, y = 0] = matrix;
    return { x, y, rotation: Math.atan2(alongY, alongX), matrix };
  }

  /** Lets go of a sprite, before it is given a figure or a flipbook. Nothing else needs this. */
  release(sprite: Sprite): void {
    this.player.release(this.handle(sprite));
  }

  /** Frees it, with its shared poses. Sprites that still show those turn to placeholders. */
  destroy(): void {
    const { player } = this;
    this.scene.posers.delete(this.update);
    this.live = undefined;
    if (this.scene.destroyed) player.free();
    else player.destroy();
  }

  private get player(): Player {
    if (!this.live) throw new Error("This skeleton has been destroyed.");
    return this.live;
  }

  private handle(sprite: Sprite): number {
    if (this.scene.own(sprite).destroyed) throw new Error("This sprite has been removed.");
    this.scene.wake();
    return sprite.handle;
  }

  private readonly update = (): number => {
    if (this.scene.destroyed) return Infinity;
    this.posed = this.player.update(this.onEvent !== undefined);
    if (this.events.length === 0) return this.player.nextUpdate();
    // Listeners are called from outside the module, so that they may call into it.
    for (const event of this.events.splice(0)) if (!event.sprite.destroyed) this.onEvent?.(event);
    return 0;
  };
}

export type { Skeleton };

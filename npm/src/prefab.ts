import type { Content } from "./content.js";
import { Group, type GroupSettings } from "./group.js";
import type { Layer } from "./layer.js";
import type { Scene } from "./scene.js";
import { choice, configure } from "./settings.js";
import { FADES, type FadeKind, type Sprite, type SpriteSettings } from "./sprite.js";

/** One sprite of a prefab. Its position is from the object's. */
export type PrefabPart = { layer: Layer; content: Content } & Omit<SpriteSettings, "group">;

/** The settings that a copy of a prefab can start with. */
export type InstanceSettings = GroupSettings & { flipX?: boolean };

/** An object whose parts lie on different layers, described once and added many times. */
export class Prefab<Name extends string = string> {
  private readonly parts: [Name, Layer, Content, SpriteSettings][];

  /** Within a layer, later parts are on top. */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    parts: Record<Name, PrefabPart>,
  ) {
    this.parts = Object.entries<PrefabPart>(parts).map(([name, { layer, content, ...rest }]) => [
      name as Name,
      scene.own(layer),
      scene.own(content),
      rest,
    ]);
  }

  /** Adds a copy. */
  add({ flipX, ...settings }: InstanceSettings = {}): Instance<Name> {
    const instance = new Instance(this);
    // Flipping changes the sign of the scale, so it comes after.
    return configure(instance, { ...settings, flipX }, () => {
      for (const [name, layer, content, own] of this.parts) {
        instance.parts[name] = layer.add(content, own);
        instance.parts[name].group = instance;
      }
    });
  }

  /** The copy of this prefab that a sprite is part of, such as one that `scene.pick` gave. */
  instanceOf(sprite: Sprite | undefined): Instance<Name> | undefined {
    const group = sprite?.group;
    return group instanceof Instance && group.prefab === this ? group : undefined;
  }
}

/** A copy of a prefab: a group whose parts also sort, flip and fade as one. */
export class Instance<Name extends string = string> extends Group {
  /** Its sprites, by the prefab's names for them. */
  readonly parts = {} as Record<Name, Sprite>;

  /** @internal */
  constructor(readonly prefab: Prefab<Name>) {
    super(prefab.scene);
    this.scene.stage.sortAsOne(this.handle);
  }

  /** Whether it is mirrored left to right about its origin, which is the sign of `scaleX`. */
  get flipX(): boolean {
    return this.scaleX < 0;
  }
  set flipX(flip: boolean) {
    this.scaleX = Math.abs(this.scaleX) * (flip ? -1 : 1);
  }

  /** Starts one fade on all that is in it. */
  fade(kind: FadeKind, seconds = 0, delaySeconds = 0): void {
    this.scene.stage.fadeGroup(this.handle, choice("fade", FADES, kind), seconds, delaySeconds);
  }
}

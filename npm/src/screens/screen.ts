import type { Group, GroupSettings } from "../group.js";
import type { Layer, LayerOptions } from "../layer.js";
import type { Scene } from "../scene.js";
import { ScreenCall } from "../wasm/core.js";
import { Pool, type PoolOptions, type Pools } from "./pool.js";

/**
 * An interface, sorted by kind in place of by widget. Drawn as all panels, then all pictures, then
 * all labels, it needs each texture once, so no widget breaks another's batch.
 */
export interface UiLayers {
  /** Backgrounds, frames and buttons. */
  panels: Layer;
  /** Icons and portraits. */
  pictures: Layer;
  /** Text and badges. */
  labels: Layer;
}

/** Adds the three layers of an interface to a scene or a screen: on top, in screen space. */
export function addUiLayers(to: Pick<Scene, "addLayer">, name = "ui"): UiLayers {
  const add = (kind: string) => to.addLayer(`${name} ${kind}`, { space: "screen" });
  return { panels: add("panels"), pictures: add("pictures"), labels: add("labels") };
}

/** Something that can be freed: a view, a font, an image, or a function that does it. */
export type Owned = { destroy(): void } | { close(): void } | (() => void);

/** One building of a screen, which owns what is made through it until the screen is dropped. */
export class Screen {
  private readonly owned: Owned[] = [];

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    /** The name that it was defined with. */
    readonly name: string,
    private readonly id: number,
    private readonly pools: Pools,
  ) {}

  /** Adds a layer above the screen's others. The screen shows and hides it. */
  addLayer(name: string, options?: LayerOptions): Layer {
    const layer = this.own(this.scene.addLayer(`${this.name}/${name}`, options));
    this.scene.stage.callScreen(this.id, ScreenCall.Adopt, layer.handle);
    return layer;
  }

  /** Adds a group, which goes when the screen is dropped. */
  addGroup(settings?: GroupSettings): Group {
    const group = this.scene.addGroup(settings);
    // One inside another goes with that.
    return settings?.group ? group : this.own(group);
  }

  /** Adds a pool that is preloaded, sized and swept by the screens' limits. */
  addPool<T extends object>(options: PoolOptions<T>): Pool<T> {
    return this.own(new Pool(options, this.scene, this.pools));
  }

  /** Has something freed when the screen is dropped, last first. */
  own<T extends Owned>(thing: T): T {
    this.owned.push(thing);
    return thing;
  }

  /** @internal One thing's fault does not keep the others. */
  drop(): void {
    for (const thing of this.owned.splice(0).reverse()) {
      try {
        if (typeof thing === "function") thing();
        else if (!("destroy" in thing)) thing.close();
        else if (!(thing as { destroyed?: boolean }).destroyed) thing.destroy();
      } catch (fault) {
        this.scene.onError(fault as Error);
      }
    }
  }
}

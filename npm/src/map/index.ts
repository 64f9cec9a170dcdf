import type { Assets } from "../assets/index.js";
import { Flipbook, type Image } from "../content.js";
import type { Layer } from "../layer.js";
import type { Sprite } from "../sprite.js";
import { type LayerData, type MapData, type MapObject, parseMap, type TileKind } from "./data.js";
import { doubles, TileLayer, Tilemap, tileId } from "./tilemap.js";

export type { Grid, LayerData, MapData, MapObject, Property, TileKind } from "./data.js";
export type { TileLayer, TileLayerOptions } from "./tilemap.js";
export { FLIP_DIAGONAL, FLIP_X, FLIP_Y, Tilemap, TURN_120, tileId } from "./tilemap.js";

/**
 * Loads a Tiled map by its path in the game's folder, and puts its layers above all that the scene
 * has. Its textures are loaded when they are first in view, or by `load`.
 */
export function loadMap(assets: Assets, path: string): Promise<TiledMap> {
  return assets.compiled("map", path, (bytes) => new TiledMap(assets, parseMap(bytes)));
}

function tinted([red, green, blue, alpha]: LayerData["tint"]) {
  return { tint: (red << 16) | (green << 8) | blue, opacity: alpha / 255 };
}

/** A map in a scene. */
class TiledMap extends Tilemap {
  /** The objects of all layers. */
  readonly objects: readonly MapObject[];
  private readonly kinds = new Map<number, TileKind>();
  private readonly contents = new Map<number, Image | Flipbook>();
  private readonly named = new Map<string, Layer>();
  private readonly sprites = new Map<MapObject, Sprite>();

  /** @internal */
  constructor(
    private readonly assets: Assets,
    /** The map as it was built, with the properties of everything. */
    readonly data: MapData,
  ) {
    super(assets.scene, data.grid);
    this.objects = data.layers.flatMap((layer) => (layer.kind === "objects" ? layer.objects : []));
    try {
      for (const kind of data.tiles) this.kinds.set(kind.id, kind);
      for (const kind of data.tiles) this.define(kind);
      for (const layer of data.layers) if (layer.kind !== "group") this.addLayer(layer);
    } catch (fault) {
      this.destroy();
      throw fault;
    }
  }

  /** Settles once every tile can be drawn. */
  async load(): Promise<this> {
    await Promise.all(this.data.tiles.map(({ image }) => this.assets.load(image)));
    return this;
  }

  /** The lowest of its layers with a name. */
  layer(name: string): Layer {
    const layer = this.named.get(name);
    if (!layer) throw new Error(`The map has no layer called ${name}.`);
    return layer;
  }

  /** The same, for a layer of tiles. */
  tileLayer(name: string): TileLayer {
    const layer = this.layer(name);
    if (layer instanceof TileLayer) return layer;
    throw new Error(`The layer ${name} has no tiles.`);
  }

  /** The class, properties and collision shapes of what a cell holds, unless it is empty. */
  tileKind(tile: number): TileKind | undefined {
    return this.kinds.get(tileId(tile));
  }

  /** The image or flipbook of a tile, to show on a sprite. */
  content(tile: number): Image | Flipbook {
    return known(this.contents, tileId(tile));
  }

  /** The sprite that shows a tile object. */
  sprite(object: MapObject): Sprite | undefined {
    return this.sprites.get(object);
  }

  override destroy(): void {
    super.destroy();
    for (const content of this.contents.values()) {
      if (content instanceof Flipbook) content.destroy();
    }
  }

  private define({ id, at, frames }: TileKind): void {
    const image = (id: number) => this.assets.image(known(this.kinds, id).image);
    const timed = frames?.flatMap(([id, ms]) => [image(id).handle, ms / 1000]);
    const { scene } = this;
    const content = timed
      ? new Flipbook(scene, scene.stage.addTimedFlipbook(doubles(timed)))
      : image(id);
    this.contents.set(id, content);
    this.defineTile(id, content, at);
  }

  private addLayer(data: LayerData): void {
    const { scene } = this;
    let { name } = data;
    while (scene.layers.has(name)) name += "'";
    const blend = data.additive ? "additive" : "normal";
    let layer: Layer;
    if (data.kind === "tiles") {
      const [offsetX, offsetY] = data.offset;
      layer = this.addTileLayer(name, { ...tinted(data.tint), blend, offsetX, offsetY });
      const [column, row] = this.grid.first ?? [0, 0];
      scene.stage.setTiles(layer.handle, column, row, doubles(data.runs ?? []), true);
      delete data.runs;
    } else {
      layer = scene.addLayer(name, { order: data.sortedByY ? "y" : "depth" });
      this.added.push(layer);
    }
    if (!this.named.has(data.name)) this.named.set(data.name, layer);
    layer.visible = data.visible;
    layer.setParallax(...data.parallax, ...this.data.parallaxOrigin);

    for (const object of data.objects) {
      const { look, position, rotation, visible } = object;
      if (!look) continue;
      const [[x, y], [anchorX, anchorY]] = [position, look.anchor];
      const [[scaleX, scaleY], [flipX, flipY]] = [look.scale, look.flip];
      const pose = { x, y, anchorX, anchorY, scaleX, scaleY, flipX, flipY, rotation };
      const style = {
        ...tinted(look.tint),
        blend,
        visible,
        pickable: data.kind === "objects",
      } as const;
      this.sprites.set(object, layer.add(this.content(look.tile), { ...pose, ...style }));
    }
  }
}

function known<T>(byId: Map<number, T>, id: number): T {
  const found = byId.get(id);
  if (!found) throw new Error(`The map has no tile with the id ${id}.`);
  return found;
}

export type { TiledMap };

// A compiled map. The module `lissom_format::map` documents every field.

import { TextDecoder } from "../host/utf8.js";
import { mapStart } from "../wasm/core.js";

type Pair = [number, number];
type Four = [number, number, number, number];

/** A colour is `#aarrggbb`, a file its logical path, and an object its id. */
export type Property = string | number | boolean | Property[] | { [name: string]: Property };

/** What the editor lets you add to anything. */
export interface Described {
  class: string;
  properties: Record<string, Property | undefined>;
}

/** The cells of a map. */
export interface Grid {
  orientation: "orthogonal" | "isometric" | "staggered" | "hexagonal";
  /** The number of columns and of rows. */
  size: Pair;
  /** The width and height of the box around a cell. */
  cellSize: Pair;
  /** The first column and row, which are zero unless the map was an infinite one. */
  first?: Pair;
  /** The length of a hexagon's two sides that follow the stagger's axis. */
  hexSide?: number;
  /** Whether every other column is shifted down, and not every other row to the right. */
  staggerX?: boolean;
  /** Whether the even ones are shifted, and not the odd. */
  staggerEven?: boolean;
  /** With `upwards`, the order in which an orthogonal grid is drawn. */
  leftwards?: boolean;
  upwards?: boolean;
}

/** Something that is placed freely. */
export interface MapObject extends Described {
  id: number;
  name: string;
  shape: "rectangle" | "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text" | "tile";
  /** The point of the world that it turns about. */
  position: Pair;
  size: Pair;
  /** In radians, clockwise. */
  rotation: number;
  visible: boolean;
  /** The points of a polygon or a line, or the corners of a box, in the world. */
  points: Pair[];
  text?: string;
  /** How a tile is shown. */
  look?: { tile: number; anchor: Pair; scale: Pair; flip: [boolean, boolean]; tint: Four };
}

/** What all tiles with one id have in common. */
export interface TileKind extends Described {
  id: number;
  /** Its picture among the manifest's images. */
  image: string;
  /** Left, top, width and height, from the bottom left of the cell's box. */
  at: Four;
  /** The id of each frame, and its length in milliseconds. */
  frames?: Pair[];
  /** Its collision shapes, from the top left of its picture. */
  shapes: MapObject[];
}

/** A layer as it was built. */
export interface LayerData extends Described {
  name: string;
  kind: "tiles" | "objects" | "image" | "group";
  /** The index of the group that it is in. */
  group?: number;
  visible: boolean;
  tint: Four;
  additive?: boolean;
  offset: Pair;
  parallax: Pair;
  /** @internal */
  runs?: number[];
  sortedByY?: boolean;
  objects: MapObject[];
}

/** A map as it was built. */
export interface MapData extends Described {
  grid: Grid;
  /** Red, green, blue and alpha. */
  background?: Four;
  parallaxOrigin: Pair;
  tilesets: { name: string; firstId: number; properties: Described["properties"] }[];
  tiles: TileKind[];
  /** From the bottom up. */
  layers: LayerData[];
}

const HEAD_BYTES = 16;

/** @internal Reads a file, and fills in what it leaves out for being empty. */
export function parseMap(bytes: Uint8Array): MapData {
  const json = bytes.subarray(mapStart(bytes.slice(0, HEAD_BYTES)));
  try {
    const map: MapData = JSON.parse(new TextDecoder().decode(json));
    for (const part of [map, ...map.tilesets, ...map.tiles, ...map.layers]) describe(part);
    for (const tile of map.tiles) tile.shapes = complete(tile.shapes);
    for (const layer of map.layers) layer.objects = complete(layer.objects);
    return map;
  } catch {
    throw new Error("This map is damaged. Build or download it again.");
  }
}

function describe(part: Partial<Described>): void {
  part.class ??= "";
  // A property called "constructor" must not be found on everything.
  part.properties = Object.setPrototypeOf(part.properties ?? {}, null);
}

function complete(objects: MapObject[] = []): MapObject[] {
  for (const object of objects) {
    describe(object);
    object.name ??= "";
    object.points ??= [];
  }
  return objects;
}

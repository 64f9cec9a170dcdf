// A compiled map. The module `lissom_format::map` documents every field.

import { TextDecoder } from "../host/utf8.js";
import { mapStart } from "../wasm/core.js";

type Pair = [number, number];
type Four = [number, number, number, number];

/** A colour is `#aarrggbb`, a file its logical path, and an object its id. */
export type Property = string | number | boolean | Property[] | { [name: string]: Property };

/** What the editor lets you add to anything. */
export interface Described {
  /** Its class, or an empty text. */
  class: string;
  /** Its custom properties, by name. */
  properties: Record<string, Property | undefined>;
}

/** The cells of a map. */
export interface Grid {
  /** How its cells lie. */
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
  /** See `leftwards`. */
  upwards?: boolean;
}

/** Something that is placed freely. */
export interface MapObject extends Described {
  /** No other object of the map has it. */
  id: number;
  /** Its name, or an empty text. */
  name: string;
  /** What it is. */
  shape: "rectangle" | "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text" | "tile";
  /** The point of the world that it turns about. */
  position: Pair;
  /** Its width and height. */
  size: Pair;
  /** In radians, clockwise. */
  rotation: number;
  /** Whether the editor shows it. */
  visible: boolean;
  /** The points of a polygon or a line, or the corners of a box, in the world. */
  points: Pair[];
  /** What a text says. */
  text?: string;
  /** How a tile is shown. */
  look?: { tile: number; anchor: Pair; scale: Pair; flip: [boolean, boolean]; tint: Four };
}

/** What all tiles with one id have in common. */
export interface TileKind extends Described {
  /** What cells hold, without their flags. */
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
  /** Its name in the editor. */
  name: string;
  /** What it holds. */
  kind: "tiles" | "objects" | "image" | "group";
  /** The index of the group that it is in. */
  group?: number;
  /** Whether it and its groups are shown. */
  visible: boolean;
  /** Red, green, blue and alpha, with its groups' applied. */
  tint: Four;
  /** Whether it adds its light. */
  additive?: boolean;
  /** How far its tiles are drawn from their cells. Its objects' positions include this. */
  offset: Pair;
  /** How fast it scrolls, as a multiple of the world's speed. */
  parallax: Pair;
  /** @internal */
  runs?: number[];
  /** Whether its objects are drawn by their y. */
  sortedByY?: boolean;
  /** Its objects, or the copies of its image. */
  objects: MapObject[];
}

/** A map as it was built. */
export interface MapData extends Described {
  /** Its cells. */
  grid: Grid;
  /** Red, green, blue and alpha. */
  background?: Four;
  /** Layers with parallax are in place while this point is in the middle of the screen. */
  parallaxOrigin: Pair;
  /** Its tilesets, each with the id of its first tile. */
  tilesets: { name: string; firstId: number; properties: Described["properties"] }[];
  /** Its kinds of tile. */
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

import type { Point } from "../camera.js";
import { Flipbook, type Image } from "../content.js";
import { Layer } from "../layer.js";
import type { Scene } from "../scene.js";
import { choice, packColour } from "../settings.js";
import type { Grid } from "./data.js";

/** Mirrors a tile left to right. Add it to the tile's id with `|`. */
export const FLIP_X = 2 ** 31;
/** Mirrors a tile top to bottom. */
export const FLIP_Y = 2 ** 30;
/** Swaps a tile's axes before it is mirrored. On a hexagonal grid, turns it by 60° after. */
export const FLIP_DIAGONAL = 2 ** 29;
/** On a hexagonal grid, turns a tile by 120°. */
export const TURN_120 = 2 ** 28;

/** A tile's id, without its flags. Zero for an empty cell. */
export function tileId(tile: number): number {
  return tile & (TURN_120 - 1);
}

/** How a layer shows its tiles. */
export interface TileLayerOptions {
  /** The colour that they are multiplied by, as 0xRRGGBB. */
  tint?: number;
  /** From 0 to 1. */
  opacity?: number;
  /** Whether they cover what is under them, or add their light. */
  blend?: "normal" | "additive";
  /** How far they are drawn from their cells. */
  offsetX?: number;
  /** See `offsetX`. */
  offsetY?: number;
}

/** In the order in which the runtime numbers them. */
const ORIENTATIONS = ["orthogonal", "isometric", "staggered", "hexagonal"] as const;

/** @internal The glue copies from anything like an array, though its types ask for more. */
export const doubles = (numbers: ArrayLike<number>) => numbers as Float64Array;

/** A grid, and the tiles that its layers can hold. */
export class Tilemap {
  /** @internal */
  readonly handle: number;
  /** @internal */
  protected readonly added: Layer[] = [];

  /** Makes one with no tiles and no layers. */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    /** Its cells. */
    readonly grid: Readonly<Grid>,
  ) {
    const { orientation, size, first = [0, 0], cellSize, hexSide = 0 } = grid;
    const flags = [grid.staggerX, grid.staggerEven, grid.leftwards, grid.upwards];
    const numbers = [choice("orientation", ORIENTATIONS, orientation), size, first, cellSize];
    this.handle = scene.stage.addTilemap(
      doubles([...numbers.flat(), hexSide, ...flags.map((flag) => (flag ? 1 : 0))]),
    );
  }

  /** The box around all cells, in the world. */
  get bounds(): { left: number; top: number; right: number; bottom: number } {
    const [left = 0, top = 0, right = 0, bottom = 0] = this.scene.stage.gridBounds(this.handle);
    return { left, top, right, bottom };
  }

  /** The column and row of the cell that holds a point of the world, if there is one. */
  cellAt(x: number, y: number): Point | undefined {
    const [column, row = 0] = this.scene.stage.cellAt(this.handle, x, y);
    return column === undefined ? undefined : { x: column, y: row };
  }

  /** The point of the world in the middle of a cell. */
  cellCentre(column: number, row: number): Point {
    const [x = 0, y = 0] = this.scene.stage.cellCentre(this.handle, column, row);
    return { x, y };
  }

  /**
   * Says once what the tiles with an id show, and where: left, top, width and height from the
   * bottom left of the cell's box. By default an image stands there, and a flipbook fills the box.
   */
  defineTile(id: number, content: Image | Flipbook, at?: readonly number[]): void {
    const isFlipbook = this.scene.own(content) instanceof Flipbook;
    const [width, height] =
      "width" in content ? [content.width, content.height] : this.grid.cellSize;
    const place = Float32Array.from(at ?? [0, -height, width, height]);
    this.scene.stage.defineTile(this.handle, id, content.handle, isFlipbook, place);
  }

  /** Adds a layer of empty cells above all others. */
  addTileLayer(name: string, options: TileLayerOptions = {}): TileLayer {
    const { tint = 0xffffff, opacity = 1, blend = "normal", offsetX = 0, offsetY = 0 } = options;
    const additive = choice("blend", ["normal", "additive"], blend) === 1;
    const { stage, layers } = this.scene;
    const colour = packColour(tint, opacity, "tint");
    const handle = stage.addTileLayer(this.handle, `${name}`, colour, additive, offsetX, offsetY);
    const layer = new TileLayer(this, name, handle);
    layers.set(name, layer);
    this.added.push(layer);
    return layer;
  }

  /** Removes its layers, with all sprites in them. Its images stay. */
  destroy(): void {
    for (const layer of this.added) {
      if (this.scene.layers.get(layer.name) === layer) layer.destroy();
    }
    this.scene.stage.removeTilemap(this.handle);
  }
}

/** A layer of tiles. Sprites that are added to it lie on top of them. */
export class TileLayer extends Layer {
  /** @internal */
  constructor(
    /** The grid that it lies on. */
    readonly tilemap: Tilemap,
    name: string,
    handle: number,
  ) {
    super(tilemap.scene, name, {}, handle);
  }

  /** What a cell holds: a tile's id and its flags, or zero. */
  tile(column: number, row: number): number {
    return this.scene.stage.tile(this.handle, column, row);
  }

  /** A copy of what every cell holds, row by row. */
  tiles(): Uint32Array {
    return this.scene.stage.tiles(this.handle);
  }

  /** Changes what a cell holds. */
  setTile(column: number, row: number, tile: number): void {
    this.setTiles(column, row, [tile]);
  }

  /** Changes many cells at once, row by row from one. */
  setTiles(column: number, row: number, tiles: ArrayLike<number>): void {
    this.scene.stage.setTiles(this.handle, column, row, doubles(tiles), false);
  }
}

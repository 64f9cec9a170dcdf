import type { Scene } from "./scene.js";

/** A place on the screen or in the world. */
export interface Point {
  /** To the right. */
  x: number;
  /** Down. */
  y: number;
}

/** Pans and zooms the world's layers. Screen units are CSS pixels, from the canvas's top left. */
export class Camera {
  /** @internal */
  constructor(private readonly scene: Scene) {}

  /** With `y`, the point of the world at the screen's top left. */
  get x(): number {
    return this.scene.stage.camera(0);
  }
  set x(x: number) {
    this.moveTo(x, this.y);
  }

  /** See `x`. */
  get y(): number {
    return this.scene.stage.camera(1);
  }
  set y(y: number) {
    this.moveTo(this.x, y);
  }

  /** Screen units to a world unit. Setting it keeps the top left still. */
  get zoom(): number {
    return this.scene.stage.camera(2);
  }
  set zoom(zoom: number) {
    this.scene.stage.setCamera(this.x, this.y, zoom);
  }

  /** Puts a point of the world at the screen's top left. */
  moveTo(x: number, y: number): void {
    this.scene.stage.setCamera(x, y, this.zoom);
  }

  /** Puts a point of the world in the middle of the screen. */
  lookAt(x: number, y: number): void {
    this.scene.stage.lookAt(x, y);
  }

  /** Drags the world along by a distance in screen units, as a finger would. */
  pan(x: number, y: number): void {
    this.scene.stage.pan(x, y);
  }

  /** Sets the zoom, keeping still whatever is under a point of the screen. */
  zoomAbout(x: number, y: number, zoom: number): void {
    this.scene.stage.zoomAbout(x, y, zoom);
  }

  /** The point of the world under a point of the screen. */
  toWorld(x: number, y: number): Point {
    return point(this.scene.stage.convert(x, y, true));
  }

  /** Where a point of the world is on the screen. */
  toScreen(x: number, y: number): Point {
    return point(this.scene.stage.convert(x, y, false));
  }
}

function point([x = 0, y = 0]: Float64Array): Point {
  return { x, y };
}

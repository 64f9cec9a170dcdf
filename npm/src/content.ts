import type { Picture } from "./host/host.js";
import type { Scene } from "./scene.js";
import { Source, type Stage } from "./wasm/core.js";

/** Something that a sprite can show: an image, a flipbook, a panel, a mesh or a text. */
export interface Content {
  /** The scene that it belongs to. */
  readonly scene: Scene;
  /** @internal */
  showOn(stage: Stage, sprite: number): void;
}

/** @internal */
export function content(scene: Scene, showOn: Content["showOn"]): Content {
  return { scene, showOn };
}

/** How to add a picture. */
export interface ImageOptions {
  /** The picture's pixels to a logical unit: 2 for art drawn at twice its size. */
  pixelRatio?: number;
  /** False for pixel art. */
  smooth?: boolean;
  /** False to keep it out of the shared atlas pages. Large pictures always stay out. */
  atlas?: boolean;
}

/** Four bytes to a pixel, row by row from the top left, as in an `ImageData`. */
export interface RawPixels {
  /** The pixels in a row. */
  width: number;
  /** The number of rows. */
  height: number;
  /** Red, green, blue and alpha. */
  data: Uint8Array | Uint8ClampedArray;
}

/** Textured triangles. */
export interface Mesh {
  /** The x and y of each vertex, from the sprite's position. */
  positions: ArrayLike<number>;
  /** Each vertex's place in the image, from 0 at the top left to 1. Outside is transparent. */
  uvs: ArrayLike<number>;
  /** Three vertices for each triangle. */
  indices: ArrayLike<number>;
}

/** @internal Hands a picture to the runtime, which says when to upload it and when to close it. */
export function pictureSource({ gl, onError }: Scene, picture: Picture): Source {
  const upload = () => {
    // An exception must not unwind through the module, which would leave it locked.
    try {
      gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, +picture.premultiply);
      gl.texImage2D(
        gl.TEXTURE_2D,
        0,
        gl.RGBA,
        gl.RGBA,
        gl.UNSIGNED_BYTE,
        picture.source as TexImageSource,
      );
    } catch (fault) {
      void Promise.resolve(fault as Error).then(onError);
    }
    gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0);
  };
  return Source.picture(picture.width, picture.height, { upload, close: picture.close });
}

/** @internal The glue copies from anything like an array, though its types ask for more. */
export const floats = (numbers: ArrayLike<number>) => numbers as Float32Array;

/** A picture, or a rectangle of one. */
export class Image implements Content {
  /** In logical units, whatever the build has scaled. */
  readonly width: number;
  /** In logical units too. */
  readonly height: number;
  /** @internal */
  destroyed = false;
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    handle: number,
  ) {
    this.handle = handle;
    this.width = scene.stage.imageSize(handle, false);
    this.height = scene.stage.imageSize(handle, true);
  }

  /** A rectangle of this image, such as a frame of a sheet. It is destroyed with this image. */
  region(x: number, y: number, width: number, height: number): Image {
    return new Image(this.scene, this.scene.stage.addRegion(this.handle, x, y, width, height));
  }

  /** Sets the polygon that takes taps, as x and y for each corner. An empty one means all of it. */
  setHitPolygon(polygon: ArrayLike<number>): this {
    this.scene.stage.setImagePolygon(this.handle, floats(polygon));
    return this;
  }

  /** Sets the borders that later panels do not stretch. */
  setNineSlice(left: number, top: number, right: number, bottom: number): this {
    this.scene.stage.setNineSlice(this.handle, left, top, right, bottom);
    return this;
  }

  /** The image stretched to a size, except for its nine-slice borders. */
  panel(width: number, height: number): Content {
    return content(this.scene, (stage, sprite) =>
      stage.showPanel(sprite, this.handle, width, height),
    );
  }

  /** The image on triangles. The arrays are read each time that it is shown: show it again to deform it. */
  mesh({ positions, uvs, indices }: Mesh): Content {
    return content(this.scene, (stage, sprite) =>
      stage.showMesh(sprite, this.handle, floats(positions), floats(uvs), indices as Uint32Array),
    );
  }

  /** Frees the image and its room in the atlas. Sprites that show it turn to placeholders. */
  destroy(): void {
    this.scene.stage.removeImage(this.handle);
    this.destroyed = true;
  }

  /** @internal */
  showOn(stage: Stage, sprite: number): void {
    stage.showImage(sprite, this.handle);
  }
}

/** How a flipbook plays. */
export interface FlipbookOptions {
  /** Frames a second. */
  fps: number;
  /** False to stay on the last frame. */
  loop?: boolean;
}

/** Images shown one after another. It plays from the start on each sprite that is given it. */
export class Flipbook implements Content {
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    handle: number,
  ) {
    this.handle = handle;
  }

  /** The flipbook as if it had been playing already. Vary this to keep a crowd out of step. */
  from(seconds: number): Content {
    return content(this.scene, (stage, sprite) => stage.showFlipbook(sprite, this.handle, seconds));
  }

  /** Frees the flipbook, but not its images. */
  destroy(): void {
    this.scene.stage.removeFlipbook(this.handle);
  }

  /** @internal */
  showOn(stage: Stage, sprite: number): void {
    stage.showFlipbook(sprite, this.handle, 0);
  }
}

import type { Quaternion, Vector } from "./object.js";

/** How finely things are drawn. */
export interface Detail {
  /** An object that is fewer device pixels across is drawn as its mesh's stand-in. */
  fullFromPixels: number;
  /** The most straight pieces in a link, from 1 to 255. One that looks small takes fewer. */
  linkSegments: number;
}

/** What holds for the whole world. */
export interface WorldSettings {
  /** Or a device tier's level of `effects`: 1 is low, 2 middle (the default) and 3 high. */
  detail?: Detail | number;
  /** Materials' halos, nothing, or a blur of the whole picture: its radius is in screen units. */
  glow?: "halos" | "none" | { radius: number; strength: number };
  /** The direction towards the one light, for materials that are lit. */
  light?: Vector;
  /** The share of its colour that a lit surface has in shadow. */
  ambient?: number;
  /** Colours halve in brightness with each such distance from the eye. */
  dimmingDistance?: number;
}

/** A head, for games that have no headset to ask. Its eyes follow the shape of the screen. */
export interface Viewer {
  /** The point between its eyes. */
  position?: Vector;
  /** A point to look at, upright, or a rotation from looking along −z. */
  aim?: Vector | Quaternion;
  /** From the top of the view to the bottom, in radians. */
  fieldOfView?: number;
  /** The nearest distance that is drawn. */
  near?: number;
  /** The farthest. */
  far?: number;
  /** The distance between its eyes. At zero it has one, which fills the screen. */
  eyeGap?: number;
}

/** One eye. Each matrix is 16 numbers, column by column, as WebXR gives them. */
export interface Eye {
  /** From the world to the eye: an `XRView`'s `transform.inverse.matrix`. */
  view: ArrayLike<number>;
  /** Its `projectionMatrix`. */
  projection: ArrayLike<number>;
}

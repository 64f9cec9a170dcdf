import { checkColour } from "./settings.js";

/** An upright rectangle, from its top left corner. */
export interface Area {
  /** Its left edge. */
  x: number;
  /** Its top edge. */
  y: number;
  /** How far it reaches to the right. */
  width: number;
  /** How far it reaches down. */
  height: number;
}

/** What is beneath, seen through a blur. */
export interface Blur {
  /** The radius in screen units: a standard deviation, as in CSS's `blur()`. */
  blur: number;
  /** Whether what is beneath goes on moving. If not, it is blurred once and no longer drawn. */
  live?: boolean;
  /** Multiplies the blurred picture, as 0xRRGGBB. A grey dims it. */
  tint?: number;
  /** Below 1, the sharp picture shows through. */
  opacity?: number;
  /** The part of the screen to blur, if not all of it. */
  area?: Area;
  /** Rounds the corners of that part. */
  cornerRadius?: number;
}

/** What becomes of the layers beneath: nothing, not drawn at all, or blurred. */
export type Backdrop = "none" | "opaque" | Blur;

/** @internal As the runtime takes it. */
export function areaNumbers(area: Area | undefined): number[] {
  return area ? [area.x, area.y, area.width, area.height] : [];
}

/** @internal As the runtime takes it. */
export function backdropNumbers(backdrop: Backdrop): Float32Array {
  if (backdrop === "none" || backdrop === "opaque") return new Float32Array(+(backdrop !== "none"));
  if (typeof backdrop?.blur !== "number") {
    throw new Error('A backdrop must be "none", "opaque", or an object such as { blur: 8 }.');
  }
  const { blur, live = false, tint = 0xffffff, opacity = 1, area, cornerRadius = 0 } = backdrop;
  checkColour("tint", tint);
  return Float32Array.of(blur, +live, tint, opacity, cornerRadius, ...areaNumbers(area));
}

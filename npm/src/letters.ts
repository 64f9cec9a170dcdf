// Measures and draws letters with the host's 2D canvas, which has every font of the device.

import type { Scene } from "./scene.js";
import { checkColour } from "./settings.js";

/** How a system font's letters look. Lengths are in logical units. */
export interface FontStyle {
  /** As in CSS. A letter comes from the first family that has it, and else from any of the device's. */
  family?: string;
  /** The height of an em. The default is 16. */
  size?: number;
  /** As in CSS, such as 700 or `"bold"`. */
  weight?: number | string;
  /** Whether it slants. */
  italic?: boolean;
  /** As 0xRRGGBB, or several for a gradient from the top down. A sprite's tint multiplies it. */
  colour?: number | readonly number[];
  /** `width` is how far it reaches out from the letters. */
  outline?: { width: number; colour?: number };
  /** From one line to the next. The default is 1.3 times the size. */
  lineHeight?: number;
  /** How much finer than the screen glyphs are drawn: 2 stays sharp at twice the size. */
  resolution?: number;
}

/** Letters are measured at this size, where hinting no longer changes their widths. */
const MEASURING_PX = 200;
/** No cell has a longer side. */
const LARGEST_CELL_PX = 4096;
const NO_PICTURE = /* @__PURE__ */ new Uint8Array();

const contexts = /* @__PURE__ */ new WeakMap<Scene, CanvasRenderingContext2D>();

function contextOf(scene: Scene): CanvasRenderingContext2D {
  let context = contexts.get(scene);
  if (!context) {
    const canvas =
      scene.host.createCanvas?.() ??
      globalThis.document?.createElement("canvas") ??
      new OffscreenCanvas(1, 1);
    const made = (canvas as HTMLCanvasElement).getContext("2d", { willReadFrequently: true });
    if (!made) throw new Error("This host has no 2D canvas to draw text with. Use loadFont.");
    context = made;
    contexts.set(scene, context);
  }
  return context;
}

function css(colour: number): string {
  return `#${checkColour("font's colour", colour).toString(16).padStart(6, "0")}`;
}

/** The first and the last column, and the first and the last row, that have any ink. */
function inkOf({ data, width }: ImageData): [number, number, number, number] {
  let [left, right, top, bottom] = [width, -1, -1, -1];
  for (let at = 3; at < data.length; at += 4) {
    if (data[at] === 0) continue;
    const x = (at >> 2) % width;
    [left, right, bottom] = [Math.min(left, x), Math.max(right, x), ((at >> 2) - x) / width];
    if (top < 0) top = bottom;
  }
  return [left, right, top, bottom];
}

/** @internal What the runtime asks for glyphs. Its calls must not throw through the module. */
export function lettersOf(scene: Scene, style: FontStyle) {
  const { family = "sans-serif", size = 16, weight = "normal", italic, outline } = style;
  const reach = outline?.width ?? 0;
  if (!(size > 0 && reach >= 0))
    throw new Error("A font's size must be above zero, and its outline's width not below.");
  const [fills, stroke] = [[style.colour ?? 0xffffff].flat().map(css), css(outline?.colour ?? 0)];
  const context = contextOf(scene);
  const fontAt = (px: number) => `${italic ? "italic " : ""}${weight} ${px}px ${family}`;
  const widthOf = (...letters: number[]) => {
    context.font = fontAt(MEASURING_PX);
    return (context.measureText(String.fromCodePoint(...letters)).width * size) / MEASURING_PX;
  };
  // A canvas ignores a font that it cannot parse, and would go on with the last.
  context.font = "1px serif";
  context.font = fontAt(MEASURING_PX);
  if (context.font === "1px serif") {
    throw new Error(
      `"${fontAt(size)}" is not a CSS font. Quote a family that has digits or signs.`,
    );
  }

  /** Some hosts measure nothing but the advance, so the letter is drawn in a wide cell and cut out. */
  function draw(letter: number, isOutline: boolean, ratio: number): Uint8Array {
    if (isOutline && reach === 0) return NO_PICTURE;
    const [em, margin] = [size * ratio, Math.ceil((size + reach) * ratio) + 1];
    const [width, height] = [
      Math.ceil(widthOf(letter) * ratio) + 2 * margin,
      Math.ceil(em) + 2 * margin,
    ];
    if (Math.max(width, height) > LARGEST_CELL_PX)
      throw new Error(`A font of ${Math.round(em)} px is too large to draw.`);
    const [{ canvas }, baseline, text] = [
      context,
      margin + Math.round(0.7 * em),
      String.fromCodePoint(letter),
    ];
    if (canvas.width < width) canvas.width = width;
    if (canvas.height < height) canvas.height = height;
    context.clearRect(0, 0, width, height);
    const gradient = context.createLinearGradient(0, baseline - 0.8 * em, 0, baseline + 0.1 * em);
    for (const [at, fill] of fills.entries())
      gradient.addColorStop(at / Math.max(fills.length - 1, 1), fill);
    context.font = fontAt(em);
    context.fillStyle = isOutline ? stroke : fills.length > 1 ? gradient : (fills[0] ?? "#fff");
    context.fillText(text, margin, baseline);
    if (isOutline) {
      Object.assign(context, {
        strokeStyle: stroke,
        lineWidth: 2 * reach * ratio,
        lineJoin: "round",
      });
      context.strokeText(text, margin, baseline);
    }

    const [left, right, top, bottom] = inkOf(context.getImageData(0, 0, width, height));
    if (right < 0) return NO_PICTURE;
    // A clear border lets the edges fade out when the glyph is scaled.
    const cut = context.getImageData(left - 1, top - 1, right - left + 3, bottom - top + 3);
    const place = Int16Array.of(cut.width, cut.height, left - 1 - margin, top - 1 - baseline);
    const bytes = new Uint8Array(cut.data.length + place.byteLength);
    bytes.set(cut.data);
    bytes.set(new Uint8Array(place.buffer), cut.data.length);
    return bytes;
  }

  const measure = (letter: number, next: number) =>
    next ? widthOf(letter, next) - widthOf(letter) - widthOf(next) : widthOf(letter);
  const guarded =
    <Values extends unknown[], T>(call: (...values: Values) => T, otherwise: T) =>
    (...values: Values): T => {
      try {
        return call(...values);
      } catch (fault) {
        void Promise.resolve(fault as Error).then(scene.onError);
        return otherwise;
      }
    };
  return { measure: guarded(measure, Number.NaN), draw: guarded(draw, NO_PICTURE) };
}

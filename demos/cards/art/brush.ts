// What every picture is painted with.

export type Brush = OffscreenCanvasRenderingContext2D;
export type Paint = string | CanvasGradient;

/** A picture's width and height in pixels, and how to paint it. */
export type Picture = [width: number, height: number, paint: (brush: Brush) => void];

export const TURN = 2 * Math.PI;
export const INK = "#171438";
export const CREAM = "#fff3dc";
export const GOLD = ["#fff0b8", "#f0c56a", "#b97f2e"];

/** Numbers from `low` to `high` that are the same in every run. */
export function dice(seed: number): (low: number, high: number) => number {
  let state = seed * 7919 + 1;
  return (low, high) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
}

function withStops(gradient: CanvasGradient, colours: string[]): CanvasGradient {
  for (const [at, colour] of colours.entries())
    gradient.addColorStop(at / (colours.length - 1), colour);
  return gradient;
}

/** A gradient from one height down to another. */
export function wash(brush: Brush, top: number, bottom: number, colours: string[]): CanvasGradient {
  return withStops(brush.createLinearGradient(0, top, 0, bottom), colours);
}

export function fill(brush: Brush, path: string | Path2D, paint: Paint): void {
  brush.fillStyle = paint;
  brush.fill(new Path2D(path));
}

export function stroke(brush: Brush, path: string | Path2D, paint: Paint, width: number): void {
  Object.assign(brush, {
    strokeStyle: paint,
    lineWidth: width,
    lineCap: "round",
    lineJoin: "round",
  });
  brush.stroke(new Path2D(path));
}

export function oval(x: number, y: number, across: number, down = across): Path2D {
  const path = new Path2D();
  path.ellipse(x, y, across, down, 0, 0, TURN);
  return path;
}

export function box(x: number, y: number, width: number, height: number, radius = 0): Path2D {
  const path = new Path2D();
  path.roundRect(x, y, width, height, radius);
  return path;
}

export function star(x: number, y: number, outer: number, inner: number, points: number): string {
  const corners = Array.from({ length: 2 * points }, (_, at) => {
    const [radius, angle] = [at % 2 ? inner : outer, (at * TURN) / (2 * points)];
    return `${x + radius * Math.sin(angle)} ${y - radius * Math.cos(angle)}`;
  });
  return `M${corners.join("L")}Z`;
}

/** A soft light. `colour` is #rrggbb. */
export function glow(
  brush: Brush,
  x: number,
  y: number,
  radius: number,
  colour: string,
  strength = 1,
): void {
  const stops = [1, 0.55, 0.26, 0.09, 0.02, 0].map(
    (share) =>
      colour +
      Math.round(255 * share * strength)
        .toString(16)
        .padStart(2, "0"),
  );
  fill(
    brush,
    oval(x, y, radius),
    withStops(brush.createRadialGradient(x, y, 0, x, y, radius), stops),
  );
}

/** Paints with the origin moved and the scale changed. */
export function at(brush: Brush, x: number, y: number, scale: number, paint: () => void): void {
  brush.save();
  brush.translate(x, y);
  brush.scale(scale, scale);
  paint();
  brush.restore();
}

/** Paints the right half of something, and then its mirror image. */
export function mirrored(brush: Brush, paint: () => void): void {
  for (let side = 0; side < 2; side++) {
    paint();
    brush.scale(-1, 1);
  }
}

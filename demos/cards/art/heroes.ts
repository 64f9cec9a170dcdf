// The heroes: animal spirits in court robes, on a grid of 100 units with the face at its middle.

import { KINDS, type Kind, type Species } from "../src/world.ts";
import {
  at,
  type Brush,
  box,
  CREAM,
  dice,
  fill,
  GOLD,
  glow,
  INK,
  mirrored,
  oval,
  type Picture,
  star,
  stroke,
  TURN,
  wash,
} from "./brush.ts";
import { cloud, ridge } from "./scenery.ts";

interface Shape {
  head: string;
  ear: string;
  innerEar: string;
  /** The pale part of the face. */
  mask: string;
}

/** Right halves, which reach a little past the middle so that no seam shows. */
const SHAPES: Record<Species, Shape> = {
  fox: {
    head: "M-.4 -20C14 -20 24 -12 27 0L34 8C24 13 12 20 -.4 27Z",
    ear: "M7 -18L26 -43C31 -32 31 -16 25 -5Z",
    innerEar: "M14 -17L25 -34C27 -27 27 -18 24 -10Z",
    mask: "M-.4 13C6 5 20 3 34 8C24 13 12 20 -.4 27Z",
  },
  cat: {
    head: "M-.4 -20C18 -20 29 -9 29 4C29 17 14 24 -.4 24Z",
    ear: "M8 -18L27 -35C31 -25 30 -14 27 -4Z",
    innerEar: "M15 -17L25 -28C27 -22 27 -16 25 -10Z",
    mask: "M-.4 2C4 8 16 9 17 16C15 22 6 24 -.4 24Z",
  },
  hare: {
    head: "M-.4 -17C15 -17 25 -4 25 8C25 19 12 25 -.4 25Z",
    ear: "M3 -14C2 -30 9 -47 18 -46C26 -44 23 -27 16 -10Z",
    innerEar: "M8 -15C8 -27 12 -40 17 -40C21 -38 18 -26 13 -13Z",
    mask: "M-.4 7C6 8 14 11 14 17C12 23 6 25 -.4 25Z",
  },
  bear: {
    head: "M-.4 -22C18 -22 30 -9 30 5C30 19 14 26 -.4 26Z",
    ear: "M12 -21a10 10 0 1 1 14 11Z",
    innerEar: "M17 -20a5 5 0 1 1 7 5Z",
    mask: "M-.4 4C8 4 13 10 13 16C12 22 6 24 -.4 24Z",
  },
  owl: {
    head: "M-.4 -20C16 -21 30 -13 30 2C29 17 14 26 -.4 26Z",
    ear: "M5 -19C16 -22 25 -27 33 -35C33 -24 32 -14 28 -6Z",
    innerEar: "M16 -18C21 -20 26 -24 29 -27C29 -21 28 -16 26 -12Z",
    mask: "M-.4 -3C6 -15 25 -14 26 1C26 15 10 19 -.4 22Z",
  },
  deer: {
    head: "M-.4 -19C14 -19 23 -10 23 0C22 11 10 29 -.4 29Z",
    ear: "M17 -12C24 -22 36 -22 43 -18C39 -8 30 -3 21 -3Z",
    innerEar: "M23 -11C28 -17 34 -18 38 -16C35 -10 29 -7 23 -7Z",
    mask: "M-.4 9C4 9 10 11 14 18C9 25 4 29 -.4 29Z",
  },
};

const tone = (hue: number, saturation: number, light: number) =>
  `hsl(${hue} ${saturation}% ${light}%)`;

function robe(brush: Brush, { hue }: Kind): void {
  const cloth = wash(brush, 18, 80, [tone(hue, 55, 40), tone(hue + 15, 60, 15)]);
  mirrored(brush, () => {
    fill(brush, "M-.4 16C16 16 34 25 41 50C45 64 47 80 48 96L-.4 96Z", cloth);
    fill(brush, "M17 21C28 21 41 27 47 38C39 42 29 40 23 33Z", wash(brush, 20, 44, GOLD));
    stroke(brush, "M24 27C30 27 36 30 40 35M30 48C33 62 34 78 34 96", `${INK}55`, 0.7);
  });
  fill(brush, "M-16 18L0 44L16 18Z", CREAM);
  stroke(brush, "M-17 19L2 45", GOLD[2] as string, 4);
  stroke(brush, "M17 19C6 38 -14 56 -20 96", wash(brush, 18, 62, GOLD), 4);
  fill(brush, oval(0, 24, 17, 7), `${INK}44`);
}

function face(brush: Brush, { species, fur, hue }: Kind): void {
  const [shape, coat, mark] = [SHAPES[species], wash(brush, -40, 28, fur), tone(hue, 80, 52)];
  const nose = { fox: 21, cat: 10, hare: 12, bear: 11, owl: 8, deer: 23 }[species];
  mirrored(brush, () => {
    if (species === "deer") {
      stroke(
        brush,
        "M8 -18C10 -30 20 -34 24 -46M14 -30C11 -36 10 -40 11 -44M19 -36C25 -36 30 -39 33 -43",
        wash(brush, -48, -14, GOLD),
        3,
      );
    }
    fill(brush, shape.ear, coat);
    fill(brush, shape.innerEar, mark);
    fill(brush, shape.head, coat);
    fill(brush, shape.mask, CREAM);
  });
  mirrored(brush, () => {
    if (species === "owl") {
      fill(brush, oval(13, 1, 7), wash(brush, -6, 9, GOLD));
      fill(brush, oval(13, 1, 4.4), INK);
      stroke(brush, "M3 -3C8 -8 16 -9 23 -8", mark, 2);
    } else {
      fill(brush, "M5.500 2C9 -7 17 -8 24 -7C21 2 14 6 5.500 2Z", mark);
      fill(brush, "M7 1.600C10 -4.500 16 -5.500 20.500 -4.500C18.500 1.500 13 4 7 1.600Z", INK);
      stroke(
        brush,
        `M0 ${nose + 2}v1.500q2.500 2.500 5.500 0`,
        `${INK}aa`,
        species === "fox" || species === "deer" ? 0.01 : 0.9,
      );
      fill(brush, oval(9, -11, 2.6, 1.5), mark);
    }
    if (species === "cat" || species === "hare")
      stroke(brush, "M17 10l14 -2M17 13l14 2", `${CREAM}cc`, 0.6);
    fill(brush, oval(14.5, -1.8, 1.3), "#fff");
  });
  if (species === "owl") fill(brush, "M0 4L4 9L0 18L-4 9Z", wash(brush, 4, 18, GOLD));
  else
    fill(
      brush,
      `M-3.600 ${nose - 1.5}Q0 ${nose - 3} 3.600 ${nose - 1.5}Q2 ${nose + 2.5} 0 ${nose + 2.5}Q-2 ${nose + 2.5} -3.600 ${nose - 1.5}Z`,
      INK,
    );
  fill(brush, "M0 -18L3 -13L0 -7L-3 -13Z", wash(brush, -18, -7, GOLD));
}

function halo(brush: Brush, { hue }: Kind): void {
  fill(brush, oval(0, -2, 41), wash(brush, -44, 40, [tone(hue + 25, 85, 80), tone(hue, 60, 48)]));
  stroke(brush, oval(0, -2, 44), `${GOLD[0]}99`, 0.7);
}

function portrait(kind: Kind): Picture {
  const paint = (brush: Brush) => {
    brush.clip(box(2, 2, 156, 156, 20));
    fill(
      brush,
      box(0, 0, 160, 160),
      wash(brush, 0, 160, [tone(kind.hue, 45, 30), tone(kind.hue + 20, 50, 14)]),
    );
    at(brush, 80, 82, 1.55, () => [halo, robe, face].map((part) => part(brush, kind)));
    stroke(brush, box(2, 2, 156, 156, 20), wash(brush, 0, 160, GOLD), 8);
  };
  return [160, 160, paint];
}

/** The large picture of a card that has been drawn. */
function card(kind: Kind): Picture {
  const [width, height, roll] = [480, 672, dice(kind.hue)];
  const paint = (brush: Brush) => {
    brush.clip(box(0, 0, width, height, 26));
    fill(
      brush,
      box(0, 0, width, height),
      wash(brush, 0, height, [INK, tone(kind.hue, 50, 26), tone(kind.hue + 25, 65, 50)]),
    );
    for (let ray = 0; ray < 36; ray++) {
      const point = (turn: number) =>
        `${240 + 600 * Math.sin(turn * TURN)} ${272 + 600 * Math.cos(turn * TURN)}`;
      fill(brush, `M240 272L${point(ray / 36)}L${point((ray + 0.45) / 36)}Z`, "#ffffff0c");
    }
    for (let count = 0; count < 34; count++) {
      const size = roll(3, 9);
      fill(brush, star(roll(20, 460), roll(20, 420), size, size / 4, 4), `${GOLD[0]}cc`);
    }
    ridge(brush, 3, width, 500, 110, [tone(kind.hue, 45, 24), tone(kind.hue, 50, 38)]);
    glow(brush, 240, 272, 300, "#ffe9c0", 0.6);
    at(brush, 240, 280, 4.1, () => [halo, robe, face].map((part) => part(brush, kind)));
    for (const [x, y, scale] of [
      [70, 560, 2.2],
      [420, 590, 2.5],
      [230, 650, 3],
    ] as const)
      cloud(brush, x, y, scale, CREAM);
    fill(brush, box(0, 540, width, 132), wash(brush, 540, 640, [`${INK}00`, `${INK}ee`]));
    stroke(brush, box(0, 0, width, height, 26), wash(brush, 0, height, [...GOLD, ...GOLD]), 20);
    stroke(brush, box(20, 20, width - 40, height - 40, 12), `${GOLD[0]}aa`, 2);
  };
  return [width, height, paint];
}

export const HERO_PICTURES: Record<string, Picture> = Object.fromEntries([
  ...KINDS.map((kind, index) => [`heroes/${index}.png`, portrait(kind)]),
  ...KINDS.flatMap((kind, index) => (kind.isRare ? [[`cards/${index}.png`, card(kind)]] : [])),
]);

// Panels, icons and effects, with two pixels to a screen unit.

import {
  at,
  type Brush,
  box,
  CREAM,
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

const gold = (brush: Brush, reach = 24) => wash(brush, -reach, reach, GOLD);

/** Paints about the middle of a square. */
function centred(side: number, paint: (brush: Brush) => void): Picture {
  return [side, side, (brush) => at(brush, side / 2, side / 2, 1, () => paint(brush))];
}

/** An emblem on a round plate. */
function medal(paint: (brush: Brush) => void): Picture {
  return centred(112, (brush) => {
    fill(brush, oval(0, 0, 52), wash(brush, -52, 52, ["#4a3a92", "#1c1747"]));
    stroke(brush, oval(0, 0, 52), gold(brush, 54), 4);
    stroke(brush, oval(0, 0, 45), `${GOLD[1]}55`, 1.5);
    at(brush, 0, 0, 1.15, () => paint(brush));
  });
}

/** To be stretched but for its corners. */
function plate(colours: string[], rim: string[], rimWidth: number, radius: number): Picture {
  const paint = (brush: Brush) => {
    fill(brush, box(2, 2, 68, 68, radius), wash(brush, 0, 72, colours));
    stroke(brush, box(2, 2, 68, 68, radius), wash(brush, 0, 72, rim), rimWidth);
  };
  return [72, 72, paint];
}

function badge(colours: string[], paint?: (brush: Brush) => void): Picture {
  return centred(40, (brush) => {
    fill(brush, oval(0, 0, 17), wash(brush, -17, 17, colours));
    stroke(brush, oval(0, 0, 17), CREAM, 3);
    paint?.(brush);
  });
}

function lantern(brush: Brush): void {
  glow(brush, 0, 2, 48, "#ff9a4a", 0.75);
  fill(
    brush,
    "M-14 -15Q0 -25 14 -15Q15 2 9 18Q0 21 -9 18Q-15 2 -14 -15Z",
    wash(brush, -22, 20, ["#f0653c", "#ffb25c", "#fff2c0"]),
  );
  fill(brush, oval(0, 17.5, 8, 2.4), "#fffbe8");
}

function cardBack(brush: Brush): void {
  brush.clip(box(0, 0, 300, 420, 18));
  fill(brush, box(0, 0, 300, 420), wash(brush, 0, 420, ["#43308c", INK]));
  for (let row = 0; row < 22; row++) {
    for (let x = (row % 2) * 20; x <= 320; x += 40)
      stroke(brush, `M${x - 20} ${row * 20}a20 20 0 0 1 40 0`, "#ffffff14", 1.5);
  }
  at(brush, 150, 210, 1, () => {
    fill(brush, star(0, 0, 118, 78, 8), `${GOLD[1]}30`);
    fill(brush, oval(0, 0, 80), INK);
    stroke(brush, oval(0, 0, 80), gold(brush, 80), 4);
    fill(brush, "M14 -54A56 56 0 1 0 52 22A46 46 0 0 1 14 -54Z", gold(brush, 56));
    for (const [x, y, size] of [
      [24, -12, 17],
      [0, -160, 18],
      [0, 160, 18],
    ] as const)
      fill(brush, star(x, y, size, size / 3.5, 4), GOLD[0] as string);
  });
  stroke(brush, box(0, 0, 300, 420, 18), wash(brush, 0, 420, [...GOLD, ...GOLD]), 14);
  stroke(brush, box(16, 16, 268, 388, 8), `${GOLD[0]}88`, 1.5);
}

const UI: Record<string, Picture> = {
  "plate-dialog": plate(["#332a72", "#1b1745"], GOLD, 3, 24),
  "plate-row": plate(["#3b3180d8", "#262059d8"], ["#8f7fd888", "#5a4ba044"], 2, 22),
  "plate-dark": plate(["#0d0b26b8", "#0d0b26b8"], ["#f0c56a55", "#f0c56a33"], 2, 24),
  "plate-gold": plate(["#ffe9a6", "#f2bb58", "#d98f34"], ["#fff8dc", "#a56a22"], 3, 24),
  "plate-night": plate(["#5445a6", "#2e2670"], ["#b7a8f5", "#5a4ba0"], 3, 24),
  white: [8, 8, (brush) => fill(brush, box(0, 0, 8, 8), "#fff")],
  dusk: [
    8,
    128,
    (brush) =>
      fill(brush, box(0, 0, 8, 128), wash(brush, 0, 128, ["#12103a", "#241b58", "#4a2c70"])),
  ],
  heroes: medal((brush) =>
    mirrored(brush, () => {
      fill(brush, "M-.3 -12L7 -13L19 -26Q22 -12 19 -3L25 5Q10 12 -.3 24Z", gold(brush));
      fill(brush, "M4 3Q8 -4 15 -3Q12 5 4 3Z", INK);
    }),
  ),
  summon: medal((brush) => {
    fill(brush, star(-2, 2, 26, 7, 4), gold(brush));
    fill(brush, star(16, -15, 9, 2.6, 4), CREAM);
  }),
  map: medal((brush) => {
    fill(brush, "M-23 -13L-8 -19L8 -13L23 -19V13L8 19L-8 13L-23 19Z", gold(brush));
    stroke(brush, "M-8 -18V12M8 -12V18", `${INK}99`, 2);
  }),
  battle: medal((brush) =>
    mirrored(brush, () => {
      fill(brush, "M22 -22L20 -12L-8 13L-13 8L12 -20Z", gold(brush));
      stroke(brush, "M-18 5L-5 18M-12 12L-20 20", GOLD[1] as string, 4);
    }),
  ),
  mail: medal((brush) => {
    fill(brush, box(-22, -15, 44, 31, 4), gold(brush));
    stroke(brush, "M-19 -11L0 4L19 -11", INK, 2.5);
  }),
  gift: medal((brush) => {
    fill(brush, "M-21 -9H21V0H18V21H-18V0H-21Z", gold(brush));
    mirrored(brush, () => stroke(brush, "M0 -10C4 -26 22 -18 8 -10", GOLD[0] as string, 3.5));
    stroke(brush, "M0 -8V20M-18 0H18", INK, 2.5);
  }),
  back: medal((brush) => stroke(brush, "M6 -17L-11 0L6 17", gold(brush), 7)),
  coin: badge(GOLD, (brush) => fill(brush, box(-5, -5, 10, 10, 1), "#8a5a1c")),
  ticket: centred(40, (brush) =>
    fill(brush, star(0, 0, 19, 7, 4), wash(brush, -18, 18, ["#d8fbff", "#4fb6f0"])),
  ),
  dot: badge(["#ff7a66", "#dc2740"]),
  arrow: badge(["#6fe39a", "#1a9c5c"], (brush) => fill(brush, "M0 -11L9 0H4V9H-4V0H-9Z", "#fff")),
  star: centred(28, (brush) => fill(brush, star(0, 1, 13, 6, 5), gold(brush, 14))),
  lantern: centred(96, lantern),
  spark: centred(48, (brush) => {
    glow(brush, 0, 0, 24, "#ffffff", 0.6);
    fill(brush, star(0, 0, 20, 3.5, 4), "#fff");
  }),
  wheel: centred(200, (brush) => {
    for (const radius of [97, 88, 58]) stroke(brush, oval(0, 0, radius), "#fff", 1.2);
    stroke(brush, star(0, 0, 88, 58, 8), "#fff", 1.2);
    for (let notch = 0; notch < 32; notch++) {
      brush.rotate(TURN / 32);
      stroke(brush, "M0 91v3", "#fff", 1.2);
    }
  }),
};

export const INTERFACE: Record<string, Picture> = {
  ...Object.fromEntries(Object.entries(UI).map(([name, picture]) => [`ui/${name}.png`, picture])),
  "cards/back.png": [300, 420, cardBack],
};

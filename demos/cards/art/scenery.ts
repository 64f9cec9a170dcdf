// Skies, mountains and the map.

import { MAP, PLACES } from "../src/world.ts";
import {
  at,
  type Brush,
  box,
  CREAM,
  dice,
  fill,
  glow,
  mirrored,
  oval,
  type Paint,
  type Picture,
  star,
  stroke,
  TURN,
  wash,
} from "./brush.ts";

/** A row of peaks that fades into mist below. */
export function ridge(
  brush: Brush,
  seed: number,
  width: number,
  foot: number,
  height: number,
  colours: string[],
): void {
  const roll = dice(seed);
  let path = `M-60 ${foot + 2000}V${foot}`;
  for (let x = -60; x < width; ) {
    const [span, top, saddle] = [
      roll(0.7, 1.2) * height,
      foot - roll(0.45, 1) * height,
      foot - roll(0, 0.3) * height,
    ];
    path += `C${x + 0.25 * span} ${saddle} ${x + 0.28 * span} ${top} ${x + 0.5 * span} ${top}`;
    path += `S${x + 0.72 * span} ${saddle} ${x + span} ${saddle}`;
    x += span;
  }
  fill(brush, `${path}V${foot + 2000}Z`, wash(brush, foot - height, foot + 0.4 * height, colours));
}

export function cloud(brush: Brush, x: number, y: number, scale: number, colour: string): void {
  at(brush, x, y, scale, () => {
    const outline =
      "M-52 8C-42 8 -38 4 -34 2A11 11 0 0 1 -17 -8A15 15 0 0 1 11 -10A12 12 0 0 1 30 0C38 5 46 8 58 8C30 13 -24 13 -52 8Z";
    fill(brush, outline, wash(brush, -22, 14, [`${colour}e6`, `${colour}30`]));
  });
}

function pagoda(
  brush: Brush,
  x: number,
  y: number,
  scale: number,
  floors: number,
  paint: Paint,
): void {
  at(brush, x, y, scale, () => {
    glow(brush, 0, -11 * floors, 26 * floors, "#ffb060", 0.3);
    for (let floor = 0; floor < floors; floor++) {
      const [half, top] = [20 - 2.6 * floor, -22 * floor - 14];
      mirrored(brush, () => {
        fill(brush, box(-0.3, top, half, 15), paint);
        for (let pane = 1.2; pane < half - 5; pane += 6)
          fill(brush, box(pane, top + 4, 3.6, 7.5, 1), "#ffd58a");
      });
      mirrored(brush, () => {
        fill(
          brush,
          `M-.3 ${top + 1}H${half + 6}Q${half + 14} ${top} ${half + 17} ${top - 8}Q${half} ${top - 1} ${half - 8} ${top - 10}H-.3Z`,
          paint,
        );
        fill(brush, oval(half + 11, top + 5, 1.7, 2.2), "#ff7a55");
      });
    }
    fill(
      brush,
      `M-8 ${-22 * floors}Q-1 ${-22 * floors - 6} 0 ${-22 * floors - 24}Q1 ${-22 * floors - 6} 8 ${-22 * floors}Z`,
      paint,
    );
  });
}

function sky(
  brush: Brush,
  colours: string[],
  horizon: number,
  moon: [number, number, number],
  moonColour: string,
): void {
  const [roll, [x, y, radius]] = [dice(horizon), moon];
  fill(brush, box(0, 0, 360, 640), wash(brush, 0, horizon, colours));
  for (let count = 0; count < 70; count++) {
    const [starX, starY, size] = [roll(0, 360), roll(0, 0.6 * horizon), roll(0.3, 1)];
    fill(brush, count % 9 ? oval(starX, starY, size) : star(starX, starY, 4, 0.9, 4), `${CREAM}b0`);
  }
  glow(brush, x, y, 3.4 * radius, moonColour, 0.8);
  fill(brush, oval(x, y, radius), wash(brush, y - radius, y + radius, ["#fffbea", moonColour]));
}

/** Screens are 360 by 640 units, and these soft pictures need only one and a half pixels to each. */
function backdrop(paint: (brush: Brush) => void): Picture {
  return [540, 960, (brush) => at(brush, 0, 0, 1.5, () => paint(brush))];
}

const home = backdrop((brush) => {
  sky(
    brush,
    ["#0f0e33", "#2a2063", "#7a4186", "#e9837f", "#ffc48c"],
    450,
    [180, 290, 78],
    "#ffd9a8",
  );
  cloud(brush, 92, 300, 1.2, "#f7c9d8");
  cloud(brush, 282, 252, 0.9, "#e3b4dc");
  ridge(brush, 5, 360, 430, 105, ["#7b4c93", "#e8938f"]);
  pagoda(brush, 52, 431, 0.45, 3, "#45306f");
  ridge(brush, 11, 360, 470, 78, ["#45306f", "#a8608c"]);
  pagoda(brush, 180, 452, 1.2, 5, "#1d1646");
  fill(brush, box(0, 492, 360, 148), wash(brush, 492, 620, ["#8c5389", "#2a1f5c", "#131038"]));
  fill(
    brush,
    "M70 500C100 494 112 470 136 462L140 451H220L224 462C250 468 262 494 300 500C240 506 130 506 70 500Z",
    "#1d1646",
  );
  const roll = dice(2);
  for (let y = 510; y < 590; y += 5) {
    const half = roll(8, 46) * (1 - (y - 510) / 130);
    stroke(
      brush,
      `M${180 - half + roll(-9, 9)} ${y}h${2 * half}`,
      `rgb(255 205 140 / ${(600 - y) / 150})`,
      1.6,
    );
  }
  for (const [x, side] of [
    [0, 1],
    [360, -1],
  ] as const) {
    fill(
      brush,
      `M${x} 470q${30 * side} 6 ${44 * side} 36t${46 * side} 26q${-50 * side} 10 ${-90 * side} 8Z`,
      "#161139",
    );
  }
});

const battle = backdrop((brush) => {
  sky(brush, ["#071a2c", "#0d3a4c", "#2c7d7c", "#b7e0b8"], 330, [270, 130, 38], "#c9f5dc");
  cloud(brush, 230, 160, 0.9, "#a9dcd4");
  ridge(brush, 8, 360, 290, 120, ["#1d5563", "#7cbba6"]);
  ridge(brush, 4, 360, 330, 70, ["#10384a", "#2f7476"]);
  fill(brush, box(0, 330, 360, 310), wash(brush, 330, 640, ["#2f7476", "#0e2e40", "#071524"]));
  glow(brush, 180, 370, 220, "#8ff0d0", 0.25);
  for (const radius of [90, 150, 162, 230])
    stroke(brush, oval(180, 420, radius, 0.36 * radius), "#b7f5dc30", 1.4);
});

function island(x: number, y: number, radius: number, seed: number): string {
  const roll = dice(seed);
  const waves = [2, 3, 5, 8].map(
    (count) => [count, roll(0, TURN), roll(0.1, 0.3) / count] as const,
  );
  const points = Array.from({ length: 90 }, (_, step) => {
    const angle = (step * TURN) / 90;
    const reach = waves.reduce(
      (sum, [count, phase, size]) => sum + size * Math.sin(count * angle + phase),
      1,
    );
    return `${x + 1.15 * radius * reach * Math.cos(angle)} ${y + 0.85 * radius * reach * Math.sin(angle)}`;
  });
  return `M${points.join("L")}Z`;
}

function land(brush: Brush, x: number, y: number, seed: number): void {
  const roll = dice(seed);
  const things = Array.from({ length: 26 }, (_, index) => {
    const [angle, reach] = [roll(0, TURN), roll(0.5, 0.85)];
    return {
      index,
      x: x + 92 * reach * Math.cos(angle),
      y: y + 66 * reach * Math.sin(angle),
      size: roll(0.8, 1.25),
    };
  });
  for (const thing of things.sort((first, second) => first.y - second.y)) {
    at(brush, thing.x, thing.y, thing.size, () => {
      if (thing.y < y - 22 && thing.index % 2 === 0) {
        fill(
          brush,
          "M-22 4C-12 0 -9 -36 0 -36S12 0 22 4Z",
          wash(brush, -36, 4, ["#28506e", "#4f9a8c", "#9cc79a00"]),
        );
      } else {
        stroke(brush, "M0 0v-6", "#4a3b46", 1.4);
        fill(
          brush,
          oval(0, -9, 5.5),
          wash(brush, -15, -3, seed % 3 ? ["#5fae86", "#2f7468"] : ["#ffd3dc", "#e589a8"]),
        );
      }
    });
  }
}

function map(brush: Brush): void {
  const roll = dice(9);
  fill(
    brush,
    box(0, 0, MAP.width, MAP.height),
    wash(brush, 0, MAP.height, ["#1a2f63", "#1f5c80", "#27808d"]),
  );
  for (let count = 0; count < 150; count++) {
    stroke(
      brush,
      `M${roll(0, MAP.width)} ${roll(0, MAP.height)}q4 -5 8 0q4 -5 8 0`,
      "#ffffff26",
      1.2,
    );
  }
  const coasts = PLACES.map(({ x, y }, index) => island(x, y, 88, index + 1));
  for (const [width, paint] of [
    [58, "#7fe0d61c"],
    [32, "#7fe0d630"],
    [13, "#d8fff266"],
    [6, "#f3e2b0"],
  ] as const) {
    stroke(brush, coasts.join(""), paint, width);
  }
  for (const [index, { x, y }] of PLACES.entries()) {
    fill(brush, coasts[index] as string, wash(brush, y - 80, y + 80, ["#86bd94", "#cfdc9c"]));
    land(brush, x, y, index + 1);
  }
  brush.setLineDash([0.1, 9]);
  const legs = PLACES.map(({ x, y }, index) =>
    index ? `Q${x} ${PLACES[index - 1]?.y} ${x} ${y}` : `M${x} ${y}`,
  );
  stroke(brush, legs.join(""), CREAM, 4);
  for (let count = 0; count < 9; count++)
    cloud(
      brush,
      count % 2 ? roll(0, 70) : MAP.width - roll(0, 70),
      60 + count * 115,
      roll(1, 1.6),
      "#ffffff",
    );
}

export const SCENERY: Record<string, Picture> = {
  "scenery/home.png": home,
  "scenery/battle.png": battle,
  "scenery/map.png": [
    1.25 * MAP.width,
    1.25 * MAP.height,
    (brush) => at(brush, 0, 0, 1.25, () => map(brush)),
  ],
};

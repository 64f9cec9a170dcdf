// What the game and its art both know.

export type Species = "fox" | "cat" | "hare" | "bear" | "owl" | "deer";

/** A kind of hero, with a portrait of its own. */
export interface Kind {
  name: string;
  hanzi: string;
  species: Species;
  /** Of its robe and markings, in degrees. */
  hue: number;
  fur: [light: string, dark: string];
  /** Whether it can be summoned, and so has a large card. */
  isRare?: boolean;
}

export const KINDS: Kind[] = [
  {
    name: "Ember Fox",
    hanzi: "赤狐",
    species: "fox",
    hue: 345,
    fur: ["#ffb066", "#ea6a34"],
    isRare: true,
  },
  { name: "Jade Hare", hanzi: "玉兔", species: "hare", hue: 160, fur: ["#ffffff", "#dcd6ea"] },
  { name: "Dusk Owl", hanzi: "暮枭", species: "owl", hue: 265, fur: ["#a48ad0", "#5c4890"] },
  { name: "Honey Bear", hanzi: "蜜熊", species: "bear", hue: 18, fur: ["#d9a468", "#9a6238"] },
  {
    name: "Frost Deer",
    hanzi: "霜鹿",
    species: "deer",
    hue: 205,
    fur: ["#f2f8ff", "#a9c4e4"],
    isRare: true,
  },
  { name: "Ink Cat", hanzi: "墨猫", species: "cat", hue: 30, fur: ["#6a6890", "#383658"] },
  { name: "Snow Fox", hanzi: "雪狐", species: "fox", hue: 225, fur: ["#ffffff", "#c5cdea"] },
  { name: "Plum Hare", hanzi: "梅兔", species: "hare", hue: 320, fur: ["#ffe3ea", "#eeb0c6"] },
  { name: "Reed Owl", hanzi: "芦枭", species: "owl", hue: 140, fur: ["#d2b284", "#86623e"] },
  { name: "Maple Deer", hanzi: "枫鹿", species: "deer", hue: 0, fur: ["#eab47c", "#b8733e"] },
  { name: "Tide Cat", hanzi: "潮猫", species: "cat", hue: 185, fur: ["#ffd9a0", "#eb9f52"] },
];

export const SCREEN = { width: 360, height: 640 };
export const MAP = { width: 640, height: 1088 };

/** The stops of the journey across the map, from the first. */
export const PLACES = [
  { name: "Lantern Quay", hanzi: "灯渡", x: 250, y: 960 },
  { name: "Reed Shallows", hanzi: "芦洲", x: 440, y: 815 },
  { name: "Peach Isle", hanzi: "桃岛", x: 200, y: 680 },
  { name: "Heron Rocks", hanzi: "鹭矶", x: 470, y: 545 },
  { name: "Mist Harbour", hanzi: "雾港", x: 170, y: 400 },
  { name: "Bell Garden", hanzi: "钟园", x: 440, y: 295 },
  { name: "Moon Gate", hanzi: "月门", x: 260, y: 140 },
];

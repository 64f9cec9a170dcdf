import { browserHost, createScene, type Host } from "lissom";
import { loadAssets } from "lissom/assets";
import { createRedDots } from "lissom/reddot";
import { openStream } from "lissom/stream";
import { detectTier } from "lissom/tier";
import { Game } from "./game.ts";
import { showPanel } from "./panel.ts";
import { battle } from "./screens/battle.ts";
import { hero, heroes, poor } from "./screens/heroes.ts";
import { gift, home, mail } from "./screens/home.ts";
import { map } from "./screens/map.ts";
import { card, summon } from "./screens/summon.ts";
import { SCREEN } from "./world.ts";

addEventListener("error", ({ message }) =>
  Object.assign(document.getElementById("fault") ?? {}, { hidden: false, textContent: message }),
);

const canvas = document.querySelector("canvas") as HTMLCanvasElement;

/** The game is laid out for one size, so a larger canvas only has more pixels to each unit. */
const page = browserHost();
const host: Host = {
  ...page,
  watchSize: (_, resize) =>
    page.watchSize(canvas, (width, _height, ratio) =>
      resize(SCREEN.width, SCREEN.height, (ratio * width) / SCREEN.width),
    ),
};

const [scene, stream, tier] = await Promise.all([
  createScene(canvas, { host, background: 0x12103a }),
  openStream(),
  detectTier(),
]);
const assets = await loadAssets(scene, stream);
const dots = await assets.compiled("reddot", "reddot.csv", (table) => createRedDots({ table }));
const pages = { home, mail, gift, heroes, hero, poor, summon, card, map, battle };
const game = new Game(scene, assets, dots, tier, pages);
const countFrame = showPanel(game, stream);
const update = (seconds: number) => {
  countFrame();
  return game.update(seconds);
};
scene.start(update, { sleep: true });
await game.open("home");

// For the console, the tests and the benchmark.
Object.assign(window, { game, stream });

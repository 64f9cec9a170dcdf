// Measures the card game's screens, and blur and text beside PixiJS. Prints the figures as JSON.
//
// Usage: node run.mjs FOLDER SEED [PATTERN]. The folder gets a picture of each run. The pattern
// picks among the parts "cards", "blur" and "text".

import fs from "node:fs";
import path from "node:path";
import { buildCards, openCards } from "../../tests/cards/harness.mjs";
import { launchWithWebGl, newProject, ROOT, serve } from "../../tests/render/harness.mjs";
import { play, timeInTurns } from "../render/runs.mjs";

const TOURS = 100;
const PEERS = {
  "pixi.js": "/peers/pixi.js/dist/pixi.min.mjs",
  "pixi-filters": "/peers/pixi-filters/dist/pixi-filters.mjs",
};

const [folder, seed, pattern = ""] = process.argv.slice(2);
const origin = await serve(newProject(), {
  bench: path.join(ROOT, "bench/screens"),
  peers: path.join(ROOT, "node_modules"),
  render: path.join(ROOT, "bench/render"),
});
const browser = await launchWithWebGl();

async function cards() {
  const { page, faults, run, setTier } = await openCards(browser, await buildCards());
  await run(() => {});
  await setTier("high");
  const figures = await run(async ({ play, open, rest, tour, mostDrawCalls }) => {
    let idle = 0;
    const countIdle = async (name) => {
      if (name === "battle") return;
      await rest();
      for (let frame = 0; frame < 60; frame++) idle += play().draws;
    };
    ledger.dropsDraws = true;
    await countIdle("home");
    await tour(10, countIdle);
    game.stir();
    await open("heroes");
    const cached = play(10);
    game.setSwitch("cache", false);
    const uncached = play(10);
    game.setSwitch("cache", true);
    game.screens.close();
    return {
      idle_draw_calls: idle,
      cached_list_draw_calls: cached.draws,
      max_draw_calls: Math.max(...Object.values(mostDrawCalls)),
      cached_list_quads: cached.quads,
      uncached_list_quads: uncached.quads,
    };
  });
  figures.leaked_bytes = await run(({ leakedBytes }, tours) => leakedBytes(tours), TOURS);
  await page.close();
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return figures;
}

/** Opens a page, and returns a way to call the exports of one of the benchmark's modules in it. */
async function open(module) {
  const page = await browser.newPage();
  await page.goto(origin);
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports: PEERS }) });
  const call = (name, ...values) =>
    page.evaluate(
      ([url, name, values]) => import(url).then((all) => all[name](...values)),
      [`/bench/${module}.js`, name, values],
    );
  const start = async (name, ...values) => {
    const picture = await call("start", Number(seed), ...values);
    fs.writeFileSync(
      path.join(folder, `${module}_${name}.png`),
      Buffer.from(picture.split(",")[1], "base64"),
    );
  };
  return { page, call, start };
}

/** Times some pages in turn, and closes them. */
async function race(pages, frames, clockMs) {
  const ms = await timeInTurns(pages, frames, clockMs);
  for (const page of pages) await page.close();
  return ms;
}

async function blur() {
  const session = await browser.newBrowserCDPSession();
  const clockMs = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
  const tuner = await open("blur");
  const { ours, peers } = await tuner.call("tune", Number(seed));
  await tuner.page.close();
  const pages = [];
  for (const way of [ours, ...peers]) {
    const { page, start } = await open("blur");
    await start(way.name, way);
    await play(page, 5);
    pages.push(page);
  }
  const [ms, ...peersMs] = await race(pages, 10, clockMs);
  for (const [at, peer] of peers.entries()) console.error(peer, peersMs[at]);
  const best = peersMs.indexOf(Math.min(...peersMs));
  return {
    blur_vs_pixi: peersMs[best] / ms,
    blur_lissom_ms: ms,
    blur_pixi_ms: peersMs[best],
    blur_lissom_error: ours.error,
    blur_pixi_error: peers[best].error,
  };
}

async function text() {
  const pages = [];
  for (const engine of ["lissom", "pixi"]) {
    const { page, start } = await open("text");
    await start(engine, engine);
    await play(page, 300);
    pages.push(page);
  }
  const [ms, peerMs] = await race(pages, 30);
  return { text_vs_pixi: peerMs / ms, text_lissom_ms: ms, text_pixi_ms: peerMs };
}

try {
  const figures = {};
  for (const part of [cards, blur, text].filter(({ name }) => new RegExp(pattern).test(name))) {
    console.error(`Measuring ${part.name}`);
    Object.assign(figures, await part());
  }
  console.log(JSON.stringify(figures, null, 1));
} finally {
  await browser.close();
}

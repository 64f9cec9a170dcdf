// Measures both runtimes in Chromium, and prints the figures as JSON.
//
// Usage: node run.mjs EXPORT FOLDER. The folder gets a picture of the crowd.

import fs from "node:fs";
import path from "node:path";
import { runLissom } from "../../tests/atlas/harness.mjs";
import { launchWithWebGl, newProject, ROOT, serve } from "../../tests/render/harness.mjs";
import { play, timeInTurns } from "../render/runs.mjs";

const [WARM_UP_FRAMES, FRAMES] = [120, 30];
const WAYS = { own: {}, shared: { shared: true }, fading: { shared: true, fades: true } };
const PEER = { "@cocos/dragonbones-js": "/peers/@cocos/dragonbones-js/out/dragonBones.js" };

const [source, folder] = process.argv.slice(2);
const names = fs.readdirSync(source);
const name = names.find((file) => file.endsWith("_ske.json"))?.replace("_ske.json", "");
if (!name) throw new Error(`${source} has no _ske.json file.`);
const files = Object.fromEntries(
  names.map((file) => [file, fs.readFileSync(path.join(source, file))]),
);
files["lissom.toml"] = '[[rule]]\nmatch = "*.png"\nskip = true';
const out = runLissom(
  { after: (tidy) => process.on("exit", tidy) },
  files,
  "build",
  "--target",
  "web",
);
const origin = await serve(newProject(), {
  bench: path.join(ROOT, "bench/skeletons"),
  skeleton: path.join(ROOT, "tests/skeleton"),
  peers: path.join(ROOT, "node_modules"),
  source,
  out,
});
const browser = await launchWithWebGl();

/** Gives a page that has warmed up. */
async function open(runtime, way) {
  console.error(`Warming up ${runtime}`, way);
  const page = await browser.newPage();
  await page.goto(origin);
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports: PEER }) });
  const start = (values) => import("/bench/page.js").then((module) => module.start(...values));
  const picture = await page.evaluate(start, [name, runtime, way]);
  if (picture) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "skeletons.png"), picture.split(",")[1], "base64");
  }
  await play(page, WARM_UP_FRAMES);
  return page;
}

try {
  const figures = {};
  for (const [label, way] of Object.entries(WAYS)) {
    const pages = [await open("lissom", way), await open("dragonBones", way)];
    const [ours, theirs] = await timeInTurns(pages, FRAMES);
    figures[`${label}_ms`] = ours;
    figures[`${label}_dragonbones_ms`] = theirs;
    figures[`${label}_vs_dragonbones`] = theirs / ours;
    for (const context of browser.contexts()) await context.close();
  }
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
}

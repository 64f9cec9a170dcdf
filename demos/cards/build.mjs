// Builds the card game as a studio would: against the packed npm package, and through `lissom build`.
//
// Usage: node build.mjs FOLDER. The site is then FOLDER/out. LISSOM_BIN names the command.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { build } from "vite";
import { bundle, newProject, ROOT } from "../../tests/render/harness.mjs";
import { launchBrowser } from "../../tests/report/harness.mjs";

const FIRST_PACKAGE = "360kB";
const HERE = path.join(ROOT, "demos/cards");

const folder = path.resolve(process.argv[2]);
const [project, game] = [newProject(), path.join(folder, "game")];
for (const name of ["art", "src", "index.html"]) {
  fs.cpSync(path.join(HERE, name), path.join(project, name), { recursive: true });
}
// The trace names the code that is needed at the start, so its files keep their names.
const output = { entryFileNames: "code/game.js", assetFileNames: "code/[name][extname]" };
await build({
  root: project,
  base: "./",
  logLevel: "error",
  build: { outDir: game, emptyOutDir: true, assetsInlineLimit: 0, rolldownOptions: { output } },
});
fs.cpSync(path.join(HERE, "game"), game, { recursive: true });

const entry = 'import { makeFiles } from "./art/index.ts"; window.makeFiles = makeFiles;';
const [script] = Object.values(await bundle(project, entry, { format: "iife" }));
const browser = await launchBrowser();
try {
  const page = await browser.newPage();
  await page.addScriptTag({ content: script });
  for (const [name, bytes] of await page.evaluate("makeFiles()")) {
    fs.mkdirSync(path.dirname(path.join(game, name)), { recursive: true });
    fs.writeFileSync(path.join(game, name), bytes);
  }
} finally {
  await browser.close();
}

const flags = {
  "--out": path.join(folder, "out"),
  "--cache": path.join(folder, "cache"),
  "--target": "web",
  "--trace": path.join(HERE, "trace.txt"),
  "--first-package": FIRST_PACKAGE,
};
const lissom = process.env.LISSOM_BIN ?? path.join(ROOT, "target/debug/lissom");
execFileSync(lissom, ["build", game, ...Object.entries(flags).flat()], { stdio: ["ignore", 2, 2] });

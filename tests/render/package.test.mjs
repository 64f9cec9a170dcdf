// The first example of the manual, taken from the page itself, and what each entry point brings in.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { build, createServer } from "vite";
import { examples } from "../manual/pages.mjs";
import { bundle, ROOT } from "./harness.mjs";
import { mounts, openPage, origin, project } from "./session.mjs";

const [example, importMap] = examples("docs/typescript.md", "html");

const hero = new PNG({ width: 40, height: 40 });
hero.data.fill(Buffer.from([0, 255, 0, 255]));
fs.mkdirSync(path.join(project, "public"));
for (const folder of ["", "public"])
  fs.writeFileSync(path.join(project, folder, "hero.png"), PNG.sync.write(hero));
fs.writeFileSync(path.join(project, "index.html"), example);

async function assertShowsHero(t, url) {
  const page = await openPage(t, { url, viewport: { width: 400, height: 300 } });
  for (let tries = 0; tries < 100; tries++) {
    const { data } = PNG.sync.read(await page.screenshot());
    if (data.includes(hero.data.subarray(0, 80))) return;
    await page.waitForTimeout(100);
  }
  assert.fail("the sprite never showed");
}

test("the first example is at most ten lines, and runs with no bundler", async (t) => {
  assert(example.trim().split("\n").length <= 10);
  fs.writeFileSync(path.join(project, "plain.html"), importMap + example);
  await assertShowsHero(t, `${origin}/plain.html`);
});

test("it runs under Vite's server", async (t) => {
  const server = await createServer({
    root: project,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await assertShowsHero(t, (await server.listen()).resolvedUrls.local[0]);
});

test("it runs as Vite builds it", async (t) => {
  await build({ root: project, base: "./", logLevel: "error" });
  mounts.built = path.join(project, "dist");
  await assertShowsHero(t, `${origin}/built/index.html`);
});

test("the main entry brings in no other, and no path of the builder's", async () => {
  const files = await bundle(project, 'import { createScene } from "lissom"; createScene();');
  assert.deepEqual(
    Object.keys(files)
      .map((name) => name.replace(/-.*\./, "."))
      .sort(),
    ["assets/core.wasm", "assets/entry.js"],
  );
  const all = Buffer.concat(Object.values(files).map((file) => Buffer.from(file)));
  for (const word of ["createImage()", "Upgrade Lissom", ROOT, ".cargo"])
    assert(!all.includes(word), word);
});

// The injected loader and its service worker, under games that know nothing of them.

import assert from "node:assert/strict";
import test from "node:test";
import { brotliDecompressSync, gunzipSync, gzipSync } from "node:zlib";
import { needsLissom } from "../atlas/harness.mjs";
import { launchWithWebGl } from "../render/harness.mjs";
import { awaitWorker, Desk, fromModules, newPage, png } from "./harness.mjs";

const browser = await launchWithWebGl();
test.after(() => browser.close());

const LEVEL = "data/läge #1.json";
const TRACE = ["index.html", "game.js", LEVEL, "story.txt", "art/hero.png", "art/sky@2x.png"].join(
  "\n",
);
const FLAGS = "--target web --trace trace.txt";
const isPack = (name) => name.startsWith("lissom-release/");

/** Loads a file in each way that games do, and leaves what it got in `loaded`. */
async function play(version) {
  const xhr = (url, responseType) =>
    new Promise((resolve, onerror) => {
      const request = Object.assign(new XMLHttpRequest(), {
        onload: () => resolve(request),
        onerror,
      });
      request.open("GET", url);
      Object.assign(request, { responseType }).send();
    });
  const hero = Object.assign(new Image(), { src: "art/hero.png" });
  const wasComplete = hero.complete && hero.width === 0;
  const [level, sky] = await Promise.all([
    xhr("data/läge%20%231.json?v=2", "json"),
    xhr("art/sky@2x.png", "blob"),
    hero.decode(),
  ]);
  const story = await (await fetch("story.txt")).text();
  const ownAddresses =
    hero.src.endsWith("/mine/art/hero.png") && level.responseURL.endsWith("?v=2");
  const widths = [hero.width, (await createImageBitmap(sky.response)).width];
  return { version, level: level.response, story, widths, ownAddresses, wasComplete };
}

const story = (version) => `Once upon version ${version}. `.repeat(3000);
const game = (version) => ({
  "index.html": '<!doctype html><meta charset="utf-8"><script src="game.js"></script>',
  "game.js": `window.loaded = (${play})(${version});`,
  [LEVEL]: JSON.stringify({ version }),
  "story.txt": story(version),
  "later.txt": `later ${version}`,
  "art/hero.png": png(40, 24),
  "art/sky@2x.png": png(64, 48, 200),
});

async function assertPlays(page, site, version) {
  site.asked.length = 0;
  await page.goto(site.url);
  const wanted = {
    version,
    level: { version },
    story: story(version),
    widths: [40, 64],
    ownAddresses: true,
    wasComplete: false,
  };
  assert.deepEqual(await page.evaluate("loaded"), wanted);
}

const deskWith = (t, files) => new Desk(t).write("game", files).write("", { "trace.txt": TRACE });
const textOf = (page, name) => page.evaluate(async (name) => (await fetch(name)).text(), name);

test(
  "a first visit takes packs without any worker, and every original stays",
  needsLissom,
  async (t) => {
    const desk = deskWith(t, { ...game(1), "index.html.gz": gzipSync("stale") });
    const { files, report } = desk.build(FLAGS);
    assert.deepEqual(
      Object.keys(game(1)).filter((name) => !(name in files)),
      [],
    );
    assert.equal(files["art/hero.png"].toString("latin1", 1, 4), "PNG");
    assert.match(report.files.find((file) => file.source === "art/sky@2x.png").reason, /as webp/);
    assert.deepEqual(
      [brotliDecompressSync(files["index.html.br"]), gunzipSync(files["index.html.gz"])],
      [files["index.html"], files["index.html"]],
    );
    assert(
      files["index.html.br"].length < 4000,
      `the page takes ${files["index.html.br"].length} bytes`,
    );

    const [page, site] = [
      await newPage(t, browser, { serviceWorkers: "block" }),
      await desk.serve("out"),
    ];
    await assertPlays(page, site, 1);
    assert.deepEqual(site.asked.filter((name) => !isPack(name)).sort(), ["game.js", "index.html"]);
    assert.equal(await textOf(page, "later.txt"), "later 1");
  },
);

test(
  "the game runs on its originals when a pack is cut or replaced, or a policy forbids memory",
  needsLissom,
  async (t) => {
    const desk = deskWith(t, game(1));
    desk.build(FLAGS);
    const [page, site] = [
      await newPage(t, browser, { serviceWorkers: "block" }),
      await desk.serve("out"),
    ];
    const packs = (change) => ({ tamper: (name, bytes) => (isPack(name) ? change(bytes) : bytes) });
    for (const fault of [
      packs((bytes) => bytes.subarray(0, -1)),
      packs(() => ""),
      packs(() => "<h1>Sign in to this network</h1>"),
      {
        ...packs((bytes) => bytes),
        headers: { "Content-Security-Policy": "default-src 'self' 'unsafe-inline'" },
      },
      { headers: { "Content-Security-Policy": "default-src 'self'" } },
    ]) {
      await assertPlays(page, Object.assign(site, fault), 1);
      assert(site.asked.includes("art/hero.png"));
    }
  },
);

test(
  "the worker plays offline, switches releases whole, and can be removed",
  needsLissom,
  async (t) => {
    const desk = deskWith(t, game(1));
    desk.build(FLAGS, "one");
    desk.write("game", game(2)).build(FLAGS, "two");
    desk
      .write("", { "lissom.toml": "worker = false" })
      .write("game", game(3))
      .build(FLAGS, "three");
    const [page, site] = [await newPage(t, browser), await desk.serve("one")];
    const assertPlaysOffline = async (version) => {
      await assertPlays(page, Object.assign(site, { isDown: true }), version);
      site.isDown = false;
    };

    await assertPlays(page, site, 1);
    await awaitWorker(page);
    assert.equal(await textOf(page, "later.txt"), "later 1");
    site.asked.length = 0;
    await page.evaluate(() =>
      Promise.all([fetch("story.txt", { method: "POST" }), fetch("api/score")]),
    );
    assert.deepEqual(site.asked.sort(), ["api/score", "story.txt"], "these are not the worker's");
    const range = await page.evaluate(async () =>
      (await fetch("story.txt", { headers: { Range: "bytes=5-8" } })).text(),
    );
    assert.equal(range, "upon");
    await assertPlays(page, site, 1);
    assert.deepEqual(
      site.asked.filter((name) => name !== "lissom-worker.js"),
      ["index.html"],
    );
    await assertPlaysOffline(1);

    // The new release plays at once, but is not the offline one until all of it is stored.
    Object.assign(site, {
      folder: "two",
      tamper: (name, bytes) => (name === "lissom-worker.js" ? "(" : bytes),
    });
    await assertPlays(page, site, 2);
    assert.equal(await textOf(page, "later.txt"), "later 2");
    await assertPlaysOffline(1);
    site.isDown = true;
    assert.equal(await textOf(page, "later.txt"), "later 1");
    await assertPlays(page, Object.assign(site, { isDown: false, tamper: (_, bytes) => bytes }), 2);
    await awaitWorker(page);
    await assertPlaysOffline(2);

    await assertPlays(page, Object.assign(site, { folder: "three" }), 3);
    const left = async () => [
      (await navigator.serviceWorker.getRegistrations()).length,
      await caches.keys(),
    ];
    assert.deepEqual(await page.evaluate(left), [0, []]);
  },
);

test("a game's own worker, decoders and loader are respected", needsLissom, (t) => {
  const build = (script, flags = FLAGS) =>
    deskWith(t, { ...game(1), "own.js": script }).build(flags);
  const own = build("navigator.serviceWorker.register('sw.js'); chunk === 'IHDR'");
  assert(!("lissom-worker.js" in own.files) && !own.files["index.html"].includes('image/webp",'));
  assert.match(own.said, /a service worker of its own/);
  assert("lissom-worker.js" in build("").files);
  assert(!build("fetch('lissom-manifest.json')").files["index.html"].includes("startLoader"));
  const untraced = build("", "--target web");
  assert("lissom-manifest.json" in untraced.files && !("story.txt" in untraced.files));
  assert.match(untraced.said, /will not find its files/);
});

const ENGINES = {
  "pixi.js/dist/pixi.min.js": async () => (await PIXI.Assets.load("art/hero.png")).width,
  "phaser/dist/phaser.min.js": () =>
    new Promise((resolve) => {
      const scene = {
        preload() {
          this.load.image("hero", "art/hero.png");
        },
        create() {
          resolve(this.add.image(0, 0, "hero").width);
        },
      };
      new Phaser.Game({ width: 8, height: 8, audio: { noAudio: true }, scene });
    }),
};
for (const [engine, load] of Object.entries(ENGINES)) {
  test(`${engine} gets its images from packs`, needsLissom, async (t) => {
    const desk = deskWith(t, { ...game(1), "game.js": "" });
    desk.build(FLAGS);
    const [page, site] = [
      await newPage(t, browser, { serviceWorkers: "block" }),
      await desk.serve("out"),
    ];
    await page.goto(site.url);
    await page.addScriptTag({ content: fromModules(engine).toString() });
    assert.equal(await page.evaluate(load), 40);
    assert(!site.asked.includes("art/hero.png"));
  });
}

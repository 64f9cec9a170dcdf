// The loader in Chromium: IndexedDB, requests to another origin, and the renderer on top.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { assertLooksLikeSource, buildGame, SPRITES } from "../render/game.mjs";
import { mounts, openPage, origin } from "../render/session.mjs";
import { gameFiles, offline, scratchFolder, split, startCdn } from "./harness.mjs";

const splitGame = (t, version) =>
  split(t, gameFiles(version), "title.json\nfilm.dat", "web", "20kB");

/** Loads the page afresh, opens a stream, and runs a function with it and the page's tools. */
async function launch(page, options, run, argument = null) {
  await page.goto(origin);
  return page.evaluate(`(async () => {
    const { openStream } = await import("lissom/stream");
    const seen = [];
    const options = { updateWaitMs: 600000, attempts: 2, ...${JSON.stringify(options)} };
    const stream = await openStream({ ...options, onProgress: (progress) => seen.push(progress) });
    const kit = { ...(await import("/page/kit.js")), seen };
    return (${run})(stream, kit, ${JSON.stringify(argument)});
  })()`);
}

async function readAll(stream) {
  await stream.idle();
  const [title, film, extra] = await Promise.all([
    stream.json("title.json"),
    stream.bytes("film.dat"),
    stream.url("extra/one two.dat").then(fetch),
  ]);
  return [title.version, title.text.length, film.length, (await extra.arrayBuffer()).byteLength];
}

test(
  "a visit stores the game, which then plays offline and takes updates",
  needsLissom,
  async (t) => {
    const [page, cdn] = [await openPage(t), await startCdn(t, splitGame(t, 1))];
    assert.deepEqual(await launch(page, { cdn: cdn.url }, readAll), [1, 3000, 700_000, 1000]);

    cdn.fault = offline;
    const playOffline = async (stream) => [
      (await stream.bytes("film.dat")).length,
      stream.release.update,
      await stream.bytes("gone.png").catch((error) => error.message),
    ];
    const [length, update, message] = await launch(page, { cdn: cdn.url }, playOffline);
    assert.deepEqual([length, update], [700_000, "failed"]);
    assert.match(message, /^gone.png could not be loaded. The release has no such file/);

    Object.assign(cdn, { fault: undefined, folder: splitGame(t, 2), log: [] });
    assert.deepEqual(await launch(page, { cdn: cdn.url }, readAll), [2, 3000, 700_000, 1000]);
    assert(!cdn.log.some(({ bytes }) => bytes === 1000), "what did not change is not fetched");
  },
);

test(
  "a store of thousands of files is listed whole, so that none is left behind",
  needsLissom,
  async (t) => {
    const [page, cdn] = [await openPage(t), await startCdn(t, splitGame(t, 1))];
    const options = { cdn: cdn.url, store: "crowded" };
    const addAndCount = async (stream, _, strays) => {
      await stream.idle();
      const answer = (request) =>
        new Promise((resolve) =>
          request.addEventListener("success", () => resolve(request.result)),
        );
      const database = await answer(indexedDB.open("crowded"));
      const files = database.transaction("files", "readwrite").objectStore("files");
      for (let at = 0; at < strays; at++)
        files.put(new Uint8Array(), `${`${at}`.padEnd(32, "a")}.png`);
      const count = await answer(files.count());
      await new Promise((resolve) => files.transaction.addEventListener("complete", resolve));
      return count;
    };
    const crowded = await launch(page, options, addAndCount, 2100);
    assert.equal(await launch(page, options, addAndCount, 0), crowded - 2100);
    await assert.rejects(
      launch(page, { cdn: `${cdn.url}/out`, store: "empty" }, readAll),
      /The release in http.*\/out\/lissom-release could not be loaded. The server answered 404/,
    );
  },
);

test(
  "a download that a reload cuts short is resumed, and shows its progress",
  needsLissom,
  async (t) => {
    const [page, cdn] = [await openPage(t), await startCdn(t, splitGame(t, 1))];
    cdn.fault = (response, body) => {
      if (body.length > 600_000) response.write(body.subarray(0, 600_000));
      return body.length > 600_000;
    };
    const priority = await launch(page, { cdn: cdn.url }, async (stream, { seen }) => {
      while (!(seen.at(-1)?.priority.doneBytes >= 600_000))
        await new Promise((go) => setTimeout(go, 20));
      // This read waits for the writes before it.
      await stream.bytes("title.json");
      return seen.at(-1).priority;
    });
    assert.deepEqual(priority, { doneBytes: 600_000, totalBytes: 700_000 });

    Object.assign(cdn, { fault: undefined, log: [] });
    assert.deepEqual(await launch(page, { cdn: cdn.url }, readAll), [1, 3000, 700_000, 1000]);
    assert.deepEqual(cdn.log.at(-1), { first: 2 << 18, bytes: 700_000 - (2 << 18) });
  },
);

test(
  "it plays with no storage, fetches only what is needed when paused, and says why it cannot open",
  needsLissom,
  async (t) => {
    const [page, cdn] = [await openPage(t), await startCdn(t, splitGame(t, 1))];
    await page.addInitScript(() => delete globalThis.indexedDB);
    const paused = await launch(page, { cdn: cdn.url, paused: true }, async (stream) => {
      await Promise.all([stream.bytes("extra/one two.dat"), stream.idle()]);
      return [typeof indexedDB, stream.about("film.dat")];
    });
    assert.deepEqual(paused, ["undefined", { bytes: 700_000, format: "dat", isAtHand: false }]);
    assert.deepEqual(await launch(page, { cdn: cdn.url }, readAll), [1, 3000, 700_000, 1000]);

    await assert.rejects(launch(page, { cdn: `${cdn.url}/nowhere` }, readAll), /answered 404/);
    await assert.rejects(launch(page, { cdn: cdn.url, key: "secret" }, readAll), /64 hexadecimal/);
    const publicKey = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
    await assert.rejects(launch(page, { cdn: cdn.url, publicKey }, readAll), /not signed/);
  },
);

async function showGame(stream, { newScene, loadAssets, decodePng, compare }, sprites) {
  const scene = await newScene({ astc: true });
  const [assets, expected] = [await loadAssets(scene, stream), []];
  for (const [name, settings] of Object.entries(sprites)) {
    scene.add(await assets.load(name), settings);
    expected.push([await decodePng(`/game/source/${name}`), settings]);
  }
  const { loadFont } = await import("lissom/text");
  await loadFont(assets, "fonts/moon.fnt");
  const difference = compare(scene, expected);
  stream.resume();
  await stream.idle();
  return { difference, bytes: scene.stats.textureBytes, trace: stream.trace() };
}

test(
  "a scene draws from the package, then from ASTC, and records logical paths",
  needsLissom,
  async (t) => {
    const trace = path.join(scratchFolder(t), "trace.txt");
    fs.writeFileSync(trace, Object.keys(SPRITES).join("\n"));
    const { folder, out } = buildGame(t, "mobile", "--trace", trace);
    mounts.game = folder;
    const [page, cdn] = [await openPage(t), await startCdn(t, path.join(out, "cdn"))];
    const options = {
      cdn: cdn.url,
      package: "/game/out/package",
      astc: true,
      record: true,
      paused: true,
    };
    const first = await launch(page, options, showGame, SPRITES);
    const second = await launch(page, options, showGame, SPRITES);
    for (const { difference } of [first, second]) assertLooksLikeSource(difference);
    assert(second.bytes < first.bytes / 2, `${second.bytes} and ${first.bytes} bytes of textures`);
    assert.deepEqual(second.trace.match(/(?<=ms {2}).*/g), [
      "lissom-manifest.json",
      "moon.png",
      "gem.png",
      "pole.png",
      "fonts/moon.fnt",
      "fonts/glyphs.png",
    ]);
  },
);

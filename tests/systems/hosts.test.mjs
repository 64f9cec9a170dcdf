// Red dots and device tiers in Chromium, and in the mock mini-game host.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { needsLissom } from "../atlas/harness.mjs";
import { bundle } from "../render/harness.mjs";
import { mounts, openPage, project } from "../render/session.mjs";
import { split } from "../stream/harness.mjs";

const detect = async (page) =>
  page.evaluate(async () => {
    const { tier, gpu, facts } = await (await import("lissom/tier")).detectTier();
    return { tier, gpu, facts };
  });

test("a browser is probed, whatever it hides", async (t) => {
  const { gpu, facts } = await detect(await openPage(t));
  assert.deepEqual([gpu.family, gpu.tier], ["software", "low"]);
  assert(facts.cores > 0 && facts.memoryMb > 0 && facts.screenPt > 0, JSON.stringify(facts));

  for (const [platform, model, tier] of [
    ["iPhone; CPU iPhone OS 18_5 like Mac OS X", "iPhone", "high"],
    ["Linux; Android 13; moto g(60) Build/T1; wv", "moto g(60)", "middle"],
    ["Linux; U; Android 9; zh-cn; MI 8 Build/PKQ1", "MI 8", "middle"],
    ["Linux; Android 10; K", undefined, "middle"],
  ]) {
    const userAgent = `Mozilla/5.0 (${platform}) AppleWebKit/605.1.15 (KHTML, like Gecko)`;
    const page = await openPage(t, { userAgent, screen: { width: 393, height: 852 } });
    await page.evaluate(() => {
      const denied = () => {
        throw new Error("denied");
      };
      HTMLCanvasElement.prototype.getContext = denied;
      Object.defineProperty(navigator, "storage", { get: denied });
      for (const name of ["deviceMemory", "userAgentData", "hardwareConcurrency"]) {
        Object.defineProperty(navigator, name, { value: undefined });
      }
    });
    const hidden = await detect(page);
    assert.deepEqual([hidden.facts.model, hidden.tier], [model, tier]);
  }
});

test("a scene obeys its tier and its governor", async (t) => {
  const page = await openPage(t, { deviceScaleFactor: 3 });
  const seen = await page.evaluate(async () => {
    const { browserHost, createScene } = await import("lissom");
    const { loadAssets } = await import("lissom/assets");
    const tier = await (await import("lissom/tier")).detectTier({ force: "middle" });
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "width: 20px; height: 20px";
    let [time, next, updates] = [0, undefined, 0];
    const requestFrame = (callback) => {
      next = callback;
    };
    const scene = await createScene(canvas, {
      host: { ...browserHost(), now: () => time, requestFrame },
    });
    scene.idleFrames = false;
    tier.govern(scene);
    const run = tier.startRun();
    const play = (ticks, stepMs) => {
      updates = 0;
      for (let tick = 0; tick < ticks; tick++) {
        time += stepMs;
        next();
      }
      return Math.round(updates / 10) * 10;
    };
    scene.start(() => updates++);
    const onFastDisplay = play(120, 1000 / 120);
    play(170, 1000 / 30);
    run.check();
    const refusal = await loadAssets(scene, "out/{profile}/lissom-manifest.json").catch(String);
    return [
      canvas.width,
      onFastDisplay,
      play(60, 1000 / 60),
      tier.settings.effects,
      refusal.split(" ")[1],
    ];
  });
  assert.deepEqual(seen, [40, 60, 30, 1, "out/middle/lissom-manifest.json"]);
});

test("marks outlast a page", async (t) => {
  const page = await openPage(t);
  const visit = async () => {
    const { createRedDots } = await import("lissom/reddot");
    const dots = await createRedDots({ table: [{ id: 1, refreshType: 3 }], now: () => 1.8e12 });
    dots.bind(1, () => true);
    dots.update();
    dots.seen(1);
    return dots.state(1).lit;
  };
  assert.equal(await page.evaluate(visit), true);
  await page.reload();
  assert.equal(await page.evaluate(visit), false);
});

test("both run in a mini-game, and bring in no renderer", async (t) => {
  fs.cpSync(mounts.page, path.join(project, "page"), { recursive: true });
  const worker = `import "./page/minigame-host.ts"; import { play } from "./page/minigame-systems.ts";
    play().then(postMessage, (error) => postMessage(error.message));`;
  const files = await bundle(project, worker, { format: "iife" });
  const [, script] = Object.entries(files).find(([name]) => name.endsWith(".js"));
  assert(!script.includes("A scene needs a canvas"));
  fs.writeFileSync(path.join(project, "game.js"), script);
  mounts.package = path.join(project, "node_modules/lissom/dist/wasm");
  const page = await openPage(t);
  const played = await page.evaluate(
    () =>
      new Promise((resolve) =>
        Object.assign(new Worker("/game.js"), { onmessage: ({ data }) => resolve(data) }),
      ),
  );
  assert.deepEqual(played, ["high", 11300, "software", true, false]);
});

test(
  "a stream opens its tier's profile, and preloads no more than it allows",
  needsLissom,
  async (t) => {
    const picture = (width) =>
      PNG.sync.write(
        Object.assign(new PNG({ width, height: 4 }), { data: Buffer.alloc(width * 16, 255) }),
      );
    const files = { "a.png": picture(4), "b.png": picture(5), "c.png": picture(6) };
    mounts.builds = path.dirname(split(t, files, "a.png", "web", "20kB"));
    const page = await openPage(t);
    const seen = await page.evaluate(async () => {
      const { loadAssets, newScene } = await import("/page/kit.js");
      const { openStream } = await import("lissom/stream");
      const settings = { low: { assetProfile: "out", preloadCount: 1 } };
      const tier = await (await import("lissom/tier")).gradeFacts({}, { force: "low", settings });
      const options = { cdn: "/builds/{profile}/", background: false, updateWaitMs: 600000 };
      const refusal = await openStream(options).catch((error) => error.message);
      const [scene, stream] = [
        await newScene(),
        await openStream({ ...options, tier: tier.settings }),
      ];
      tier.govern(scene);
      const assets = await loadAssets(scene, stream);
      const paths = Object.keys(assets.manifest.images);
      await assets.preload(paths);
      await stream.idle();
      scene.render();
      const { textures } = assets.manifest;
      const atHand = textures.every(({ plain }) => stream.about(plain.file).isAtHand);
      return [refusal, textures.length > 1, scene.stats.textures, atHand];
    });
    assert.deepEqual(seen, [
      "An address has {profile} in it. Give the option tier.",
      true,
      1,
      true,
    ]);
  },
);

// Device tiers through TypeScript. The runtime's own tests cover scores and the governor.

import assert from "node:assert/strict";
import test from "node:test";
import { detectTier, gradeFacts, Pacer } from "./package.mjs";

const ROOMY = { model: "SM-A057F", gpu: "Adreno (TM) 610", memoryMb: 8192, cores: 8 };

test("options change the grade, the settings and the budget", async () => {
  const tier = await gradeFacts(ROOMY, {
    settings: { low: { frameRate: 40 }, high: { assetProfile: "hd", poolSize: 9 } },
    budgets: { low: { drawCalls: 33 } },
  });
  assert.deepEqual(
    [tier.gpu, tier.memory.tier],
    [{ tier: "low", score: 28, family: "Adreno" }, "high"],
  );
  assert.deepEqual(tier.settings, {
    frameRate: 40,
    effects: 1,
    cleanupIntervalSeconds: 30,
    maxPixelRatio: 1.5,
    preloadCount: 128,
    residentScreens: 6,
    poolSize: 9,
    textureBudgetBytes: 512 << 20,
    assetProfile: "hd",
  });
  assert.deepEqual(tier.budget, { frameMs: 33.4, drawCalls: 33, memoryBytes: 900 << 20 });

  const tierWith = async (options) => (await gradeFacts(ROOMY, options)).tier;
  assert.equal(await tierWith({ weights: { cpu: 0, gpu: 0 } }), "high");
  assert.equal(await tierWith({ thresholds: { middle: 60 } }), "low");
  assert.equal(await tierWith({ models: { "sm-a0*": "high" } }), "high");
  assert.equal(await tierWith({ force: "low" }), "low");
  await assert.rejects(tierWith({ weights: { ram: 1 } }), /ram is not one of cpu, gpu, memory/);
  await assert.rejects(tierWith({ models: { x: "mid" } }), /mid is not low, middle or high/);
  await assert.rejects(tierWith({ thresholds: { middle: 99 } }), /threshold/);
});

test("a host that hides, throws or never answers still gives a tier", async () => {
  const fails = () => assert.fail("denied");
  const silent = await detectTier({ api: { getDeviceInfo: fails, getDeviceBenchmarkInfo() {} } });
  assert.deepEqual([silent.tier, silent.score], ["middle", undefined]);
  const old = await detectTier({
    api: { getSystemInfoSync: () => ({ model: "iPhone 7<iPhone9,1>" }) },
  });
  assert.equal(old.tier, "low");
});

test("the governor tells subscribers, and a run is held to its budget", async () => {
  const tier = await gradeFacts({}, { force: "high" });
  const heard = [];
  tier.subscribe(({ frameRate, effects }) => heard.push([frameRate, effects]));
  for (let frame = 0; frame < 250; frame++) tier.frame(33.3, 25);
  assert.deepEqual(heard, [
    [60, 2],
    [60, 1],
    [30, 1],
  ]);

  const run = tier.startRun({ drawCalls: 10, memoryBytes: Infinity });
  assert.throws(() => run.check(), /no frames/);
  run.record({ frameMs: 16.7, drawCalls: 10, memoryBytes: 2 ** 40 });
  run.check();
  run.record({ drawCalls: 11 });
  assert.deepEqual(run.breaches(), [
    { measure: "drawCalls", reached: 11, allowed: 10, worstFrame: 1 },
  ]);
  assert.throws(() => run.check(), /drawCalls reached 11, of 10 allowed/);
});

test("the pacer keeps its rate on any display, and when the clock goes back", () => {
  for (const [displayHz, frameRate, least, most] of [
    [60.05, 60, 601, 601],
    [59.94, 30, 300, 300],
    [90, 60, 595, 605],
    [100, 60, 595, 670],
    [120, 30, 300, 300],
    [144, 60, 595, 720],
    [144, Infinity, 1440, 1440],
  ]) {
    const pacer = new Pacer();
    const ticks = Array.from(
      { length: Math.ceil(displayHz * 10) },
      (_, at) => 5000 + (at * 1000) / displayHz + (at % 3) * 0.3,
    );
    const drawn = ticks.filter((time) => pacer.isDue(time, frameRate)).length;
    assert(drawn >= least && drawn <= most, `${drawn} frames at ${frameRate} on ${displayHz} Hz`);
    assert(pacer.isDue(0, frameRate));
  }
});

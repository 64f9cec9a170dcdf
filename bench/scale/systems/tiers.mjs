// `lissom/tier` with many models, and over many frames.

import assert from "node:assert/strict";
import { gradeFacts } from "../../../npm/dist/tier/index.js";
import { inRounds, print } from "./jobs.mjs";

await inRounds(9, [120, 21_600, 216_000], async (time, frames) => {
  const names = Array.from({ length: frames / 20 }, (_, at) => `SM-A${at}`);
  const models = Object.fromEntries(names.map((name) => [name, "low"]));
  const facts = { model: "SM-A5", gpu: "Adreno (TM) 740" };
  const tier = await time("ts_tier_grade", names.length, "model", () =>
    gradeFacts(facts, { models }),
  );
  const breaches = await time("ts_tier_frames", frames, "frame", () => {
    const run = tier.startRun();
    for (let frame = 0; frame < frames; frame++) {
      const frameMs = (frame * 7919) % 50;
      tier.frame(frameMs);
      run.record({ frameMs });
    }
    return run.breaches();
  });
  assert.deepEqual([tier.tier, breaches.length], ["low", 1]);
});
print();

// Opens an engine's run in a page of its own, and times runs by their main thread's processor time.

import fs from "node:fs";
import { PNG } from "pngjs";

const ROUNDS = 7;

/**
 * Calls `start(...values)` of the page's `/bench/page.js`, which gives what `offerPlay` does. Saves
 * its picture as `file`, and warms it up.
 */
export async function openRun(browser, origin, { name, values, file, warmUpFrames }) {
  console.error(`Warming up ${name}`);
  const page = await browser.newPage();
  await page.goto(origin);
  const start = (values) => import("/bench/page.js").then((module) => module.start(...values));
  const { width, height, base64 } = await page.evaluate(start, values);
  const picture = Object.assign(new PNG({ width, height }), {
    data: Buffer.from(base64, "base64"),
  });
  fs.writeFileSync(file, PNG.sync.write(picture));
  return { name, page, picture, drawCalls: await play(page, warmUpFrames) };
}

export function play(page, frames) {
  return page.evaluate((frames) => window.play(frames), frames);
}

/** A clock of a page's main thread. */
async function threadClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find((metric) => metric.name === "ThreadTime").value;
  };
}

/**
 * The median milliseconds of a frame in each page: of its main thread, unless a clock is given.
 * Taking turns spreads the machine's moods evenly.
 */
export async function timeInTurns(pages, frames, sharedClockMs) {
  const runs = [];
  for (const page of pages) {
    runs.push({ page, clockMs: sharedClockMs ?? (await threadClock(page)), rounds: [] });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { page, clockMs, rounds } of runs) {
      const before = await clockMs();
      await play(page, frames);
      rounds.push(((await clockMs()) - before) / frames);
    }
  }
  return runs.map(({ rounds }) => rounds.sort((a, b) => a - b)[ROUNDS >> 1]);
}

// The report's account of a split.

import assert from "node:assert/strict";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { needsLissom } from "../atlas/harness.mjs";
import { launchBrowser } from "../report/harness.mjs";
import { gameFiles, split } from "./harness.mjs";

test("the page predicts stalls at each bandwidth, and draws them", needsLissom, async (t) => {
  const out = split(t, gameFiles(1), "0ms title.json\n1000ms film.dat", "web", "20kB");
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(`${out}-report/index.html`).href);
  const section = page.locator("#delivery");
  const seen = async () => [
    await section.locator(".toolbar > b").textContent(),
    await section.locator("rect.stall").count(),
  ];
  assert.deepEqual(await seen(), ["No stalls", 0]);
  // 700 kB take 5.6 s and a round trip, of which play covers one second.
  await section.getByLabel("1 Mbit/s", { exact: true }).check();
  assert.deepEqual(await seen(), ["1 stall, 4.8 s in all", 1]);
  assert.match(await section.locator("li").textContent(), /film.dat.*at 1.0 s/);
});

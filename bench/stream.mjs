// Times a launch in Chromium with a whole release stored, and weighs the loader's download.
// Usage: node stream.mjs CDN_FOLDER PATH. It prints its figures as JSON.

import { brotliCompressSync } from "node:zlib";
import { bundle, newProject, serve } from "../tests/render/harness.mjs";
import { launchBrowser } from "../tests/report/harness.mjs";

const RUNS = 7;
const [cdn, wanted] = process.argv.slice(2);
const project = newProject();
const origin = await serve(project, { cdn });
const browser = await launchBrowser();
const page = await browser.newPage();

await page.goto(origin);
await page.evaluate(async () => {
  const { openStream } = await import("lissom/stream");
  await (await openStream({ cdn: "cdn" })).idle();
});

const times = [];
for (let run = 0; run < RUNS; run++) {
  await page.goto(origin);
  const launch = async (wanted) => {
    const { openStream } = await import("lissom/stream");
    // The module's download is the network's cost, and is not counted. Compiling it is.
    const module = await (await fetch("/node_modules/lissom/dist/wasm/stream.wasm")).arrayBuffer();
    const wasm = async (imports) =>
      (await WebAssembly.instantiate(module, imports)).instance.exports;
    const start = performance.now();
    await (await openStream({ cdn: [], wasm })).bytes(wanted);
    return performance.now() - start;
  };
  times.push(await page.evaluate(launch, wanted));
}
await browser.close();

const files = await bundle(project, 'import { openStream } from "lissom/stream"; openStream();');
const sizes = Object.values(files).map((file) => brotliCompressSync(file).length);
console.log(
  JSON.stringify({
    browser_startup_ms: times.sort((a, b) => a - b)[RUNS >> 1],
    loader_download_kb: sizes.reduce((sum, size) => sum + size) / 1000,
  }),
);

// The mixer in Chromium: through its worklet, bundled, and in a mock of a mini-game host.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { build } from "vite";
import { examples } from "../manual/pages.mjs";
import { bundle, ROOT } from "../render/harness.mjs";
import { mounts, openPage, origin, project } from "../render/session.mjs";
import { cents, frequency, peak, steepest } from "./measure.js";

mounts.audio = path.join(ROOT, "tests/audio");

function assertIsTone(numbers, sampleRate) {
  const samples = Float32Array.from(numbers);
  assert(cents(frequency(samples, sampleRate), 440) < 5);
  assert(Math.abs(peak(samples) - 0.5) < 0.05);
  assert(steepest(samples) < 0.045, `a step of ${steepest(samples)}`);
}

test("a worklet plays a stream for longer than it can hold, at four times the speed", async (t) => {
  const page = await openPage(t);
  const { heard, playing } = await page.evaluate(async () => {
    const { createAudio } = await import("lissom/audio");
    // Offline, the worklet waits for the page, however busy the machine is.
    const context = new OfflineAudioContext(2, 3 * 48_000, 48_000);
    const resume = context.resume.bind(context);
    context.resume = async () => {};
    const audio = await createAudio({ context });
    const sound = await audio.load("/audio/sounds/tone.opus", { stream: true, loop: [0.1, 0.4] });
    const music = audio.play(sound, { bus: "music", loop: true });
    audio.bus("music").setSpeed(4);
    const silence = audio.fromSamples(new Float32Array(300_000));
    const clock = audio.play(silence);
    const pause = () => new Promise((resolve) => setTimeout(resolve, 30));
    for (let tick = 2; tick < 15; tick++) {
      context.suspend(tick / 5).then(async () => {
        while (clock.position < tick / 5 - 0.05) await pause();
        for (let polls = 0; polls < 3; polls++) await pause();
        resume();
      });
    }
    await new Promise((resolve) => setTimeout(resolve, 400));
    const rendered = await context.startRendering();
    return { heard: [...rendered.getChannelData(0).subarray(48_000)], playing: music.playing };
  });
  assertIsTone(heard, 48_000);
  assert(playing);
});

test("the manual's example plays to its end after a tap, as Vite builds it", async (t) => {
  const [example] = examples("docs/mixer.md", "ts");
  const script = `${example}\nwindow.done = audio.play(hit, { loop: true }).stop(0.2).ended;`;
  fs.writeFileSync(path.join(project, "index.html"), `<script type="module">${script}</script>`);
  fs.mkdirSync(path.join(project, "public"));
  for (const name of ["theme.mp3", "hit.mp3"]) {
    fs.copyFileSync(path.join(mounts.audio, "sounds/tone.mp3"), path.join(project, "public", name));
  }
  await build({ root: project, base: "./", logLevel: "error" });
  mounts.built = path.join(project, "dist");
  const page = await openPage(t, { url: `${origin}/built/index.html` });
  await page.waitForFunction(() => "done" in window);
  await page.mouse.click(5, 5);
  assert.equal(await page.evaluate(() => window.done), undefined);
});

const GAME = `
import "./page/minigame-host.ts";
import { listen } from "./page/minigame-audio.ts";
listen().then(postMessage, (error) => postMessage({ error: error.stack }));
`;

test("a mini-game plays a file from its package, and wakes after an interruption", async (t) => {
  fs.cpSync(mounts.page, path.join(project, "page"), { recursive: true });
  mounts.package = path.join(project, "package");
  fs.cpSync(path.join(mounts.audio, "sounds"), mounts.package, { recursive: true });
  const wasm = path.join(project, "node_modules/lissom/dist/wasm/audio.wasm");
  fs.copyFileSync(wasm, path.join(mounts.package, "audio.wasm"));
  const files = await bundle(project, GAME, { format: "iife" });
  const [, script] = Object.entries(files).find(([name]) => name.includes("entry"));
  fs.writeFileSync(path.join(mounts.package, "game.js"), script);

  const page = await openPage(t);
  const { error, heard, states, missing } = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const worker = new Worker("/package/game.js");
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => resolve({ error: message });
      }),
  );
  assert.deepEqual([error, states], [undefined, [true, false, true, false]]);
  assertIsTone(heard.slice(8192), 44_100);
  assert.match(missing, /nothing.mp3 could not be loaded. readFile:fail/);
});

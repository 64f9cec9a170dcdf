// The mixer's WebAssembly module through its TypeScript face, rendering to buffers.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { createOfflineAudio } from "../../npm/dist/audio/index.js";
import { wasmFile } from "../render/modules.mjs";
import { cents, frequency, peak, steepest } from "./measure.js";

/** Each is half a second of 440 Hz, at 0.5 on the left and 0.25 on the right. */
const FILES = ["tone.mp3", "tone.ogg", "tone.opus"];
const file = (name) => fs.readFileSync(new URL(`sounds/${name}`, import.meta.url));
const newMixer = (options) => createOfflineAudio({ wasm: wasmFile("audio"), ...options });

test("every format loops in tune and with no gap, decoded or streamed", async () => {
  for (const name of FILES) {
    for (const stream of [false, true]) {
      const audio = await newMixer();
      const sound = await audio.load(file(name), { stream, loop: [0.1, 0.4] });
      assert.deepEqual([sound.duration, sound.channels, sound.streamed], [0.5, 2, stream]);
      audio.play(sound, { loop: true });
      const [left, right] = audio.render(2).map((side) => side.subarray(4800));
      assert(cents(frequency(left, 48_000), 440) < 0.1, name);
      assert(Math.abs(peak(left) - 0.5) < 0.05 && Math.abs(peak(right) - 0.25) < 0.03, name);
      assert(steepest(left) < 0.04, `${name}: ${steepest(left)}`);
      audio.destroy();
    }
  }
});

test("one glue suits the modules with and without SIMD", () => {
  const glue = (name) =>
    fs.readFileSync(new URL(`../../npm/dist/wasm/${name}.js`, import.meta.url));
  assert(glue("audio").equals(glue("audio-simd")));
});

test("a bus hurries its own sounds and no others", async () => {
  const audio = await newMixer();
  const sound = await audio.load(file("tone.ogg"));
  audio.bus("effects").setSpeed(2);
  const effect = audio.play(sound, { bus: "effects", pan: -1 });
  const music = audio.play(sound, { bus: "music", pan: 1 });
  const [left] = audio.render(0.3);
  assert(cents(frequency(left.subarray(0, 11_000), 48_000), 440) < 5);
  assert.equal(peak(left.subarray(12_600)), 0);
  assert.equal(await effect.ended, undefined);
  assert.deepEqual([effect.playing, music.playing, audio.voices], [false, true, 1]);
  assert(Math.abs(music.position - 0.3) < 0.01);

  music.stop();
  audio.render(0.1);
  audio.play(sound, { speed: 0.5, pitch: "follow" });
  assert(cents(frequency(audio.render(0.8)[0].subarray(4800), 48_000), 220) < 1);
});

test("a voice that ranks too low has ended at once", async () => {
  const audio = await newMixer({ maxVoices: 1 });
  const sound = audio.fromSamples(new Float32Array(4800).fill(0.1));
  const kept = audio.play(sound, { priority: 1 });
  const refused = audio.play(sound).setVolume(0);
  await refused.ended;
  assert.deepEqual([kept.playing, refused.playing], [true, false]);
  assert.equal(audio.render(0.05)[0][100], Math.fround(0.1));
});

test("damaged files and bad numbers are errors, and the mix plays on", async () => {
  const audio = await newMixer();
  const sound = await audio.load(file("tone.mp3"));
  const voice = audio.play(sound, { loop: true });
  for (const bytes of FILES.map(file)) {
    await assert.rejects(audio.load(bytes.subarray(0, -300)), /damaged: it is cut short/);
  }
  await assert.rejects(audio.load(new Uint8Array(64)), /other than MP3/);
  await assert.rejects(audio.load(file("tone.mp3"), { loop: [0, 9] }), /within the sound/);
  assert.throws(() => voice.setSpeed(5), /from 0.25 to 4/);
  assert.throws(() => voice.setVolume(Number.NaN), /from 0 to 16/);
  assert.throws(() => audio.play(sound, { pitch: "kept" }), /"keep" or "follow"/);
  assert.throws(() => audio.play("tone.mp3"), /Is an await missing/);
  assert.throws(() => audio.render(3601), /0 to 3,600 seconds/);
  const other = await newMixer();
  assert.throws(() => other.play(sound), /its own sounds/);
  sound.destroy();
  assert.throws(() => audio.play(sound), /has been removed/);
  assert(peak(audio.render(1)[0].subarray(-4800)) > 0.4);
  audio.destroy();
  await voice.stop().ended;
});

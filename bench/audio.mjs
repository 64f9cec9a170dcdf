// The share of a core that 32 voices take in WebAssembly: `node audio.mjs MODULE TUNE EFFECT…`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { createOfflineAudio } from "../npm/dist/audio/index.js";
import { wasmFile } from "../tests/render/modules.mjs";

const VOICES = 32;
const [module, ...paths] = process.argv.slice(2);
const [tune, ...effects] = paths.map((path) => fs.readFileSync(path));
const newMixer = (options) => createOfflineAudio({ wasm: wasmFile(module), ...options });

/** The median of five runs of four seconds at 48 kHz, after one to warm up. */
async function load(speed, pitch, soundOf) {
  const audio = await newMixer();
  audio.master.setSpeed(speed).setPitch(pitch);
  for (let voice = 0; voice < VOICES; voice++) {
    const sound = await soundOf(audio, voice);
    const [start, pan] = [(sound.duration * voice) / VOICES, (voice % 5) / 2 - 1];
    audio.play(sound, { loop: true, volume: 0.2, start, pan });
  }
  const shares = Array.from({ length: 6 }, () => {
    const before = process.cpuUsage();
    for (let part = 0; part < 100; part++) audio.render(0.04);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 4e6;
  });
  assert.equal(audio.voices, VOICES);
  audio.destroy();
  return shares.slice(1).sort((a, b) => a - b)[2];
}

/** A streamed tune, which is decoded as it plays, and effects as they come. */
const game = (audio, voice) =>
  voice === 0
    ? audio.load(tune, { stream: true })
    : audio.load(effects[voice % effects.length], { stream: false });

const studio = await newMixer({ sampleRate: 44_100 });
studio.play(await studio.load(tune), { loop: true });
const [left, right] = studio.render(8);
const stereo = Float32Array.from(
  { length: left.length * 2 },
  (_, at) => (at % 2 ? right : left)[at >> 1],
);
/** The dearest kind of voice: in stereo, never silent, and not at the output's rate. */
const dense = (audio) => audio.fromSamples(stereo, { channels: 2, sampleRate: 44_100 });

const worst = [];
for (const [speed, pitch] of [
  [0.25, "keep"],
  [4, "keep"],
  [4, "follow"],
]) {
  worst.push(await load(speed, pitch, dense));
}
console.log(
  JSON.stringify({
    mix_32_voices_load: await load(1.5, "keep", game),
    mix_32_voices_keeping_pitch: VOICES,
    mix_32_voices_load_1x: await load(1, "keep", game),
    mix_32_voices_load_worst_kept: Math.max(worst[0], worst[1]),
    mix_32_voices_load_worst: Math.max(...worst),
  }),
);

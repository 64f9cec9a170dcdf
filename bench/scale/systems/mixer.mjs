// `lissom/audio` on three MP3 files.

import assert from "node:assert/strict";
import { createOfflineAudio } from "../../../npm/dist/audio/index.js";
import { memory } from "../../../npm/dist/wasm/audio.js";
import { inputs, inRounds, print } from "./jobs.mjs";

const [STARTS, SPEED] = [100, 3.7];
const audio = await createOfflineAudio({ maxVoices: 1 });
const sounds = [];
for (const file of inputs()) sounds.push({ file, sound: await audio.load(file) });

const figures = {};
await inRounds(1, sounds, async (time, { sound }) => {
  const [voice, heard] = [
    audio.play(sound, { speed: SPEED }),
    Math.floor(sound.duration / SPEED) - 1,
  ];
  audio.render(1);
  const bytesBefore = memory().byteLength;
  await time("ts_mixer_stretch", (heard - 1) * SPEED, "second", () => {
    for (let second = 1; second < heard; second++) audio.render(1);
  });
  assert(Math.abs(voice.position - heard * SPEED) < 0.05, `it drifted to ${voice.position}`);
  figures.mixer_bytes_gained_in_an_hour = memory().byteLength - bytesBefore;
});
await inRounds(5, sounds, async (time, { file, sound }) => {
  (await time("ts_mixer_open", sound.duration, "second", () => audio.load(file))).destroy();
  await time("ts_mixer_seek", STARTS, "start", () => {
    for (let start = 0; start < STARTS; start++) {
      audio.play(sound, { start: (sound.duration * start) / STARTS });
      audio.render(0.02);
    }
  });
});
print(figures);

// Plucked strings, a drum and bells, as WAV files.

import { dice, TURN } from "./brush.ts";

const RATE = 24_000;
/** A pentatonic scale, in semitones. */
const SCALE = [0, 3, 5, 7, 10];
const BEAT_SECONDS = 0.375;
/** Steps of the scale, a beat each. A dash rests. */
const TUNE = "5-7-8-76 5-3-4--- 5-7-9-87 8-6-5---".replaceAll(" ", "");
const BASS = [0, -2, -1, 0];

const hertz = (step: number) =>
  220 * 2 ** (Math.floor(step / 5) + (SCALE.at(step % 5) as number) / 12);

/** Adds a note whose overtones die away. It wraps round the end, so that a loop has no seam. */
function ring(
  samples: Float32Array,
  start: number,
  pitch: number,
  seconds: number,
  volume: number,
  overtones = [1, 2, 3, 4],
): void {
  for (let at = 0; at < seconds * RATE; at++) {
    const time = at / RATE;
    const wave = (sum: number, overtone: number) =>
      sum +
      (Math.sin(TURN * pitch * overtone * time) * Math.exp((-4 * overtone * time) / seconds)) /
        overtone;
    const envelope = Math.min(time / 0.004, 1) * (1 - time / seconds);
    (samples[(Math.round(start * RATE) + at) % samples.length] as number) +=
      volume * envelope * overtones.reduce(wave, 0);
  }
}

function sound(seconds: number, play: (samples: Float32Array) => void): Uint8Array {
  const samples = new Float32Array(seconds * RATE);
  play(samples);
  const bytes = 2 * samples.length;
  const word = (text: string) =>
    new DataView(new TextEncoder().encode(text).buffer).getUint32(0, true);
  // PCM in one channel, two bytes to a frame.
  const format = [word("fmt "), 16, 0x1_0001, RATE, 2 * RATE, 0x10_0002];
  const header = Uint32Array.of(
    word("RIFF"),
    36 + bytes,
    word("WAVE"),
    ...format,
    word("data"),
    bytes,
  );
  const data = Int16Array.from(samples, (sample) => 32767 * Math.tanh(sample));
  const file = new Uint8Array(header.byteLength + bytes);
  file.set(new Uint8Array(header.buffer));
  file.set(new Uint8Array(data.buffer), header.byteLength);
  return file;
}

export const SOUNDS: Record<string, () => Uint8Array> = {
  "sound/theme.wav": () =>
    sound(TUNE.length * BEAT_SECONDS, (samples) => {
      for (const [beat, note] of [...TUNE].entries()) {
        if (note !== "-") ring(samples, beat * BEAT_SECONDS, hertz(Number(note)), 2, 0.2);
        if (beat % 4 === 0)
          ring(samples, beat * BEAT_SECONDS, hertz(BASS[beat >> 3] as number) / 2, 3, 0.18);
      }
    }),
  "sound/tap.wav": () => sound(0.125, (samples) => ring(samples, 0, hertz(9), 0.12, 0.3, [1, 2.4])),
  "sound/hit.wav": () =>
    sound(0.5, (samples) => {
      const roll = dice(1);
      ring(samples, 0, 82, 0.45, 0.8, [1, 1.6, 2.3]);
      for (let at = 0; at < 2400; at++)
        (samples[at] as number) += roll(-0.4, 0.4) * (1 - at / 2400) ** 2;
    }),
  "sound/chime.wav": () =>
    sound(1.5, (samples) => {
      for (const [at, step] of [5, 7, 8, 10, 12].entries())
        ring(samples, 0.08 * at, hertz(step), 1.1, 0.2, [1, 2.76]);
    }),
};

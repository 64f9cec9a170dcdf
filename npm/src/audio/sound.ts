import type { Loaded } from "../wasm/audio.js";
import type { Mixer } from "./mixer.js";
import type { Bus, Pitch } from "./strip.js";

/** How to load a sound. */
export interface LoadOptions {
  /** Whether to decode it as it plays. By default, a file of over ten seconds is. */
  stream?: boolean;
  /** The start and end of the part that repeats, in seconds, in place of what its tags say. */
  loop?: [start: number, end: number];
}

/** How to play a sound. Times are in seconds. */
export interface PlayOptions {
  /** A bus, or its name. By default, the master. */
  bus?: Bus | string;
  /** From 0 to 16, where 1 is the sound's own. */
  volume?: number;
  /** From −1 for the left to 1 for the right. */
  pan?: number;
  /** From 0.25 to 4. The speeds of its buses multiply it. */
  speed?: number;
  /** What the voice's own speed does. By default, what its bus's does. */
  pitch?: Pitch;
  /** Whether to repeat the sound's loop until it is stopped. */
  loop?: boolean;
  /** Where in the sound to begin. */
  start?: number;
  /** How long it takes to reach its volume. */
  fadeIn?: number;
  /** When voices run out, a higher one takes the place of a lower. By default, 0. */
  priority?: number;
  /** If this many voices are playing the same sound, one of them gives way. */
  maxCopies?: number;
}

/** A sound that a mixer holds, to be played any number of times. */
export class Sound {
  readonly sampleRate: number;
  /** One or two. */
  readonly channels: number;
  /** In seconds, at normal speed. */
  readonly duration: number;
  /** The start and end of the part that repeats, in seconds. */
  readonly loop: readonly [start: number, end: number];
  /** Whether it is decoded as it plays. */
  readonly streamed: boolean;
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(
    readonly mixer: Mixer,
    file: Loaded,
    { loop }: LoadOptions,
  ) {
    const loaded = loop ? file.looped(...loop) : file;
    const [rate = 1, channels = 0, frames = 0, start = 0, end = 0, streamed] = loaded.facts();
    this.sampleRate = rate;
    this.channels = channels;
    this.duration = frames / rate;
    this.loop = [start / rate, end / rate];
    this.streamed = streamed === 1;
    this.handle = mixer.change((desk) => desk.add(loaded));
  }

  /** Frees it, once the voices that are playing it have ended. */
  destroy(): void {
    if (!this.mixer.destroyed) this.mixer.change((desk) => desk.remove(this.handle));
  }
}

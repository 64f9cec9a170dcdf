import type { Desk } from "../wasm/audio.js";
import type { Mixer } from "./mixer.js";

/** What a speed does to the pitch: nothing, or what a tape's does. */
export type Pitch = "keep" | "follow";

/** @internal Whether a pitch follows the speed, as the module takes it. */
export function follows(pitch: Pitch): boolean {
  if (pitch !== "keep" && pitch !== "follow") throw new Error('A pitch is "keep" or "follow".');
  return pitch === "follow";
}

/** What buses and voices share. Times are in seconds, and even a change that takes none never clicks. */
abstract class Strip {
  /** @internal */
  constructor(
    readonly mixer: Mixer,
    /** @internal */ readonly handle: number,
  ) {}

  /** Fades to a volume from 0 to 16, where 1 changes nothing. */
  setVolume(volume: number, fade = 0): this {
    return this.change((desk) => desk.setVolume(this.handle, volume, fade));
  }

  /** Moves to a place from −1 for the left to 1 for the right. */
  setPan(pan: number, glide = 0): this {
    return this.change((desk) => desk.setPan(this.handle, pan, glide));
  }

  /** Glides to a speed from 0.25 to 4. */
  setSpeed(speed: number, glide = 0): this {
    return this.change((desk) => desk.setSpeed(this.handle, speed, glide));
  }

  /** Says what its own speed does to the pitch. */
  setPitch(pitch: Pitch): this {
    return this.change((desk) => desk.setPitch(this.handle, follows(pitch)));
  }

  /** Fades out, and then holds its place. */
  pause(fade = 0): this {
    return this.change((desk) => desk.pause(this.handle, fade));
  }

  /** Goes on after a pause, fading in. */
  resume(fade = 0): this {
    return this.change((desk) => desk.resume(this.handle, fade));
  }

  /** Fades out and ends a voice, or every voice that is playing through a bus. */
  stop(fade = 0): this {
    return this.change((desk) => desk.stop(this.handle, fade));
  }

  private change(work: (desk: Desk) => void): this {
    if (!this.mixer.destroyed) this.mixer.change(work);
    return this;
  }
}

/** A group of voices and of other buses. */
export class Bus extends Strip {}

/** One playing of a sound. Once that has ended, calls on it do nothing. */
export class Voice extends Strip {
  /** @internal */
  finish!: (failure?: Error) => void;

  /** Resolves when it is over, and with the reason if a stream turned out to be damaged. */
  readonly ended = new Promise<Error | undefined>((resolve) => {
    this.finish = resolve;
  });

  /** Whether it is playing, paused or fading out. */
  get playing(): boolean {
    return !this.mixer.destroyed && this.mixer.desk.isPlaying(this.handle);
  }

  /** Where it is in its sound, in seconds, until it has ended. */
  get position(): number | undefined {
    return this.playing ? this.mixer.desk.position(this.handle) : undefined;
  }
}

import { naming } from "../host/host.js";
import type { Address } from "../host/wasm.js";
import { type Desk, Loaded } from "../wasm/audio.js";
import { type Output, renderInto, type SoundContext } from "./output.js";
import { type LoadOptions, type PlayOptions, Sound } from "./sound.js";
import { Bus, follows, Voice } from "./strip.js";

type Read = (url: string) => Promise<Uint8Array>;

/** A handle that no voice ever has, since its serial number is 0. */
const NO_VOICE = 1;
/** An effect that could not be heard for this long is dropped, or all would sound at the first tap. */
const STALE_MS = 500;

/** Holds sounds and buses, and starts voices. */
export abstract class Mixer {
  /** The bus that all others feed. */
  readonly master: Bus = new Bus(this, 0);
  private readonly buses = new Map([["master", this.master]]);
  private readonly sounding = new Map<number, Voice>();
  private isDestroyed = false;

  /** @internal */
  constructor(
    /** @internal */ readonly desk: Desk,
    private readonly read: Read,
    /** The output's frames a second. */
    readonly sampleRate: number,
  ) {}

  /** Loads MP3, Ogg Opus, Ogg Vorbis or WAV from an address, a mini-game's path, or bytes. */
  async load(file: Address | Uint8Array | ArrayBuffer, options: LoadOptions = {}): Promise<Sound> {
    const open = (bytes: Uint8Array) =>
      new Sound(this, Loaded.file(bytes, options.stream), options);
    if (ArrayBuffer.isView(file)) return open(file);
    if (typeof file === "object" && "byteLength" in file) return open(new Uint8Array(file));
    return naming(String(file), async () => open(await this.read(String(file))));
  }

  /** Makes a sound of interleaved samples, whose full scale is ±1. */
  fromSamples(
    samples: Float32Array,
    options: { channels?: number; sampleRate?: number } & Pick<LoadOptions, "loop"> = {},
  ): Sound {
    const { channels = 1, sampleRate = this.sampleRate } = options;
    return new Sound(this, Loaded.samples(samples, channels, sampleRate), options);
  }

  /** The bus with a name. The first call makes it, to feed `parent`. */
  bus(name: string, parent: Bus | string = this.master): Bus {
    const known = this.buses.get(name);
    if (known) return known;
    const above = this.handleOf(parent);
    const handle = this.change((desk) => desk.addBus(above));
    const bus = new Bus(this, handle);
    this.buses.set(name, bus);
    return bus;
  }

  /** Starts a voice. If all that could give way to it rank higher, it has ended already. */
  play(sound: Sound, options: PlayOptions = {}): Voice {
    const { volume = 1, pan = 0, speed = 1, pitch, loop = false, start = 0, fadeIn = 0 } = options;
    if (!(sound instanceof Sound)) {
      throw new TypeError("A mixer plays a sound that `load` has given. Is an await missing?");
    }
    const { bus = this.master, priority = 0, maxCopies = 256 } = options;
    const where = [this.handleOf(sound), this.handleOf(bus)] as const;
    const how = [volume, pan, speed, pitch && follows(pitch), loop, start, fadeIn] as const;
    const handle = this.change((desk) => desk.play(...where, ...how, priority, maxCopies));
    const voice = new Voice(this, handle || NO_VOICE);
    if (handle) this.sounding.set(handle, voice);
    else voice.finish();
    this.settle();
    return voice;
  }

  /** How many voices are playing, paused or fading out. */
  get voices(): number {
    return this.isDestroyed ? 0 : this.desk.voices();
  }

  /** Whether `destroy` has been called. */
  get destroyed(): boolean {
    return this.isDestroyed;
  }

  /** Ends every voice at once, and frees every sound. */
  destroy(): void {
    if (this.isDestroyed) return;
    this.isDestroyed = true;
    for (const voice of this.sounding.values()) voice.finish();
    this.sounding.clear();
    this.desk.free();
  }

  /** @internal Does something that the output must hear of. */
  change<T>(work: (desk: Desk) => T): T {
    if (this.isDestroyed) throw new Error("This mixer has been destroyed. Make a new one.");
    return work(this.desk);
  }

  /** @internal Tells voices that they have ended, and says whether any has not. */
  protected settle(): boolean {
    for (let handle = this.desk.takeEnded(); handle; handle = this.desk.takeEnded()) {
      const failure = this.desk.failure();
      this.sounding.get(handle)?.finish(failure ? new Error(failure) : undefined);
      this.sounding.delete(handle);
    }
    return this.sounding.size > 0;
  }

  private handleOf(thing: Sound | Bus | string): number {
    const { mixer, handle } = typeof thing === "string" ? this.bus(thing) : thing;
    if (mixer !== this) throw new Error("A mixer plays only its own sounds, on its own buses.");
    return handle;
  }
}

/** A mixer that renders to a buffer. No time passes in it between calls. */
export class OfflineMixer extends Mixer {
  /** The next seconds of the mix. */
  render(seconds: number): [left: Float32Array, right: Float32Array] {
    if (!(seconds >= 0 && seconds <= 3600)) throw new Error("Render from 0 to 3,600 seconds.");
    const frames = Math.round(seconds * this.sampleRate);
    const [left, right] = [new Float32Array(frames), new Float32Array(frames)];
    this.change((desk) => renderInto(desk, left, right));
    this.settle();
    return [left, right];
  }
}

/** A mixer that plays through the speakers. */
export class LiveMixer extends Mixer {
  private isSuspended = false;

  /** @internal */
  constructor(
    desk: Desk,
    read: Read,
    private readonly context: SoundContext,
    private readonly output: Output,
    private readonly release: () => void,
  ) {
    super(desk, read, context.sampleRate);
    output.onProgress = () => this.settle();
    this.wake();
  }

  /** Whether it can be heard. A browser allows that after the first tap or key. */
  get running(): boolean {
    return this.context.state === "running";
  }

  /** Stops the device, as for an advertisement. Nothing moves on until `resume`. */
  async suspend(): Promise<void> {
    this.isSuspended = true;
    await this.context.suspend();
  }

  /** Starts the device again. */
  async resume(): Promise<void> {
    this.isSuspended = false;
    await this.context.resume();
  }

  override play(sound: Sound, options: PlayOptions = {}): Voice {
    const voice = super.play(sound, options);
    if (!this.running && !options.loop && !sound.streamed) {
      setTimeout(() => this.running || voice.stop(), STALE_MS);
    }
    return voice;
  }

  override destroy(): void {
    if (this.destroyed) return;
    this.output.close();
    this.release();
    super.destroy();
  }

  /** @internal */
  override change<T>(work: (desk: Desk) => T): T {
    const result = super.change(work);
    this.output.changed();
    return result;
  }

  /** @internal Asks for the device, which may refuse until a better moment. */
  wake(): void {
    if (!this.running && !this.isSuspended) this.resume().catch(() => {});
  }
}

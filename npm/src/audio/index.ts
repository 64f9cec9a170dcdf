import { loadOnce } from "../host/host.js";
import { type MinigameApi, readBytes } from "../host/minigame.js";
import { download, hasSimd, instantiator, type WasmSource } from "../host/wasm.js";
import { connect, Desk, imports } from "../wasm/audio.js";
import { LiveMixer, type Mixer, OfflineMixer } from "./mixer.js";
import { type SoundContext, scriptOutput, workletOutput } from "./output.js";

export type { LoadOptions, PlayOptions, Sound } from "./sound.js";
export type { Bus, Pitch, Voice } from "./strip.js";
export type { LiveMixer, Mixer, OfflineMixer };

/** What any mixer is made with. */
export interface MixerOptions {
  /** How many sounds play at once, from 1 to 256. By default, 32. */
  maxVoices?: number;
  /** For an `audio.wasm` or `audio-simd.wasm` that has been moved, or that is in a mini-game's package. */
  wasm?: WasmSource;
}

/** The calls that are used of `wx`, or of `tt`. */
export interface MinigameAudioApi extends Pick<MinigameApi, "getFileSystemManager" | "request"> {
  createWebAudioContext(): SoundContext;
  onShow(listener: () => void): void;
  offShow(listener: () => void): void;
  onAudioInterruptionEnd(listener: () => void): void;
  offAudioInterruptionEnd(listener: () => void): void;
}

/** Where a mixer plays. */
export interface AudioOptions extends MixerOptions {
  /** In a mini-game: `wx`, or `tt`. */
  api?: MinigameAudioApi;
  /** An engine's `AudioContext` to share. By default, the mixer has its own. */
  context?: SoundContext;
  /** A node of that context to play into. By default, the speakers. */
  destination?: unknown;
}

const GESTURES = ["pointerdown", "pointerup", "touchend", "keydown"];
const load = /* @__PURE__ */ loadOnce(imports, connect);
const fetchBytes = async (url: string) => new Uint8Array(await (await download(url)).arrayBuffer());

/** The two are one program, so one glue serves both. */
function defaultWasm(): URL {
  return hasSimd()
    ? new URL("../wasm/audio-simd.wasm", import.meta.url)
    : new URL("../wasm/audio.wasm", import.meta.url);
}

/** Calls back whenever sound may be allowed again. Returns a way to stop. */
function watchChances(api: MinigameAudioApi | undefined, wake: () => void): () => void {
  if (api) {
    api.onShow(wake);
    api.onAudioInterruptionEnd(wake);
    return () => {
      api.offShow(wake);
      api.offAudioInterruptionEnd(wake);
    };
  }
  for (const gesture of GESTURES) addEventListener(gesture, wake, true);
  return () => {
    for (const gesture of GESTURES) removeEventListener(gesture, wake, true);
  };
}

/** Makes a mixer that plays through the speakers of a browser or a mini-game. */
export async function createAudio(options: AudioOptions = {}): Promise<LiveMixer> {
  const { api, maxVoices = 32, wasm = defaultWasm() } = options;
  await load(instantiator(wasm));
  const context = options.context ?? api?.createWebAudioContext() ?? new AudioContext();
  const release = () => void (options.context || context.close());
  try {
    const destination = options.destination ?? context.destination;
    // A page that is not served securely has no worklets, and nor has a mini-game.
    const hasWorklet = !api && "audioWorklet" in context && typeof wasm !== "function";
    const desk = new Desk(context.sampleRate, maxVoices, hasWorklet);
    const output = hasWorklet
      ? await workletOutput(desk, context as AudioContext, destination, wasm, maxVoices)
      : scriptOutput(desk, context, destination);
    const unwatch = watchChances(api, () => mixer.wake());
    const read = api ? (url: string) => readBytes(api, url) : fetchBytes;
    const mixer = new LiveMixer(desk, read, context, output, () => {
      unwatch();
      release();
    });
    return mixer;
  } catch (reason) {
    release();
    throw reason;
  }
}

/** Makes a mixer that renders to a buffer when it is asked to. Its rate is 48 kHz by default. */
export async function createOfflineAudio(
  options: MixerOptions & { sampleRate?: number } = {},
): Promise<OfflineMixer> {
  const { maxVoices = 32, sampleRate = 48_000, wasm = defaultWasm() } = options;
  await load(instantiator(wasm));
  return new OfflineMixer(new Desk(sampleRate, maxVoices, false), fetchBytes, sampleRate);
}

import { naming } from "../host/host.js";
import { type Address, download } from "../host/wasm.js";
import { type Desk, memory } from "../wasm/audio.js";

/** The calls that are used of an `AudioContext`, or of a mini-game's `WebAudioContext`. */
export interface SoundContext {
  readonly sampleRate: number;
  readonly state: string;
  readonly destination: unknown;
  createScriptProcessor(frames: number, inputs: number, outputs: number): unknown;
  resume(): Promise<unknown>;
  suspend(): Promise<unknown>;
  close(): Promise<unknown>;
}

/** @internal The way from a mixer to the speakers. */
export interface Output {
  /** Called when voices have moved on. It says whether any is left. */
  onProgress: () => boolean;
  /** The mixer has been told something. */
  changed(): void;
  close(): void;
}

/** 43 ms at 48 kHz, which outlasts two late frames on the game's thread. */
const SCRIPT_FRAMES = 2048;
/** How often a worklet is asked how far its voices have come. */
const POLL_MS = 25;

/** @internal Renders the next frames on this thread. */
export function renderInto(desk: Desk, left: Float32Array, right: Float32Array): void {
  for (let done = 0; done < left.length; done += SCRIPT_FRAMES) {
    const count = Math.min(SCRIPT_FRAMES, left.length - done);
    const address = desk.render(count);
    const frames = new Float32Array(memory(), address, count * 2);
    for (let frame = 0; frame < count; frame++) {
      left[done + frame] = frames[frame * 2] as number;
      right[done + frame] = frames[frame * 2 + 1] as number;
    }
  }
}

/** @internal Mixes on the game's thread, for hosts that have no worklets. */
export function scriptOutput(desk: Desk, context: SoundContext, destination: unknown): Output {
  const node = context.createScriptProcessor(SCRIPT_FRAMES, 2, 2) as ScriptProcessorNode;
  const output = {
    onProgress: () => false,
    changed() {},
    close() {
      node.onaudioprocess = () => {};
      node.disconnect();
    },
  };
  node.onaudioprocess = ({ outputBuffer }) => {
    renderInto(desk, outputBuffer.getChannelData(0), outputBuffer.getChannelData(1));
    output.onProgress();
  };
  node.connect(destination as AudioNode);
  return output;
}

async function startWorklet(context: AudioContext, wasm: Address, maxVoices: number) {
  const script = new URL("./worklet.js", import.meta.url);
  const [module] = await Promise.all([
    naming(String(wasm), async () => (await download(wasm)).arrayBuffer()),
    naming("Lissom's worklet.js", () => context.audioWorklet.addModule(script)),
  ]);
  return new AudioWorkletNode(context, "lissom-mixer", {
    numberOfInputs: 0,
    outputChannelCount: [2],
    processorOptions: { module, maxVoices },
  });
}

/** @internal Mixes on the audio thread, in an instance of its own. Files are decoded on this one. */
export async function workletOutput(
  desk: Desk,
  context: AudioContext,
  destination: unknown,
  wasm: Address,
  maxVoices: number,
): Promise<Output> {
  const node = await startWorklet(context, wasm, maxVoices);
  let [isQueued, isClosed, isBusy, unanswered] = [false, false, false, 0];
  const send = (evenIfEmpty: boolean) => {
    for (let words = desk.pack(); words.length || evenIfEmpty; words = desk.pack()) {
      node.port.postMessage(words, [words.buffer]);
      unanswered++;
      evenIfEmpty = false;
    }
  };
  const timer = setInterval(() => isBusy && unanswered === 0 && send(true), POLL_MS);
  const output = {
    onProgress: () => false,
    changed() {
      if (isQueued) return;
      isQueued = true;
      // All that one task does goes in one message, and so starts on the same sample.
      queueMicrotask(() => {
        isQueued = false;
        if (!isClosed) send(false);
      });
    },
    close() {
      isClosed = true;
      clearInterval(timer);
      node.port.onmessage = null;
      node.port.postMessage(null);
      node.disconnect();
    },
  };
  node.port.onmessage = ({ data }: MessageEvent<Uint32Array>) => {
    unanswered--;
    desk.hear(data);
    isBusy = output.onProgress();
  };
  node.connect(destination as AudioNode);
  return output;
}

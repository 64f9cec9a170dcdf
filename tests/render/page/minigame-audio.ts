// Adds WeChat's Web Audio to the mock host, and plays through it as a game would.

import { createAudio } from "lissom/audio";
import { wasmAt } from "lissom/minigame";

type Context = WechatMinigame.WebAudioContext;
type Process = (event: {
  outputBuffer: Pick<WechatMinigame.AudioBuffer, "getChannelData">;
}) => void;

const node = { frames: 0, onaudioprocess: (() => {}) as Process, connect() {}, disconnect() {} };
const becomes = (state: string) => async () => {
  context.state = state;
};
const context: Partial<Context> = {
  sampleRate: 44_100,
  state: "suspended",
  destination: {},
  createScriptProcessor: (frames) => Object.assign(node, { frames }),
  resume: becomes("running"),
  suspend: becomes("suspended"),
  close: becomes("closed"),
};
const listeners = new Set<() => void>();
const [on, off] = [listeners.add.bind(listeners), listeners.delete.bind(listeners)];

export async function listen() {
  Object.assign(wx, {
    createWebAudioContext: () => context,
    onShow: on,
    offShow: off,
    onAudioInterruptionEnd: on,
    offAudioInterruptionEnd: off,
  });
  const audio = await createAudio({ api: wx, wasm: wasmAt(WXWebAssembly, "audio.wasm") });
  const sound = await audio.load("tone.mp3", { stream: true, loop: [0.1, 0.4] });
  audio.play(sound, { loop: true, speed: 2 });
  const missing = await audio.load("nothing.mp3").catch((error) => error.message);

  const heard: number[] = [];
  while (heard.length < 44_100) {
    const sides = [new Float32Array(node.frames), new Float32Array(node.frames)];
    node.onaudioprocess({ outputBuffer: { getChannelData: (side) => sides[side] } });
    heard.push(...sides[0]);
  }

  const states = [audio.running];
  await context.suspend?.();
  states.push(audio.running);
  for (const listener of listeners) listener();
  states.push(audio.running);
  audio.destroy();
  return { heard, missing, states: [...states, audio.running] };
}

// A mini-game's use of the loader. Type-checking it shows that WeChat's API fits the adapter.

import { openStream, type StreamOptions, wasmAt } from "lissom/stream/minigame";

export function launch(options: StreamOptions) {
  return openStream({ api: wx, wasm: wasmAt(WXWebAssembly, "stream.wasm"), ...options });
}

import { type AstcDecoder, astcDecoderFrom } from "./assets/decoder.js";
import { instantiator } from "./host/wasm.js";

/** A software decoder for `loadAssets`. It downloads `astc.wasm` when it is first needed. */
export function astcDecoder(wasmUrl?: string | URL): AstcDecoder {
  return astcDecoderFrom(instantiator(wasmUrl ?? new URL("./wasm/astc.wasm", import.meta.url)));
}

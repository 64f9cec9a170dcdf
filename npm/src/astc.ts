import { type AstcDecoder, astcDecoderFrom } from "./assets/decoder.js";
import { instantiateFrom } from "./host/browser.js";

/** A software decoder for `loadAssets`. It downloads `astc.wasm` when it is first needed. */
export function astcDecoder(wasmUrl?: string | URL): AstcDecoder {
  return astcDecoderFrom(instantiateFrom(wasmUrl ?? new URL("./wasm/astc.wasm", import.meta.url)));
}

import { type Instantiate, loadOnce } from "../host/host.js";
import { connect, decode, imports } from "../wasm/astc.js";

/** Turns an ASTC file of a known size into RGBA with premultiplied alpha. */
export type AstcDecoder = (
  file: Uint8Array,
  premultiplied: boolean,
  width: number,
  height: number,
) => Promise<Uint8Array>;

const load = /* @__PURE__ */ loadOnce(imports, connect);

/** @internal */
export function astcDecoderFrom(instantiate: Instantiate): AstcDecoder {
  return async (...texture) => {
    await load(instantiate);
    return decode(...texture);
  };
}

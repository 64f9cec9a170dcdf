// Kept apart from the browser host, or bundlers would ship `core.wasm` with every entry point.

import { type Instantiate, naming } from "./host.js";

/** A string or a `URL`, which the types of mini-games lack. */
export type Address = string | { readonly href: string };

/** @internal Fetches a file, and fails unless the server has it. */
export async function download(url: Address): Promise<Response> {
  const response = await fetch(String(url));
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response;
}

/** Where a WebAssembly module is: an address, or in a mini-game what `wasmAt` gives. */
export type WasmSource = Address | Instantiate;

/** Loads a module from an address, whatever type the server gives it. */
export function instantiator(url: WasmSource): Instantiate {
  if (typeof url === "function") return url;
  return (imports) =>
    naming(String(url), async () => {
      const response = await download(url);
      const linked = imports as WebAssembly.Imports;
      const { instance } =
        response.headers.get("Content-Type") === "application/wasm"
          ? await WebAssembly.instantiateStreaming(response, linked)
          : await WebAssembly.instantiate(await response.arrayBuffer(), linked);
      return instance.exports;
    });
}

// Loads the built package's modules in Node.js, as a host with a loader of its own would.

import fs from "node:fs";

/** A value for an entry point's `wasm` option. */
export function wasmFile(name) {
  const bytes = fs.readFileSync(new URL(`../../npm/dist/wasm/${name}.wasm`, import.meta.url));
  return async (imports) => (await WebAssembly.instantiate(bytes, imports)).instance.exports;
}

// Loads the built package's modules in Node.js, whose `fetch` reads no files.

import fs from "node:fs";

/** A value for an entry point's `wasm` option. */
export function wasmFile(name) {
  const bytes = fs.readFileSync(new URL(`../../npm/dist/wasm/${name}.wasm`, import.meta.url));
  return async (imports) => (await WebAssembly.instantiate(bytes, imports)).instance.exports;
}

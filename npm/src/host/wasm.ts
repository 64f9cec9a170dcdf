// Kept apart from the browser host, or bundlers would ship `core.wasm` with every entry point.

import { type Instantiate, naming } from "./host.js";

/** An address as text, or a `URL`, whose type mini-games lack. */
export type Address = string | { readonly href: string };

type Node = { process?: { getBuiltinModule?(name: "fs"): { readFileSync(url: URL): BodyInit } } };

/** @internal Fetches a file, and fails unless the server has it. Node reads it from disk. */
export async function download(address: Address, options?: RequestInit): Promise<Response> {
  const url = typeof address === "string" ? address : address.href;
  const files = /^file:/.test(url) && (globalThis as Node).process?.getBuiltinModule?.("fs");
  if (files) return new Response(files.readFileSync(new URL(url)));
  const response = await fetch(url, options);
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

/** Whether the platform runs SIMD: it is asked of a module whose one function type returns a vector. */
export function hasSimd(): boolean {
  return WebAssembly.validate(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123));
}

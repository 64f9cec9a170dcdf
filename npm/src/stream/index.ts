import { instantiator, type WasmSource } from "../host/wasm.js";
import { browserHost } from "./browser.js";
import type { StreamOptions } from "./options.js";
import { forTier } from "./profile.js";
import { Stream } from "./stream.js";

export type * from "./options.js";
export type { Stream };

/** How a page or a worker finds its release. */
export interface BrowserStreamOptions extends StreamOptions {
  /** The address of the first package, for a page that is installed as an app. */
  package?: string;
  /** The name of an IndexedDB database for this stream alone. By default, after the page's folder. */
  store?: string;
  /** For a `stream.wasm` that has been moved. */
  wasm?: WasmSource;
}

/** Opens the newest release that can be had, after any required update. `cdn` is by default the page's folder. */
export async function openStream(given: BrowserStreamOptions = {}): Promise<Stream> {
  // Several games may share an origin, each in its own folder.
  const options = forTier(given, `lissom ${globalThis.location?.pathname.replace(/[^/]*$/, "")}`);
  const wasm = instantiator(options.wasm ?? new URL("../wasm/stream.wasm", import.meta.url));
  const host = browserHost(options.store, options.package);
  return Stream.open(host, wasm, { ...options, cdn: options.cdn ?? "./" });
}

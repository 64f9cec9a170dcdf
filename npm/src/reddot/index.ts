import { minigameApi } from "../host/global.js";
import { loadOnce, naming } from "../host/host.js";
import { download, instantiator } from "../host/wasm.js";
import { connect, imports } from "../wasm/reddot.js";
import { RedDots } from "./dots.js";
import type { MarkStorage, RedDotOptions } from "./types.js";

export type * from "./types.js";
export type { RedDots };

interface StorageApi {
  getStorageSync(key: string): string;
  setStorageSync(key: string, value: string): void;
}

const loadModule = /* @__PURE__ */ loadOnce(imports, connect);

function hostStorage(): MarkStorage {
  const api = minigameApi<StorageApi>();
  if (api) {
    return {
      getItem: (key) => api.getStorageSync(key),
      setItem: (key, marks) => api.setStorageSync(key, marks),
    };
  }
  // Workers and Node have no storage, and there marks last as long as the dots do.
  const kept = new Map<string, string>();
  const memory: MarkStorage = { getItem: (key) => kept.get(key), setItem: kept.set.bind(kept) };
  // Even reading `localStorage` can throw, so that waits until a fault can be reported.
  const storage = () => (typeof document === "undefined" ? memory : localStorage);
  return {
    getItem: (key) => storage().getItem(key),
    setItem: (key, marks) => storage().setItem(key, marks),
  };
}

/** Makes the red dots of a table. */
export async function createRedDots(options: RedDotOptions): Promise<RedDots> {
  const { table, storage = hostStorage() } = options;
  const wasm = options.wasm ?? new URL("../wasm/reddot.wasm", import.meta.url);
  const loading = loadModule(instantiator(wasm));
  if (typeof table === "string" || "href" in table) {
    const fetching = naming(`${table}`, async () => (await download(table)).arrayBuffer());
    const [bytes] = await Promise.all([fetching, loading]);
    return naming(`${table}`, () => new RedDots(new Uint8Array(bytes), storage, options));
  }
  await loading;
  return new RedDots("length" in table ? table : new Uint8Array(table), storage, options);
}

import type { Instantiate } from "../host/host.js";
import { asFolder, type Listener, mediaType, type Store, type StreamHost } from "./host.js";
import type { StreamOptions } from "./options.js";
import { forTier } from "./profile.js";
import { Stream } from "./stream.js";

export { instantiateAt as wasmAt } from "../host/minigame.js";
export type * from "./options.js";
export type { Stream };

type Call<Options, Result = unknown> = (
  options: Options & { success(result: Result): void; fail(): void },
) => unknown;

/** The calls that the loader uses of `wx`, or of `tt`. */
export interface MinigameStreamApi {
  env: { USER_DATA_PATH: string };
  getFileSystemManager(): {
    mkdir: Call<{ dirPath: string; recursive: boolean }>;
    readdir: Call<{ dirPath: string }, { files: string[] }>;
    readFile: Call<{ filePath: string }, { data: string | ArrayBuffer }>;
    rename: Call<{ oldPath: string; newPath: string }>;
    unlink: Call<{ filePath: string }>;
    writeFile: Call<{ filePath: string; data: ArrayBuffer }>;
  };
  request(options: {
    url: string;
    header: Record<string, string>;
    dataType: string;
    responseType: "arraybuffer";
    success(result: { data: unknown; statusCode: number }): void;
    fail(): void;
  }): { abort(): void };
}

/** How a mini-game finds its release. */
export interface MinigameStreamOptions extends StreamOptions {
  /** `wx`, or `tt`. */
  api: MinigameStreamApi;
  /** `stream.wasm` in the game's package: `wasmAt(WXWebAssembly, "lissom/stream.wasm")`. */
  wasm: Instantiate;
  /** The folder of the game's package that the build's `package` became. By default, its root. */
  package?: string;
  /** A folder for this stream alone, in the user's data. By default, `lissom-store`. */
  store?: string;
}

type FileSystem = ReturnType<MinigameStreamApi["getFileSystemManager"]>;

/** Gives a call's result, or nothing if it fails. */
function settled<T>(start: (ends: { success(result: T): void; fail(): void }) => void) {
  return new Promise<T>((success, fail) => start({ success, fail })).then(
    (result) => ({ result }),
    () => undefined,
  );
}

async function readFile(files: FileSystem, filePath: string): Promise<Uint8Array | undefined> {
  const read = await settled<{ data: unknown }>((ends) => files.readFile({ filePath, ...ends }));
  return read && new Uint8Array(read.result.data as ArrayBuffer);
}

function folderStore(files: FileSystem, dirPath: string): Store & { drained(): Promise<unknown> } {
  const [at, oldPath] = [(name: string) => `${dirPath}/${name}`, `${dirPath}/lissom-unfinished`];
  const unlink = (filePath: string) => settled((ends) => files.unlink({ filePath, ...ends }));
  const rename = (newPath: string) =>
    settled((ends) => files.rename({ oldPath, newPath, ...ends }));
  const write = async (path: string, data: ArrayBuffer) => {
    const written = await settled((ends) => files.writeFile({ filePath: oldPath, data, ...ends }));
    // Nothing promises that a host renames over a file that is there.
    const moved =
      written && ((await rename(path)) ?? ((await unlink(path)) && (await rename(path))));
    if (!moved) await unlink(oldPath);
    return Boolean(moved);
  };
  let queue: Promise<unknown> = settled((ends) =>
    files.mkdir({ dirPath, recursive: true, ...ends }),
  );
  const inTurn = <T>(change: () => Promise<T>): Promise<T> => {
    const turn = queue.then(change);
    queue = turn;
    return turn;
  };
  return {
    read: (name) => readFile(files, at(name)),
    write: (name, bytes) => inTurn(() => write(at(name), bytes.buffer)),
    remove: (name) => inTurn(() => unlink(at(name))),
    list: async () =>
      (await settled<{ files: string[] }>((ends) => files.readdir({ dirPath, ...ends })))?.result
        .files ?? [],
    drained: () => queue,
    close() {},
  };
}

/** `downloadFile` would leave a file to be read back and checked, so packs come by `request`. */
function request(api: MinigameStreamApi, url: string, range: string | undefined, to: Listener) {
  const task = api.request({
    url,
    header: range ? { Range: range } : {},
    // Anything but "json" leaves the answer unparsed.
    dataType: "text",
    responseType: "arraybuffer",
    success({ data, statusCode }) {
      to.status(statusCode);
      to.body(new Uint8Array(data as ArrayBuffer));
      to.ended(true);
    },
    fail: () => to.ended(false),
  });
  return () => task.abort();
}

function base64(bytes: Uint8Array): string {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  let text = "";
  for (let at = 0; at < bytes.length; at += 3) {
    const bits = ((bytes[at] ?? 0) << 16) | ((bytes[at + 1] ?? 0) << 8) | (bytes[at + 2] ?? 0);
    for (let place = 0; place < 4; place++) {
      text += at + place > bytes.length ? "=" : digits[(bits >> (18 - 6 * place)) & 63];
    }
  }
  return text;
}

/** Opens the newest release that can be had, after any required update. */
export async function openStream(given: MinigameStreamOptions): Promise<Stream> {
  const options = forTier(given, "lissom-store");
  const { api, wasm } = options;
  const [files, packageFolder] = [api.getFileSystemManager(), asFolder(options.package ?? "")];
  const storeFolder = `${api.env.USER_DATA_PATH}/${options.store}`;
  const store = folderStore(files, storeFolder);
  const host: StreamHost = {
    store,
    readPackage: (path) => readFile(files, packageFolder + path),
    fetch: (url, range, listener) => request(api, url, range, listener),
    wholeBodies: true,
    async address({ bytes, format, place }) {
      if (!place().packaged && !place().stored) await store.drained();
      const { packaged, stored } = place();
      if (packaged || stored)
        return packaged ? packageFolder + packaged : `${storeFolder}/${stored}`;
      return `data:${mediaType(format)};base64,${base64(bytes)}`;
    },
    revoke() {},
    now: () => Date.now(),
  };
  // A request shows no sign of life until it is over.
  const silenceMs = options.silenceMs ?? 30_000;
  return Stream.open(host, wasm, { ...options, silenceMs });
}

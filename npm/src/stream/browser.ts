import { asFolder, type Listener, mediaType, type Store, type StreamHost } from "./host.js";

const FILES = "files";
/**
 * Safari has been known never to answer the opening of a database. A busy phone may take seconds,
 * and giving up on it costs the whole session its store.
 */
const OPEN_MS = 20_000;
/** Listing a large store in one go would hold up a frame, and every read behind it. */
const NAMES_AT_ONCE = 1000;

/** Gives nothing where there is no storage, as in some private windows and embedded frames. */
function openDatabase(name: string): Promise<IDBDatabase | undefined> {
  let timer: number | undefined;
  const opening = new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(name, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(FILES);
    request.onsuccess = () => resolve(request.result);
    request.onerror = reject;
    timer = setTimeout(reject, OPEN_MS);
  });
  return opening.catch(() => undefined).finally(() => clearTimeout(timer));
}

/** A transaction costs far more than a request, so those of one turn share one. */
function transactions(database: IDBDatabase | undefined, mode: IDBTransactionMode) {
  let open: { files: IDBObjectStore; committed: Promise<boolean> } | undefined;
  return () => {
    if (!open) {
      if (!database) throw new Error("There is no storage.");
      const transaction = database.transaction(FILES, mode, { durability: "relaxed" });
      const committed = new Promise<boolean>((resolve) => {
        transaction.oncomplete = () => resolve(true);
        transaction.onabort = () => resolve(false);
      });
      open = { files: transaction.objectStore(FILES), committed };
      queueMicrotask(() => {
        open = undefined;
      });
    }
    return open;
  };
}

function indexedStore(database: IDBDatabase | undefined): Store {
  const [reading, writing] = [
    transactions(database, "readonly"),
    transactions(database, "readwrite"),
  ];
  const ask = <T>(start: (files: IDBObjectStore) => IDBRequest<T>) =>
    new Promise<T>((resolve, reject) => {
      const request = start(reading().files);
      request.onsuccess = () => resolve(request.result);
      request.onerror = reject;
    }).catch(() => undefined);
  const change = (start: (files: IDBObjectStore) => void) =>
    new Promise<boolean>((resolve) => {
      start(writing().files);
      resolve(writing().committed);
    }).catch(() => false);
  if (database) database.onversionchange = () => database.close();
  return {
    read: (name) => ask<Uint8Array | undefined>((files) => files.get(name)),
    write: (name, bytes) => change((files) => files.put(bytes, name)),
    remove: (name) => change((files) => files.delete(name)),
    async list() {
      const names: string[] = [];
      const after = () => IDBKeyRange.lowerBound(names[names.length - 1] ?? "", true);
      for (let isFull = true; isFull; ) {
        const page = (await ask((files) => files.getAllKeys(after(), NAMES_AT_ONCE))) ?? [];
        names.push(...(page as string[]));
        isFull = page.length === NAMES_AT_ONCE;
      }
      return names;
    },
    close: () => database?.close(),
  };
}

function request(url: string, range: string | undefined, listener: Listener): () => void {
  const controller = new AbortController();
  const receive = async () => {
    // The browser's cache would keep a second copy, and has requests for one address take turns.
    const options = { cache: "no-store", signal: controller.signal } as const;
    const response = await fetch(url, { ...options, headers: range ? { Range: range } : {} });
    listener.status(response.status);
    const reader = response.body?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      listener.body(next.value);
    }
  };
  receive().then(
    () => listener.ended(true),
    () => listener.ended(false),
  );
  return () => controller.abort();
}

async function readFile(folder: string, path: string): Promise<Uint8Array | undefined> {
  const response = await fetch(
    asFolder(folder) + path.split("/").map(encodeURIComponent).join("/"),
  );
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}

/** @internal The host for pages and workers. */
export async function browserHost(store: string, packaged?: string): Promise<StreamHost> {
  return {
    store: indexedStore(await openDatabase(store)),
    readPackage:
      packaged === undefined
        ? undefined
        : (path) => readFile(packaged, path).catch(() => undefined),
    fetch: request,
    wholeBodies: false,
    address: async ({ bytes, format }) =>
      URL.createObjectURL(new Blob([bytes], { type: mediaType(format) })),
    revoke: (address) => URL.revokeObjectURL(address),
    now: () => performance.now(),
  };
}

// Keeps one release of a game for later visits, and for play without a network.
//
// The page always comes from the network if it can, and says which release is live. Files are kept
// under their hashes, so two releases share what has not changed and can never be mixed up.

/** How long a stored page waits for a newer one. */
const PAGE_WAIT_MS = 4000;

/** @param {WorkerTable} table */
function startWorker({ mark, page, packs, digests, needed }) {
  const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
  const device = new URLSearchParams(location.search);
  const lacks = (device.get("lacks") ?? "").split(",").filter(Boolean);
  const unsuited = device.get("astc") === "1" ? "plain" : "astc";
  const files = listFiles(packs);
  const packAt = new Map(packs.map((pack) => [pack.path, pack]));
  const digestOf = new Map(Object.entries(digests));
  const storeName = `lissom ${root.href}`;
  const keyOf = (/** @type {string} */ name) => `${root.href}?${encodeURIComponent(name)}`;
  const fileKey = (/** @type {PackedFile} */ file) => keyOf(`${file.pack.path} ${file.start}`);
  // Where a device cannot read the packed form, the original is kept under the release's mark.
  const looseKey = (/** @type {string} */ path) => keyOf(`${path} ${digestOf.get(path) ?? mark}`);
  /** Is stored while the last page was of another release, whose files are not these. */
  const outdated = keyOf(`${mark} outdated`);

  /**
   * @param {string} key
   * @param {() => Promise<Response>} download
   * @param {boolean} mustKeep Otherwise a full store is no fault.
   */
  const kept = async (key, download, mustKeep) => {
    const store = await caches.open(storeName);
    const known = await store.match(key);
    if (known) return known;
    const response = await download();
    if (response.status !== 200) throw new Error(`The server answered ${response.status}.`);
    const putting = store.put(key, response.clone());
    await (mustKeep ? putting : putting.catch(() => {}));
    return response;
  };

  /** @param {string} path @returns {Promise<Response>} */
  const get = async (path, mustKeep = false) => {
    const [pack, file, digest] = [packAt.get(path), files.get(path), digestOf.get(path)];
    if (pack) {
      const download = async () => new Response(await readPack(pack, await fetch(addressOf(path))));
      return kept(keyOf(path), download, mustKeep);
    }
    if (!file || !isReadable(lacks, file.type)) {
      const integrity = digest ? `sha256-${digest}` : "";
      return kept(
        looseKey(path),
        () => fetch(addressOf(path), { integrity, cache: "no-cache" }),
        mustKeep,
      );
    }
    const whole = await caches.match(keyOf(file.pack.path), { cacheName: storeName });
    const opened = async (/** @type {ArrayBuffer} */ stored) =>
      new Response(await unpack(stored, file.isDeflated), {
        headers: { "Content-Type": file.type },
      });
    if (whole) return opened(await (await whole.blob()).slice(file.start, file.end).arrayBuffer());
    const download = async () => {
      const headers = { Range: `bytes=${file.start}-${file.end - 1}` };
      const response = await fetch(addressOf(file.pack.path), { headers });
      const stored =
        response.status === 206
          ? await response.arrayBuffer()
          : (await readPack(file.pack, response)).slice(file.start, file.end);
      if (stored.byteLength !== file.end - file.start) throw new Error("It did not arrive whole.");
      return opened(stored);
    };
    return kept(fileKey(file), download, mustKeep);
  };

  /** @param {Request} request @param {string} path */
  const answer = async (request, path) => {
    // A worker that has removed itself still hears from the page that made it do so.
    const isRemoved = !(await caches.has(storeName));
    const isOutdated =
      !packAt.has(path) && (await caches.match(outdated, { cacheName: storeName }));
    if (isRemoved || isOutdated) return fetch(request);
    const response = await get(path);
    // Media elements ask for ranges, and Safari insists on getting them.
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.get("Range") ?? "") ?? [];
    if (!first) return response;
    const blob = await response.blob();
    const part = blob.slice(Number(first), last ? Number(last) + 1 : undefined, blob.type);
    const range = `bytes ${first}-${Number(first) + part.size - 1}/${blob.size}`;
    return new Response(part, { status: 206, headers: { "Content-Range": range } });
  };

  /** @param {Request} request */
  const openPage = async (request) => {
    const store = await caches.open(storeName);
    const stored = await store.match(keyOf(mark));
    const live = fetch(request);
    const late = new Promise((resolve) => setTimeout(resolve, PAGE_WAIT_MS));
    const response = await Promise.race([live.catch(() => {}), late.then(() => {})]);
    if (!response || response.status >= 500) {
      await store.delete(outdated);
      return stored ?? live;
    }
    if (!response.ok) return response;
    const html = await response.clone().text();
    await (html.includes(mark) ? store.delete(outdated) : store.put(outdated, new Response()));
    if (!html.includes("lissom-site-"))
      await Promise.all([worker.registration.unregister(), caches.delete(storeName)]);
    return response;
  };

  const install = async () => {
    const downloadPage = async () => {
      const response = await fetch(addressOf(page), { cache: "no-cache" });
      if (!(await response.clone().text()).includes(mark))
        throw new Error("Another release is live.");
      // A page may not be answered with the result of a redirect.
      return new Response(await response.blob(), response);
    };
    await kept(keyOf(mark), downloadPage, true);
    for (const path of needed) {
      const pack = packAt.get(path);
      if (
        !pack ||
        (pack.devices !== unsuited && pack.files.some((file) => isReadable(lacks, file[2])))
      )
        await get(path, true);
    }
    await worker.skipWaiting();
  };

  const dropOtherReleases = async () => {
    const paths = [...digestOf.keys(), ...files.keys()];
    const own = new Set(
      [mark, ...packAt.keys()]
        .map(keyOf)
        .concat(paths.map(looseKey), [...files.values()].map(fileKey)),
    );
    const store = await caches.open(storeName);
    for (const key of await store.keys()) if (!own.has(key.url)) await store.delete(key);
    await worker.clients.claim();
  };

  const isListed = (/** @type {string} */ path) =>
    packAt.has(path) || files.has(path) || digestOf.has(path);
  worker.oninstall = (event) => event.waitUntil(install());
  worker.onactivate = (event) => event.waitUntil(dropOtherReleases());
  worker.onmessage = (event) => {
    const paths = Array.from(event.data, (address) => pathOf(address, root.href) ?? "");
    event.waitUntil(Promise.allSettled(paths.filter(isListed).map((path) => get(path))));
  };
  worker.onfetch = (event) => {
    const { request } = event;
    const path = request.method === "GET" ? pathOf(request.url, root.href) : undefined;
    if (path === undefined) return;
    if (request.mode === "navigate") {
      if ((path || "index.html") === page) event.respondWith(openPage(request));
    } else if (isListed(path) && request.destination !== "video" && request.cache !== "no-store") {
      event.respondWith(answer(request, path).catch(() => fetch(request)));
    }
  };
}

// Fetches a game's files in the order in which it will ask for them. Whatever goes wrong here, the
// game gets its own address back, where the original still lies.

/** The service worker starts once the game has asked for nothing for so long. */
const IDLE_MS = 3000;
/** One transparent pixel. */
const WEBP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA==";

/** @param {PageTable} table */
function startLoader({ packs, preloads, worker }) {
  let fetcher;
  try {
    new DecompressionStream("deflate-raw");
    if (!/^http/.test(location.protocol)) return;
    const source = `${readPack};${unpack};(${fetchInOrder})()`;
    fetcher = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  } catch {
    return;
  }
  const order = /** @type {(order: Order) => void} */ (fetcher.postMessage.bind(fetcher));
  const located = (/** @type {Step<Pack>} */ pack) => ({ ...pack, url: addressOf(pack.path) });
  const files = listFiles(packs);
  const lacks = document.createElement("audio").canPlayType("audio/ogg; codecs=opus")
    ? []
    : ["opus"];
  /** Each pack's files. @type {Map<string, ArrayBuffer[]>} */
  const arrived = new Map();
  /** Each tells of its pack's arrival, or failure. */
  const news = new EventTarget();
  let idle = 0;

  const awaitIdle = () => {
    clearTimeout(idle);
    const script = `${worker}?lacks=${lacks}&astc=${Number(Boolean(hasAstc))}`;
    if (worker) idle = setTimeout(() => register(script).catch(() => {}), IDLE_MS);
  };
  const isAlive = new Promise((resolve, reject) => {
    fetcher.onerror = reject;
    fetcher.onmessage = ({ data: { path, contents, isDone } }) => {
      resolve(true);
      if (path) arrived.set(path, contents);
      if (path) news.dispatchEvent(new Event(path));
      if (isDone) awaitIdle();
    };
  });
  // This tries WebP, and also whether the page's policy lets it load from memory.
  const pixel = Uint8Array.from(atob(WEBP), (byte) => byte.charCodeAt(0));
  const trials = [`data:image/webp;base64,${WEBP}`, URL.createObjectURL(new Blob([pixel]))].flatMap(
    (src) => [
      fetch(src),
      new Promise((onload, onerror) => Object.assign(new Image(), { onload, onerror, src })),
    ],
  );
  const works = Promise.all([isAlive, ...trials]).then(
    () => true,
    () => {
      fetcher.terminate();
      files.clear();
      return false;
    },
  );

  /** @param {Step<Pack>} pack */
  const contentsOf = async (pack) => {
    if ((await works) && !arrived.has(pack.path)) {
      order({ now: located(pack) });
      await new Promise((resolve) => news.addEventListener(pack.path, resolve, { once: true }));
    }
    return arrived.get(pack.path);
  };
  /** @type {Loader} */
  const loader = {
    works,
    find(address) {
      const file = files.get(pathOf(address, document.baseURI) ?? "");
      if (!file || !isReadable(lacks, file.type)) return undefined;
      if (idle) awaitIdle();
      const read = async () =>
        (await contentsOf(/** @type {Step<Pack>} */ (file.pack)))?.[file.position];
      return { type: file.type, atHand: arrived.get(file.pack.path)?.[file.position], read };
    },
  };
  answerRequests(loader);
  window.lissomLoader = loader;

  const isWanted = (/** @type {Pack} */ pack) =>
    pack.files.some((file) => isReadable(lacks, file[2])) && suits(pack);
  const opening = preloads.filter((step) => step.opening && step.as !== "font");
  const parsed = new Promise((resolve) => document.addEventListener("readystatechange", resolve));
  Promise.all([parsed, ...opening.map(preload)]).then(() => {
    order({ scriptsArrived: true });
    for (const step of preloads) if (!opening.includes(step)) preload(step);
  });
  // Asking the GPU for ASTC takes a moment, in which the page's own scripts should be on their way.
  isAlive.then(
    () => order({ queue: packs.filter(isWanted).map(located) }),
    () => {},
  );
}

/** Runs in a worker, as an engine's start blocks the page for just as long as the link is free. */
function fetchInOrder() {
  /** Enough to keep a link busy, while what is needed first still comes first. */
  const AT_ONCE = 3;
  const started = new Set();
  /** @type {Order} */
  const orders = {};
  let running = 0;

  /** @param {Pack & { url: string }} pack */
  const start = async (pack) => {
    if (started.has(pack.path)) return;
    started.add(pack.path);
    running++;
    let end = 0;
    const contents = await fetch(pack.url)
      .then((response) => readPack(pack, response))
      .then((whole) =>
        Promise.all(
          pack.files.map(([, bytes, , isDeflated]) => {
            end += bytes;
            return unpack(whole.slice(end - bytes, end), isDeflated);
          }),
        ),
      )
      .catch(() => []);
    postMessage({ path: pack.path, contents }, { transfer: contents });
    running--;
    advance();
  };

  // Scripts have to run as well as arrive, so little may share the link with them.
  const advance = () => {
    const { queue, scriptsArrived } = orders;
    while (queue?.[0] && running < (scriptsArrived ? AT_ONCE : Number(queue[0].opening))) {
      start(/** @type {(typeof queue)[0]} */ (queue.shift()));
    }
    if (scriptsArrived && queue?.length === 0 && running === 0) postMessage({ isDone: true });
  };
  self.onmessage = (/** @type {MessageEvent<Order>} */ { data }) => {
    if (data.now) start(data.now);
    Object.assign(orders, data);
    advance();
  };
  postMessage({});
}

/** @type {boolean | undefined} */
let hasAstc;

/** @param {Pack} pack */
function suits({ devices }) {
  if (devices !== "all" && hasAstc === undefined) {
    const gl = document.createElement("canvas").getContext("webgl");
    hasAstc = Boolean(gl?.getExtension("WEBGL_compressed_texture_astc"));
    gl?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return devices !== (hasAstc ? "plain" : "astc");
}

/**
 * Has the browser fetch what it will load by itself.
 * @param {Preload} step
 * @returns {Promise<undefined>}
 */
function preload({ path, as, cors }) {
  return new Promise((resolve) => {
    const link = document.createElement("link");
    Object.assign(link, as === "module" ? { rel: "modulepreload" } : { rel: "preload", as });
    link.href = addressOf(path);
    if (performance.getEntriesByName(link.href).length > 0 || !link.relList.supports(link.rel))
      return resolve(undefined);
    if (cors) link.crossOrigin = "anonymous";
    link.onload = link.onerror = () => resolve(undefined);
    document.head.append(link);
  });
}

/** @param {string} script */
async function register(script) {
  const { serviceWorker } = navigator;
  const url = new URL(script, root);
  const known = await serviceWorker.getRegistration(root);
  const other = known && (known.active ?? known.waiting ?? known.installing);
  if (other && new URL(other.scriptURL).pathname !== url.pathname) return;
  await (await serviceWorker.register(url)).update();
  // What was loaded before the worker took over is needed offline too.
  const loaded = performance.getEntriesByType("resource").map((entry) => entry.name);
  (await serviceWorker.ready).active?.postMessage(loaded);
}

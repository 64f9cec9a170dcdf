// An imitation of WeChat's host, with as much of `wx` as Cocos Creator needs to start.
//
// It presents itself as the developer tools, which also run a game inside a browser's page. The
// package's files and the CDN's both come from the server, and written files stay in memory.

hostMiniGame();

function hostMiniGame() {
  // The game's adapter replaces many of the browser's globals.
  const [Xhr, realFetch, { createObjectURL }] = [XMLHttpRequest, fetch.bind(window), URL];
  const [create, { body }] = [document.createElement.bind(document), document];
  const [width, height, base] = [innerWidth, innerHeight, location.href];
  const USER_DATA_PATH = "wxfile://usr";
  /** @type {Map<string, Blob>} */
  const written = new Map();
  /** @type {Map<string, string>} */
  const storage = new Map();

  /** @param {string} path */
  const readSync = (path) => {
    if (path.startsWith(USER_DATA_PATH) && !written.has(path))
      throw new Error(`no such file: ${path}`);
    const request = new Xhr();
    request.open("GET", addressOf(path), false);
    request.send();
    if (request.status !== 200) throw new Error(`no such file: ${path}`);
    return request.responseText;
  };
  const addressOf = (/** @type {string} */ path) => {
    const blob = written.get(path);
    return blob ? createObjectURL(blob) : new URL(path.replace(/^\//, ""), base).href;
  };
  const read = async (/** @type {string} */ path) => {
    const response = await realFetch(addressOf(path));
    if (!response.ok) throw new Error(`no such file: ${path}`);
    return response.blob();
  };
  /** Makes a function that reports to callbacks. @param {(options: any) => Promise<unknown>} act */
  const withCallbacks = (act) => (/** @type {any} */ options) => {
    act(options).then(options.success, (error) => options.fail?.({ errMsg: String(error) }));
    return { onProgressUpdate() {}, abort() {} };
  };

  /** @type {Map<string, { exports: unknown }>} */
  const modules = new Map();
  /** @param {string} from */
  const requireFrom = (from) => (/** @type {string} */ name) => {
    const file = name.replace(/^\/+/, "/").replace(/(\.js)?$/, ".js");
    const path = new URL(file, `file:///${from}`).pathname.slice(1);
    if (!modules.has(path)) {
      const module = { exports: {} };
      modules.set(path, module);
      new Function("require", "module", "exports", `${readSync(path)}\n//# sourceURL=${path}`)(
        requireFrom(path),
        module,
        module.exports,
      );
    }
    return modules.get(path)?.exports;
  };

  const nothing = () => {};
  const files = {
    readFileSync: readSync,
    readFile: withCallbacks(async ({ filePath, encoding }) => {
      const blob = await read(filePath);
      return { data: await (encoding ? blob.text() : blob.arrayBuffer()) };
    }),
    access: withCallbacks(({ path }) => read(path)),
    writeFileSync: (/** @type {string} */ path, /** @type {string} */ data) =>
      written.set(path, new Blob([data])),
    writeFile: withCallbacks(async ({ filePath, data }) => written.set(filePath, new Blob([data]))),
    copyFile: withCallbacks(async ({ srcPath, destPath }) =>
      written.set(destPath, await read(srcPath)),
    ),
    unlink: withCallbacks(async ({ filePath }) => written.delete(filePath)),
    mkdirSync: nothing,
    rmdirSync: nothing,
  };

  const screen = Object.assign(body.appendChild(create("canvas")), { width, height });
  screen.style.display = "block";
  const unclaimed = [screen];
  const src = /** @type {Accessor<string>} */ (
    Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src")
  );
  const sizes = {
    screenWidth: width,
    screenHeight: height,
    windowWidth: width,
    windowHeight: height,
  };
  const info = {
    ...sizes,
    platform: "devtools",
    system: "iOS 17.0",
    language: "en",
    version: "8.0.0",
    SDKVersion: "3.0.0",
    pixelRatio: 1,
    devicePixelRatio: 1,
    safeArea: { left: 0, top: 0, right: width, bottom: height, width, height },
  };

  /** @type {Record<string, unknown>} */
  const wx = {
    env: { USER_DATA_PATH },
    getSystemInfoSync: () => info,
    getLaunchOptionsSync: () => ({ query: {} }),
    getFileSystemManager: () => files,
    getOpenDataContext: () => ({ canvas: create("canvas"), postMessage: nothing }),
    getStorageSync: (/** @type {string} */ key) => storage.get(key) ?? "",
    setStorageSync: storage.set.bind(storage),
    removeStorageSync: storage.delete.bind(storage),
    getStorageInfoSync: () => ({ keys: [...storage.keys()] }),
    createCanvas: () => unclaimed.pop() ?? create("canvas"),
    createImage: () =>
      Object.defineProperty(create("img"), "src", {
        get: src.get,
        set(path) {
          src.set.call(this, /^(data:|$)/.test(path) ? path : addressOf(path));
        },
      }),
    // Sounds stay silent, and are ready at once.
    createInnerAudioContext: () =>
      new Proxy(
        /** @type {Record<string | symbol, unknown>} */ ({
          duration: 1,
          currentTime: 0,
          volume: 1,
          loop: false,
          paused: true,
          src: "",
        }),
        {
          get: (sound, key) =>
            sound[key] ??
            (key === "onCanplay"
              ? (/** @type {() => void} */ ready) => setTimeout(ready)
              : nothing),
        },
      ),
    downloadFile: withCallbacks(async ({ url }) => {
      const tempFilePath = `wxfile://tmp/${written.size}-${url.split("/").pop()}`;
      written.set(tempFilePath, await read(/(?:files\/[^/]+|remote\/.+)$/.exec(url)?.[0] ?? url));
      return { statusCode: 200, tempFilePath };
    }),
    loadSubpackage: withCallbacks(async ({ name }) =>
      requireFrom("")(`subpackages/${name}/game.js`),
    ),
    request: withCallbacks(() => Promise.reject("request:fail")),
  };
  const events =
    "Show Hide Error MemoryWarning WindowResize TouchStart TouchMove TouchEnd TouchCancel AccelerometerChange DeviceOrientationChange NetworkStatusChange";
  for (const event of events.split(" ")) wx[`on${event}`] = wx[`off${event}`] = nothing;
  for (const name of "setPreferredFramesPerSecond startAccelerometer stopAccelerometer triggerGC loadFont".split(
    " ",
  ))
    wx[name] = nothing;

  const { instantiate } = WebAssembly;
  const WXWebAssembly = Object.assign(Object.create(WebAssembly), {
    instantiate: async (/** @type {string} */ path, /** @type {WebAssembly.Imports} */ imports) =>
      instantiate(await (await read(path)).arrayBuffer(), imports),
  });
  Object.assign(window, { wx, WXWebAssembly, GameGlobal: window, global: window });
  requireFrom("")("game.js");
}

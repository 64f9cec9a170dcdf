// Sends the engine to the CDN for the files that are not in a mini-game's package. The engine's own
// downloader fetches, retries and caches them.
//
// A game cannot do without this script, so it keeps to the syntax of 2015.

function downloadFromCdn() {
  const table = GameGlobal.lissomCdn;
  const { downloader } = cc.assetManager;
  if (!table || downloader.lissom) return;
  const { download } = downloader;
  downloader.lissom = true;
  /** @type {Map<string, string>} */
  const addresses = new Map();
  for (const [file, paths] of table.files) {
    for (const path of paths) addresses.set(path, table.address + file);
  }
  // The engine has a cache folder only for bundles that it knows to be remote.
  const caching = { cacheEnabled: true, __cacheBundleRoot__: "" };
  /** What the game has asked for, or is being prefetched. @type {Map<string, Promise<unknown>>} */
  const begun = new Map();

  downloader.download = function (id, url, type, options, done) {
    const address = addresses.get(url);
    if (!address) return download.call(this, id, url, type, options, done);
    const prefetch = begun.get(address) || Promise.resolve();
    begun.set(address, prefetch);
    prefetch.then(() =>
      download.call(this, id, address, type, Object.assign({}, options, caching), done),
    );
  };

  // The first scene has the link to itself.
  cc.director.once(cc.Director.EVENT_AFTER_SCENE_LAUNCH, () => {
    const unsuited = takesAstc() ? "plain" : "astc";
    const queue = table.files.filter((entry) => entry[2] && entry[2] !== unsuited);
    const prefetchNext = () => {
      let address = "";
      while (!address || begun.has(address)) {
        const entry = queue.shift();
        if (!entry) return;
        address = table.address + entry[0];
      }
      const options = Object.assign({ priority: -2, maxRetryCount: 0 }, caching);
      const prefetch = new Promise((done) =>
        download.call(downloader, `lissom:${address}`, address, ".bin", options, done),
      );
      begun.set(address, prefetch);
      prefetch.then(prefetchNext);
    };
    prefetchNext();
    prefetchNext();
  });
}

/** Has the engine choose between ASTC and PNG, as it will for the game's images. */
function takesAstc() {
  const image = new (cc.ImageAsset || cc.Texture2D)();
  image._deserialize("7_0");
  return image._native === ".astc";
}

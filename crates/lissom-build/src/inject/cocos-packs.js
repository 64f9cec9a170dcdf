// The engine starts only a few downloads in each frame, and fewer on Android. That suits a network,
// but not files that the page's script holds in memory.

function downloadFromPacks() {
  const loader = window.lissomLoader;
  const { downloader } = cc.assetManager;
  if (!loader || downloader.lissom) return;
  const { download } = downloader;
  downloader.lissom = true;
  downloader.download = function (id, url, type, options, done) {
    const limits = loader.find(url) && { maxConcurrency: 10000, maxRequestsPerFrame: 10000 };
    download.call(this, id, url, type, limits ? Object.assign({}, options, limits) : options, done);
  };
  // Version 2.4 asks whether a browser writes WebP, and so would leave the packs unused in Safari.
  if (cc.Texture2D.prototype._checkPackable) {
    loader.works.then((works) => works && Object.assign(cc.sys.capabilities, { webp: true }));
  }
}

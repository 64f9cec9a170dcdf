// Runs before a game's own scripts: counts its draw calls, and makes two runs of it alike.

/** @param {{ astc: boolean, maxFps: number | null }} settings */
function probe({ astc, maxFps }) {
  let seed = 1;
  Math.random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };

  let calls = 0;
  /** @param {any} owner An extension or a context's prototype. */
  const countDraws = (owner) => {
    for (const name in owner) {
      if (!/^(multiD|d)raw(Arrays|Elements|RangeElements)/.test(name) || counted.has(owner[name]))
        continue;
      const draw = owner[name];
      owner[name] = function (/** @type {unknown[]} */ ...args) {
        calls++;
        return draw.apply(this, args);
      };
      counted.add(owner[name]);
    }
    return owner;
  };
  const counted = new WeakSet();
  const isHidden = (/** @type {string} */ extension) => !astc && /astc/i.test(extension);
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { getExtension, getSupportedExtensions } = prototype;
    countDraws(prototype).getExtension = function (/** @type {string} */ name) {
      return isHidden(name) ? null : countDraws(Reflect.apply(getExtension, this, [name]));
    };
    prototype.getSupportedExtensions = function () {
      return getSupportedExtensions.call(this)?.filter((name) => !isHidden(name)) ?? null;
    };
  }

  if (maxFps) limitFrames(maxFps);
  const [report, nextFrame] = [lissomCounted, requestAnimationFrame];
  const endFrame = () => {
    // A page that only holds a frame has nothing to count, but still shows that it is alive.
    if (calls > 0 || window === top) report(String(calls));
    calls = 0;
    nextFrame(endFrame);
  };
  nextFrame(endFrame);
}

/** @param {number} fps */
function limitFrames(fps) {
  const nextFrame = requestAnimationFrame;
  /** @type {Map<number, FrameRequestCallback>} */
  const waiting = new Map();
  let lastId = 0;
  const run = (/** @type {number} */ time) => {
    setTimeout(() => nextFrame(run), 1000 / fps);
    for (const [id, callback] of [...waiting]) {
      try {
        if (waiting.delete(id)) callback(time);
      } catch (error) {
        reportError(error);
      }
    }
  };
  nextFrame(run);
  window.requestAnimationFrame = (callback) => waiting.set(++lastId, callback) && lastId;
  window.cancelAnimationFrame = (id) => void waiting.delete(id);
}

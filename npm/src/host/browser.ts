import type { Canvas, Host, Picture, Resize } from "./host.js";
import { download, instantiator } from "./wasm.js";

async function fetchPicture(url: string, premultiplied: boolean): Promise<Picture> {
  const source = await createImageBitmap(await (await download(url)).blob(), {
    premultiplyAlpha: premultiplied ? "none" : "premultiply",
    colorSpaceConversion: "none",
  });
  const { width, height } = source;
  return { source, width, height, premultiply: false, close: () => source.close() };
}

function watchSize(canvas: Canvas, resize: Resize): () => void {
  if (!("style" in canvas)) {
    resize(canvas.width, canvas.height, 1);
    return () => {};
  }
  const element = canvas as HTMLCanvasElement;
  const pin = (width: number, height: number) => {
    Object.assign(element.style, { width: `${width}px`, height: `${height}px` });
  };
  const fit = () => {
    const { clientWidth: width, clientHeight: height } = element;
    if (width === 0 || height === 0) return;
    resize(width, height, devicePixelRatio);
    // A canvas with no size in CSS takes that of its pixels, and would grow without end.
    if (Math.abs(element.clientWidth - width) + Math.abs(element.clientHeight - height) > 1) {
      pin(width, height);
    }
  };
  if (element.clientWidth === 0) resize(element.width || 1, element.height || 1, 1);
  fit();
  const observer = new ResizeObserver(fit);
  observer.observe(element);
  // Zooming the page changes the pixel ratio, and may leave the canvas's size as it was.
  addEventListener("resize", fit);
  return () => {
    observer.disconnect();
    removeEventListener("resize", fit);
  };
}

/** The host for pages and workers. `wasmUrl` is for a `core.wasm` that has been moved. */
export function browserHost(wasmUrl?: string | URL): Host {
  return {
    instantiate: instantiator(wasmUrl ?? new URL("../wasm/core.wasm", import.meta.url)),
    fetchBytes: async (url) => new Uint8Array(await (await download(url)).arrayBuffer()),
    fetchText: async (url) => (await download(url)).text(),
    fetchPicture,
    watchSize,
    requestFrame: (callback) => requestAnimationFrame(callback),
    now: () => performance.now(),
  };
}

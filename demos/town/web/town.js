// Loads the town's module and its files, and gives it a canvas and the page's events.

import { connect, imports, Page } from "./wasm/town.js";

const EVENTS = ["pointerdown", "pointermove", "pointerup", "pointercancel", "wheel"];

async function download(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`${path}: the server answered ${response.status}.`);
  return response;
}

async function pixelsOf(file) {
  const picture = await createImageBitmap(await (await download(`assets/${file}`)).blob());
  const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  context.drawImage(picture, 0, 0);
  return context.getImageData(0, 0, picture.width, picture.height);
}

/** Gives the page, and `load`, which fetches the textures that it has asked for. */
export async function openTown(canvas, editManifest = () => {}) {
  const module = WebAssembly.instantiateStreaming(download("wasm/town.wasm"), imports);
  const manifest = await (await download("assets/lissom-manifest.json")).json();
  const compiled = async (path) =>
    new Uint8Array(await (await download(`assets/${manifest.compiled[path].file}`)).arrayBuffer());
  const files = await Promise.all(["town.tmx", "walker_ske.json"].map(compiled));
  connect((await module).instance.exports);
  editManifest(manifest);

  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) throw new Error("This browser gives no WebGL 2.");
  const size = () => [canvas.clientWidth || 1, canvas.clientHeight || 1];
  const page = new Page(gl, JSON.stringify(manifest), ...files, ...size());
  const fit = () => {
    const ratio = Math.min(devicePixelRatio, 2);
    page.resize(...size(), ratio);
    [canvas.width, canvas.height] = size().map((side) => Math.round(side * ratio));
  };
  fit();
  addEventListener("resize", fit);
  canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
  canvas.addEventListener("webglcontextrestored", () => page.restore(gl));
  for (const kind of EVENTS) {
    canvas.addEventListener(kind, (event) => {
      event.preventDefault();
      if (kind === "pointerdown") canvas.setPointerCapture(event.pointerId);
      const zoom = 1.002 ** -(event.deltaY ?? 0);
      page.input(kind, event.pointerId ?? 0, event.offsetX, event.offsetY, zoom);
    });
  }

  const supply = async (file) => {
    const { width, height, data } = await pixelsOf(file);
    page.supply(file, width, height, data);
  };
  const load = () => {
    const loading = [];
    for (let file = page.wanted(); file; file = page.wanted()) loading.push(supply(file));
    return Promise.all(loading);
  };
  return { page, gl, load };
}

// `lissom/3d` in Chromium. What it draws is tested on the Rust side.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { examples } from "../manual/pages.mjs";
import { bundle, ROOT } from "../render/harness.mjs";
import { inPage, mounts, openPage, origin, project } from "../render/session.mjs";

/** Waits for a page to show a pixel of about this colour. */
async function assertShows(page, colour) {
  for (let tries = 0; tries < 50; tries++) {
    const { data } = PNG.sync.read(await page.screenshot({ timeout: 120_000 }));
    for (let at = 0; at < data.length; at += 4) {
      if (colour.every((level, part) => Math.abs(data[at + part] - level) < 4)) return;
    }
    await page.waitForTimeout(100);
  }
  assert.fail(`${colour} never showed`);
}

test("the manual's example runs as Vite builds it, and 2D games carry none of it", async (t) => {
  const files = await bundle(project, examples("docs/3d.md", "ts")[0], {
    entryFileNames: "entry.js",
  });
  mounts.assets = path.join(project, "built/assets");
  fs.mkdirSync(mounts.assets, { recursive: true });
  for (const [name, bytes] of Object.entries(files))
    fs.writeFileSync(path.join(project, "built", name), bytes);
  fs.writeFileSync(
    path.join(project, "built/index.html"),
    '<body><script type="module" src="entry.js"></script>',
  );
  const page = await openPage(t, {
    url: `${origin}/built/index.html`,
    viewport: { width: 320, height: 170 },
  });
  await assertShows(page, [0x28, 0xc8, 0xff]);

  const flat = await bundle(project, 'import { createScene } from "lissom"; createScene();');
  const all = Buffer.concat(Object.values(flat).map((file) => Buffer.from(file)));
  for (const word of ["to_clip", "Goldberg", "add_object"]) assert(!all.includes(word), word);
});

test("objects change singly and in bulk, are picked, and lie beneath sprites in any framebuffer", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid }) => {
    const { module3d, World } = await import("lissom/3d");
    const scene = await newScene({
      module: module3d("/node_modules/lissom/dist/wasm/core3d.wasm"),
    });
    const [world, seen] = [new World(scene), {}];
    const gl = world.context;
    const pixel = (x, y) => {
      scene.render();
      const bytes = new Uint8Array(4);
      gl.readPixels(x, 149 - y, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      return bytes.join();
    };
    const square = world.addMesh({
      positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
      indices: [0, 1, 2, 0, 2, 3],
    });
    const plain = world.addMaterial({ lit: false });
    const near = world.add(square, plain, { position: [0, 0, -5], colour: 0xff0000 });
    const far = world.add(square, plain, {
      position: [0, 0, -9],
      scale: [4, 3, 1],
      colour: 0x00ff00,
    });
    scene.add(scene.addImage(solid(4, 4, [0, 0, 255, 255])), { x: 90, y: 70 });
    seen.first = [pixel(100, 75), pixel(50, 75), pixel(91, 71), scene.stats.drawCalls];
    seen.picked = [world.pickGaze().distance, world.pick(50, 75).object === far, world.pick(1, 1)];

    world.setPositions([0, 0, -2], far.index);
    world.setColours([9, 8, 7, 255], far.index);
    seen.moved = [pixel(100, 75), far.position, far.colour];
    far.destroy();
    plain.set({ opacity: 0.2 });
    seen.faded = [pixel(100, 75), world.pickRay([0, 0, 1], [0, 0, -3]).object === near];

    // A headset's framebuffer, and its eyes: the right one is far enough over to miss the square.
    const [framebuffer, storage] = [gl.createFramebuffer(), gl.createRenderbuffer()];
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.bindRenderbuffer(gl.RENDERBUFFER, storage);
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, 200, 150);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, storage);
    world.setFramebuffer(framebuffer);
    const projection = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0];
    world.setEyes(
      [0, -3].map((x) => ({ view: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1], projection })),
    );
    seen.stereo = [pixel(50, 75), pixel(150, 75), pixel(120, 75), world.stats.drawCallsPerEye];
    seen.isInFramebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING) === framebuffer;

    const calls = [
      () => far.position,
      () => world.addMesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 1.5] }),
      () => world.add(square, plain, { position: [1, 2] }),
      () => world.addMaterial({ color: 1 }),
      () => world.setScales([1, 1, 1], 7),
      () => world.setViewer({ near: 0 }),
      () => new World(scene),
    ];
    seen.errors = calls.map((call) => {
      try {
        return call();
      } catch (error) {
        return error.message;
      }
    });
    return seen;
  });
  assert.deepEqual(seen.first, ["255,0,0,255", "0,255,0,255", "0,0,255,255", 2]);
  assert.deepEqual(seen.picked, [5, true, undefined]);
  assert.deepEqual(seen.moved, ["9,8,7,255", [0, 0, -2], 0x090807]);
  assert.deepEqual(seen.faded, ["51,0,0,255", true]);
  assert.deepEqual(seen.stereo, ["51,0,0,255", "0,0,0,255", "51,0,0,255", 1]);
  assert(seen.isInFramebuffer);
  const causes = [
    /removed/,
    /beyond its last vertex/,
    /finite/,
    /no setting called color/,
    /indices/,
    /near/,
    /already/,
  ];
  for (const [at, cause] of causes.entries()) assert.match(seen.errors[at], cause);
});

test("a scene that was made without the module says so", async (t) => {
  const message = await inPage(t, async ({ newScene }) => {
    const { World } = await import("lissom/3d");
    return newScene()
      .then((scene) => new World(scene))
      .catch((error) => error.message);
  });
  assert.match(message, /module3d/);
});

test("the demo's switches change what it draws", async (t) => {
  mounts.network = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "demos/network");
  const page = await openPage(t, {
    url: `${origin}/network/index.html`,
    viewport: { width: 480, height: 270 },
  });
  page.setDefaultTimeout(120_000);
  const triangles = async (change) => {
    await page.evaluate(async (change) => {
      const { elements } = document.forms[0];
      for (const [name, value] of Object.entries(change))
        elements[name][value === true ? "checked" : "value"] = value;
      document.forms[0].dispatchEvent(new Event("change"));
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }, change);
    return Number((await page.textContent("output")).match(/(\d+) triangles and 2 draw calls/)[1]);
  };
  await page.getByText("draw calls").waitFor();
  const [high, low] = [await triangles({ detail: "3" }), await triangles({ detail: "1" })];
  assert(high > low, `${high} against ${low}`);
  assert((await triangles({ glow: true })) < low, "a real glow needs no halos");
  assert.notEqual(await triangles({ stereo: true }), low);
});

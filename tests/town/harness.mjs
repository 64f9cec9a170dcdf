// Opens the town demo in Chromium with its clock stopped, for the tests and the benchmark.

import fs from "node:fs";
import path from "node:path";
import { ROOT, serve } from "../render/harness.mjs";

const SITE = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "demos/town/site");

export async function serveTown() {
  if (!fs.existsSync(SITE))
    throw new Error("The town is not built. Run `cargo xtask town --build`.");
  return serve(SITE, { bench: path.join(ROOT, "bench/render") });
}

/**
 * Gives a tab whose `window` has `town`, `gl`, `play(seconds)` and `show()`. With `rectangles`, no
 * tile is drawn as a diamond.
 */
export async function openTown(browser, origin, { rectangles = false, ...options }) {
  const tab = await browser.newPage(options);
  await tab.route("**/main.js", (route) => route.fulfill({ contentType: "text/javascript" }));
  await tab.goto(`${origin}/index.html`);
  await tab.evaluate(async (rectangles) => {
    const { openTown } = await import("/town.js");
    const { page, gl, load } = await openTown(document.querySelector("canvas"), ({ images }) => {
      for (const image of rectangles ? Object.values(images) : []) delete image.outline;
    });
    document.querySelector("p").hidden = true;
    const play = (seconds) => {
      for (let frame = 0; frame < 20 * seconds; frame++) page.update(1 / 20);
    };
    const show = async () => {
      page.draw();
      await load();
      page.draw();
    };
    Object.assign(window, { town: page, gl, play, show });
  }, rectangles);
  return tab;
}

/** Counts the coats that the tiles give all pixels, at several points of the tour. */
function countCoats() {
  const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
  let coats = 0;
  for (const seconds of [0, 2, 5, 9, 14]) {
    town.tour(seconds);
    town.draw();
    gl.readPixels(
      0,
      0,
      gl.drawingBufferWidth,
      gl.drawingBufferHeight,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      pixels,
    );
    // Each coat adds 4 to blue.
    for (let at = 2; at < pixels.length; at += 4) coats += pixels[at] / 4;
  }
  return coats;
}

/** The pixels that the map's tiles fill, over what they fill as rectangles. */
export async function measureFill(browser, origin, options) {
  const coats = [];
  for (const rectangles of [false, true]) {
    const tab = await openTown(browser, origin, { ...options, rectangles });
    await tab.evaluate(() => town.showFill() ?? show());
    coats.push(await tab.evaluate(countCoats));
    await tab.close();
  }
  return coats[0] / coats[1];
}

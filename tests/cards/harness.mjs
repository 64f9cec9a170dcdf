// Builds the card game, serves it, and opens it in Chromium.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { ROOT, serve } from "../render/harness.mjs";

const FOLDER = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "demos/cards");

/** Where a picture of each screen is kept. */
export const PICTURES = path.join(FOLDER, "pictures");

/** Returns the game's address. */
export async function buildCards() {
  const script = path.join(ROOT, "demos/cards/build.mjs");
  execFileSync(process.execPath, [script, FOLDER], { stdio: ["ignore", 2, 2] });
  const mounts = { page: path.join(ROOT, "tests/cards/page") };
  return `${await serve(path.join(FOLDER, "out"), mounts)}/index.html`;
}

/** Opens the game on its home screen. */
export async function openCards(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 700, height: 640 }, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.type() === "error" || /INVALID_/.test(message.text())) faults.push(message.text());
  });
  page.setDefaultTimeout(120_000);
  await page.addInitScript({ path: path.join(ROOT, "tests/cards/page/ledger.js") });
  const failed = new Promise((_, reject) => page.once("pageerror", reject));
  await Promise.race([failed, page.goto(url).then(() => page.waitForFunction("window.game"))]);

  /** Runs a function in the page with the tools of `play.js`, which stop the game's own loop. */
  const run = (play, argument = null) =>
    page.evaluate(
      `import("/page/play.js").then((tools) => (${play})(tools, ${JSON.stringify(argument)}))`,
    );
  const setTier = async (tier) => {
    await page.getByLabel(tier).check();
    await page.waitForFunction(`game.tier.tier === "${tier}"`);
  };
  return { page, faults, run, setTier };
}

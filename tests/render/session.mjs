// One browser and one installed package for all the tests of a file.

import assert from "node:assert/strict";
import path from "node:path";
import { after } from "node:test";
import { launchWithWebGl, newProject, ROOT, serve } from "./harness.mjs";

export const project = newProject();
export const mounts = { page: path.join(ROOT, "tests/render/page") };
export const origin = await serve(project, mounts);
const browser = await launchWithWebGl();
after(() => browser.close());

/** Opens a page for one test, which fails if the page throws or WebGL complains. */
export async function openPage(test, { url = origin, ...options } = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "console",
    (message) => /INVALID_|GL ERROR/.test(message.text()) && faults.push(message.text()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Runs a function in a page. It is given the tools of `page/kit.js`, and `argument`. */
export async function inPage(test, run, argument = null) {
  const page = await openPage(test);
  return page.evaluate(
    `import("/page/kit.js").then((kit) => (${run})(kit, ${JSON.stringify(argument)}))`,
  );
}

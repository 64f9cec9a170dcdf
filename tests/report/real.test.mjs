// Checks a report that `lissom build` wrote, where LISSOM_REPORT names its index.html.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { launchBrowser, loadedWidths, openFile, rowCount } from "./harness.mjs";

const index = process.env.LISSOM_REPORT;
const skip = !index && "set LISSOM_REPORT to the index.html of a real report";

test("a real report lists every file and shows both pictures", { skip }, async (t) => {
  const { files } = JSON.parse(fs.readFileSync(path.join(path.dirname(index), "report.json")));
  assert(
    files.some((file) => file.preview),
    "This report has no previews. Build a game that has images.",
  );
  const browser = await launchBrowser();
  try {
    const page = await openFile(t, browser, path.resolve(index));
    assert.equal(await rowCount(page), files.length);
    await page.locator("#quality .picture").first().click();
    assert.equal((await loadedWidths(page)).length, 2);
  } finally {
    await browser.close();
  }
});

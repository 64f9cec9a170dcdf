// Assembles the page as the build does, and opens it in Chromium from a file:// URL.

import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const PAGE_FOLDER = new URL("../../crates/lissom-build/src/report/page/", import.meta.url);
const BROWSER_NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function assemble(report) {
  const read = (name) => fs.readFileSync(new URL(name, PAGE_FOLDER), "utf8");
  const parts = fs.readdirSync(PAGE_FOLDER).filter((name) => name.endsWith(".js"));
  const scripts = [...parts.filter((name) => name !== "main.js").sort(), "main.js"];
  // Functions, because a replacement string would give `$` a meaning.
  return read("index.html")
    .replace("/*STYLE*/", () => read("style.css"))
    .replace("/*SCRIPT*/", () => scripts.map(read).join(""))
    .replace("/*REPORT*/", () => JSON.stringify(report).replaceAll("<", "\\u003c"));
}

export function launchBrowser(graphics = ["--disable-gpu"]) {
  const onPath = process.env.PATH.split(path.delimiter)
    .flatMap((folder) => BROWSER_NAMES.map((name) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
  const executablePath = process.env.CHROMIUM || onPath;
  assert(executablePath, "Chromium is not on PATH. Install it, or set CHROMIUM to its full path.");
  return chromium.launch({ executablePath, args: [...graphics, "--disable-quic"] });
}

/** Opens a report for one test, which fails if the page logs an error or uses the network. */
export async function openFile(test, browser, file, { allowedError } = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on(
    "request",
    (request) => /^(file|data):/.test(request.url()) || faults.push(request.url()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(
      faults.filter((fault) => !allowedError?.test(fault)),
      [],
    );
  });
  await page.goto(pathToFileURL(file).href);
  await settled(page);
  return page;
}

/** Writes `report` and its `pictures` (contents by file name) to a fresh folder, and opens it. */
export function openReport(test, browser, report, { pictures, ...options }) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-report-"));
  test.after(() => fs.rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ ...pictures, "index.html": assemble(report) })) {
    fs.writeFileSync(path.join(folder, name), content);
  }
  return openFile(test, browser, path.join(folder, "index.html"), options);
}

/** Waits for two frames, by when scroll and resize handlers have run. */
export function settled(page) {
  return page.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
  });
}

/** Rows in the file table, drawn or not. */
export async function rowCount(page) {
  return Number(await page.getByRole("grid").getAttribute("aria-rowcount")) - 1;
}

/** The natural widths of the viewer's pictures. Rejects if one cannot be decoded. */
export function loadedWidths(page) {
  return page.locator(".stage img").evaluateAll(async (pictures) => {
    await Promise.all(pictures.map((picture) => picture.decode()));
    return pictures.map((picture) => picture.naturalWidth);
  });
}

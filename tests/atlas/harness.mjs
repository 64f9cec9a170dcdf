// Runs the `lissom` command on files that a test makes, and serves its output to a real engine.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const MODULES = new URL("../../node_modules/", import.meta.url);

/** The option that skips a test when there is no command to run. */
export const needsLissom = { skip: !process.env.LISSOM_BIN && "LISSOM_BIN is not set" };

/** Runs a subcommand on `files` (contents by name), and returns the output folder. */
export function runLissom(test, files, subcommand, ...options) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-atlas-"));
  test.after(() => fs.rmSync(scratch, { recursive: true }));
  const [source, out, cache] = ["source", "out", "cache"].map((name) => path.join(scratch, name));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(source, name)), { recursive: true });
    fs.writeFileSync(path.join(source, name), content);
  }
  const folders = [source, "--out", out, "--cache", cache];
  execFileSync(process.env.LISSOM_BIN, [subcommand, ...folders, ...options], { stdio: "pipe" });
  return out;
}

export function readJson(folder, name) {
  return JSON.parse(fs.readFileSync(path.join(folder, name), "utf8"));
}

/** Does a loader's work: makes each file of a target's output answer to its logical path. */
export function restoreLogicalPaths(out) {
  const { files, images, textures } = readJson(out, "lissom-manifest.json");
  const pages = Object.entries(images).map(([name, image]) => [
    name,
    textures[image.texture].plain,
  ]);
  for (const [name, { file }] of [...Object.entries(files), ...pages]) {
    fs.copyFileSync(path.join(out, file), path.join(out, name));
  }
}

/** Opens an empty page beside the files of `folder`, with an engine's script loaded. */
export async function openEngine(test, browser, folder, script) {
  const server = http.createServer((request, response) => {
    const file = path.join(folder, new URL(request.url, "http://localhost").pathname);
    const isFile = fs.statSync(file, { throwIfNoEntry: false })?.isFile();
    response.end(isFile ? fs.readFileSync(file) : "<!doctype html><body>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  test.after(async () => {
    await page.close();
    server.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.addScriptTag({ path: fileURLToPath(new URL(script, MODULES)) });
  return page;
}

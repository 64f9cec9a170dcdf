// A folder to build games in, and a server whose folder and answers a test can change.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { picture, toPng } from "../atlas/pictures.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };
const cache = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-engines-cache-"));
process.on("exit", () => fs.rmSync(cache, { recursive: true, force: true }));

/** Smooth colours that differ in every corner, which ASTC and WebP both do well. */
export function gradient(width, height, blue = 0, alpha = 255) {
  const level = (at, side) => Math.round((255 * at) / side);
  return picture(width, height, (x, y) => [level(x, width), level(y, height), blue, alpha]);
}

export const png = (...args) => toPng(gradient(...args));

export class Desk {
  constructor(test) {
    this.test = test;
    this.root = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-engines-"));
    test.after(() => fs.rmSync(this.root, { recursive: true }));
  }

  write(folder, files) {
    for (const [name, content] of Object.entries(files)) {
      const file = path.join(this.root, folder, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, content);
    }
    return this;
  }

  /** Every file below a folder, by its path from there. */
  read(folder) {
    const top = path.join(this.root, folder);
    const names = fs.readdirSync(top, { recursive: true }).sort();
    const files = names.filter((name) => fs.statSync(path.join(top, name)).isFile());
    return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(top, name))]));
  }

  run(line) {
    const options = { cwd: this.root, encoding: "utf8" };
    const { status, stdout, stderr } = spawnSync(process.env.LISSOM_BIN, line.split(" "), options);
    return { passed: status === 0, said: stdout + stderr };
  }

  tryBuild(flags, out = "out") {
    return this.run(`build game -o ${out} --cache ${cache} ${flags}`.trim());
  }

  build(flags, out = "out") {
    const { passed, said } = this.tryBuild(flags, out);
    assert(passed, said);
    const report = JSON.parse(fs.readFileSync(path.join(this.root, `${out}-report/report.json`)));
    return { said, report, files: this.read(out) };
  }

  /** Serves `site.folder` under a prefix. `site.tamper` may change an answer, and `site.isDown` cuts all. */
  async serve(folder) {
    const site = { folder, asked: [], isDown: false, tamper: (_, bytes) => bytes };
    const server = http.createServer((request, response) => {
      if (site.isDown) return request.socket.destroy();
      const { pathname } = new URL(request.url, "http://localhost");
      const name = decodeURIComponent(pathname).replace(/^\/games\/mine\//, "") || "index.html";
      const file = path.join(this.root, site.folder, name);
      if (name !== "/favicon.ico") site.asked.push(name);
      if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
        return response.writeHead(404).end();
      const type = TYPES[path.extname(name)] ?? "application/octet-stream";
      response.writeHead(200, {
        "Content-Type": type,
        "Cache-Control": "no-store",
        ...site.headers,
      });
      response.end(site.tamper(name, fs.readFileSync(file)));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.test.after(() => server.close().closeAllConnections());
    return Object.assign(site, { url: `http://127.0.0.1:${server.address().port}/games/mine/` });
  }
}

/** A page in a profile of its own. The test fails if it throws. */
export async function newPage(test, browser, options = {}) {
  const context = await browser.newContext({ viewport: { width: 128, height: 128 }, ...options });
  const [page, faults] = [await context.newPage(), []];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => faults.push(error.message));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** Waits until the worker of the page's own release is in charge. */
export async function awaitWorker(page) {
  const isReady = async () => {
    const mark = /lissom-site-\w+/.exec(document.documentElement.innerHTML)[0];
    const keys = await Promise.all(
      (await caches.keys()).map(async (name) => (await caches.open(name)).keys()),
    );
    const marks = keys.flat().filter((key) => key.url.includes("?lissom-site-"));
    return (
      navigator.serviceWorker.controller?.state === "activated" &&
      marks.length === 1 &&
      marks[0].url.endsWith(mark)
    );
  };
  for (let tries = 0; !(await page.evaluate(isReady)); tries++) {
    assert(tries < 600, "the worker never took over");
    await page.waitForTimeout(200);
  }
}

export const fromModules = (name) =>
  fs.readFileSync(new URL(`../../node_modules/${name}`, import.meta.url));

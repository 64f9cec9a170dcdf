// Installs the packed npm package as a user would, and serves it to Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import zlib from "node:zlib";
import { launchBrowser } from "../report/harness.mjs";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** Chromium with WebGL in software, so that no GPU is needed. */
export function launchWithWebGl() {
  return launchBrowser(["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]);
}

/** Makes a project folder that has the package in its `node_modules`. It goes when the process ends. */
export function newProject() {
  const packed = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "npm");
  if (!fs.existsSync(packed)) throw new Error("The package is not built. Run `cargo xtask npm`.");
  const project = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-render-"));
  process.on("exit", () => fs.rmSync(project, { recursive: true, force: true }));
  fs.writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
  const tarball = path.join(packed, fs.readdirSync(packed)[0]);
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", "--silent", tarball], {
    cwd: project,
  });
  return project;
}

/** An empty page whose import map finds each of the package's entry points. */
function emptyPage(project) {
  const { exports } = JSON.parse(
    fs.readFileSync(path.join(project, "node_modules/lissom/package.json")),
  );
  const entries = Object.entries(exports).filter(([, entry]) => entry.default);
  const imports = entries.map(([name, entry]) => [
    `lissom${name.slice(1)}`,
    `/node_modules/lissom/${entry.default}`,
  ]);
  const map = JSON.stringify({ imports: Object.fromEntries(imports) });
  return `<!doctype html><script type="importmap">${map}</script><body style="margin: 0">`;
}

/** Serves a project on loopback, with other folders under the first parts of the path that name them. */
export async function serve(project, mounts = {}) {
  const server = http.createServer((request, response) => {
    const [first, ...rest] = decodeURI(new URL(request.url, "http://localhost").pathname)
      .slice(1)
      .split("/");
    const file = mounts[first]
      ? path.join(mounts[first], ...rest)
      : path.join(project, first, ...rest);
    if (first === "") {
      response.writeHead(200, { "Content-Type": "text/html" }).end(emptyPage(project));
    } else if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
      const type = TYPES[path.extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type }).end(fs.readFileSync(file));
    } else {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** Bundles a script of a project with Vite, and returns the files by name. */
export async function bundle(project, source, output = {}) {
  const { build } = await import("vite");
  const input = path.join(project, "entry.js");
  fs.writeFileSync(input, source);
  const rolldownOptions = { input, output };
  const built = await build({
    root: project,
    logLevel: "error",
    build: { write: false, modulePreload: false, rolldownOptions },
  });
  return Object.fromEntries(built.output.map((file) => [file.fileName, file.code ?? file.source]));
}

/** What a page downloads for some exports: each file of Vite's build, compressed by itself. */
export async function brotliKb(project, exports, unfetched = /^$/) {
  const lines = Object.entries(exports).map(
    ([name, entry]) => `import { ${name} } from "${entry}"; window.${name} = ${name};`,
  );
  const built = Object.entries(await bundle(project, lines.join("\n")));
  const files = built.filter(([name]) => !unfetched.test(name)).map(([, file]) => file);
  return files.reduce((bytes, file) => bytes + zlib.brotliCompressSync(file).length, 0) / 1000;
}

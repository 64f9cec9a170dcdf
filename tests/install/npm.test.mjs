// The packages of `cargo xtask dist`, installed in fresh projects: the command, and the runtime under Vite.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import test, { describe } from "node:test";
import { build, createServer, preview } from "vite";
import { launchWithWebGl, newProject, ROOT } from "../render/harness.mjs";
import { newFolder, run, start } from "./harness.mjs";

const DIST = process.env.LISSOM_DIST ?? path.join(ROOT, "target/dist");
const { version } = JSON.parse(fs.readFileSync(path.join(ROOT, "npm/package.json")));
const HOLDER = `@lissom/cli-${process.platform}-${process.arch}`;

/** A project with an npm cache of its own, whose registry is `registry` or else out of reach. */
function freshProject(registry) {
  const [folder, cache] = [newFolder(), newFolder()];
  fs.writeFileSync(path.join(folder, "package.json"), '{ "name": "game", "type": "module" }');
  const source = registry ? `registry=${registry}\nnoproxy=127.0.0.1` : "offline=true";
  const quiet = "audit=false\nfund=false\nupdate-notifier=false";
  fs.writeFileSync(path.join(folder, ".npmrc"), `${source}\ncache=${cache}\n${quiet}\n`);
  return folder;
}

/** A registry on loopback that has the packed files, and nothing else. */
async function startRegistry(t) {
  const files = fs.readdirSync(DIST).filter((name) => name.endsWith(".tgz"));
  const described = files.map((file) => ({
    file,
    ...JSON.parse(execFileSync("tar", ["-xzOf", path.join(DIST, file), "package/package.json"])),
  }));
  const server = http.createServer((request, response) => {
    const name = decodeURIComponent(request.url.slice(1));
    if (files.includes(name)) return response.end(fs.readFileSync(path.join(DIST, name)));
    const found = described.find((it) => it.name === name);
    if (!found) return response.writeHead(404).end("{}");
    const dist = { tarball: `http://${request.headers.host}/${found.file}` };
    const versions = { [version]: { ...found, dist } };
    response.end(JSON.stringify({ name, "dist-tags": { latest: version }, versions }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Starts every entry point that has a module, and tells which modules it got to run. */
const GAME = `
  import { createScene } from "lissom";
  import { module3d } from "lissom/3d";
  import { astcDecoder } from "lissom/astc";
  import { createAudio } from "lissom/audio";
  import { createPathfinder } from "lissom/path";
  import { createRedDots } from "lissom/reddot";
  import { loadSkeleton } from "lissom/skeleton";
  import { openStream } from "lissom/stream";
  import { detectTier } from "lissom/tier";

  const started = [];
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (response, imports) => {
    const result = await instantiateStreaming(response, imports);
    started.push(/([a-z3]+)[^/]*\\.wasm/.exec(response.url)[1]);
    return result;
  };
  const options = location.hash ? { module: module3d() } : {};
  window.started = (async () => {
    await createScene(document.querySelector("canvas"), options);
    await createAudio();
    await createPathfinder({ width: 4, height: 4 });
    await detectTier();
    // These load their modules first, and then find that the project has no files for them.
    await Promise.allSettled([
      astcDecoder()(new Uint8Array(), false, 1, 1),
      createRedDots({ table: new Uint8Array() }),
      loadSkeleton({ compiled() {} }, "hero"),
      openStream(),
    ]);
    return started.sort();
  })();`;

async function assertModulesStart(browser, url) {
  const others = ["astc", "audio", "path", "reddot", "skeleton", "stream", "tier"];
  const asked = [];
  for (const [hash, core] of [
    ["", "core"],
    ["#3d", "core3d"],
  ]) {
    const page = await browser.newPage();
    page.on("request", (request) => asked.push(request.url()));
    await page.goto(url + hash);
    assert.deepEqual(await page.evaluate("window.started"), [core, ...others].sort());
    await page.close();
  }
  return asked;
}

const skip = !fs.existsSync(DIST) && "The packages are not packed. Run `cargo xtask dist`.";
describe("the packed packages", { skip }, () => {
  test("`npm install lissom` brings the command, with its exit codes and signals", async (t) => {
    const project = freshProject(await startRegistry(t));
    await run("npm install --save-dev --ignore-scripts lissom", project);
    assert.equal(await run("npx --no lissom -- --version", project), `lissom ${version}\n`);
    assert.equal((await start("npx --no lissom build", project).ended).code, 2);
    assert.equal((await start("npx --no lissom check nowhere", project).ended).code, 1);

    const serve = async (signal) => {
      const server = start("node_modules/.bin/lissom serve . --port 0", project);
      const url = await server.says(/http:\S+/);
      server.child.kill(signal);
      const ended = await server.ended;
      await assert.rejects(fetch(url), "the command outlived its launcher");
      return ended;
    };
    for (const signal of ["SIGINT", "SIGTERM"]) {
      const { code, said } = await serve(signal);
      assert(code === 0 && said.includes("for 0 requests"), said);
    }
    assert.equal((await serve("SIGHUP")).signal, "SIGHUP");

    await run("npm ci --omit optional", project);
    const { code, said } = await start("npx --no lissom init", project).ended;
    assert(code === 1 && said.includes(`${HOLDER}, which holds the command, is not`), said);
  });

  test("the tarballs make a Vite project that runs, builds and shrinks", async (t) => {
    const project = freshProject();
    await run(`npm install --save-dev "${DIST}"/*.tgz`, project);
    await run("npm ci", project);
    fs.writeFileSync(path.join(project, "main.js"), GAME);
    const page = '<canvas></canvas><script type="module" src="main.js"></script>';
    fs.writeFileSync(path.join(project, "index.html"), page);
    const browser = await launchWithWebGl();
    t.after(() => browser.close());
    const [config, local] = [
      { root: project, logLevel: "error" },
      { host: "127.0.0.1", port: 0 },
    ];

    const development = await (await createServer({ ...config, server: local })).listen();
    t.after(() => development.close());
    const asked = await assertModulesStart(browser, development.resolvedUrls.local[0]);
    assert(asked.some((url) => url.includes("/.vite/deps/lissom_audio.js")));

    await build(config);
    assert.match(await run("npx --no lissom build dist -o out --cache cache", project), /total/);
    const shrunk = await preview({ ...config, build: { outDir: "out" }, preview: local });
    t.after(() => shrunk.close());
    await assertModulesStart(browser, shrunk.resolvedUrls.local[0]);
  });
});

test("the runtime's tarball installs alone, and says where the command is", async () => {
  const project = newProject();
  await run("npm ci --offline --no-audit", project);
  const { code, said } = await start("npx --no lissom init", project).ended;
  assert(code === 1 && said.includes("cargo xtask dist"), said);
});

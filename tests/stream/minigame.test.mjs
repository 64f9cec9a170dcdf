// The loader in a mock mini-game host: a context with nothing of the web, over a real disk and HTTP.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import vm from "node:vm";
import { needsLissom } from "../atlas/harness.mjs";
import { bundle, newProject, ROOT } from "../render/harness.mjs";
import { gameFiles, offline, scratchFolder, split, startCdn } from "./harness.mjs";

const project = newProject();
fs.copyFileSync(path.join(ROOT, "tests/stream/minigame-game.ts"), path.join(project, "game.ts"));
const entry = 'import { launch } from "./game.ts"; globalThis.launch = launch;';
const [script, ...others] = Object.values(await bundle(project, entry, { format: "iife" }));
const wasm = fs.readFileSync(path.join(project, "node_modules/lissom/dist/wasm/stream.wasm"));

const USER = "wxfile://usr";
const splitGame = (t, version) =>
  split(t, gameFiles(version), "title.json\nfilm.dat", "minigame", "20kB");

/** A phone with a package installed. Its host refuses to rename over a file, as it may. */
function newPhone(t, out) {
  const [user, phone] = [scratchFolder(t), { isFull: false }];
  phone.at = (name) =>
    name.startsWith(USER) ? user + name.slice(USER.length) : path.join(out, "package", name);
  const { at } = phone;
  const call = (work) => (options) =>
    setImmediate(() => {
      let result;
      try {
        result = work(options);
      } catch (error) {
        return options.fail({ errMsg: error.message });
      }
      options.success(result);
    });
  const files = {
    mkdir: call(({ dirPath }) => fs.mkdirSync(at(dirPath))),
    readdir: call(({ dirPath }) => ({ files: fs.readdirSync(at(dirPath)) })),
    readFile: call(({ filePath }) => ({
      data: new Uint8Array(fs.readFileSync(at(filePath))).buffer,
    })),
    unlink: call(({ filePath }) => fs.unlinkSync(at(filePath))),
    rename: call(({ oldPath, newPath }) => {
      assert(!fs.existsSync(at(newPath)));
      fs.renameSync(at(oldPath), at(newPath));
    }),
    writeFile: call(({ filePath, data }) => {
      assert(!phone.isFull, "the maximum size of the file storage limit is exceeded");
      fs.writeFileSync(at(filePath), new Uint8Array(data));
    }),
  };
  const request = ({ url, header, success, fail }) => {
    const controller = new AbortController();
    fetch(url, { headers: header, signal: controller.signal })
      .then(async (response) => ({
        statusCode: response.status,
        data: await response.arrayBuffer(),
      }))
      .then(success, fail);
    return controller;
  };
  phone.launch = async (options) => {
    const context = vm.createContext({
      wx: { env: { USER_DATA_PATH: USER }, getFileSystemManager: () => files, request },
      WXWebAssembly: { instantiate: (_, imports) => WebAssembly.instantiate(wasm, imports) },
      setTimeout,
      clearTimeout,
    });
    vm.runInContext(`WebAssembly = BigInt = FinalizationRegistry = undefined; ${script}`, context);
    const stream = await context.launch({ updateWaitMs: 600_000, attempts: 2, ...options });
    t.after(() => stream.close());
    return stream;
  };
  return phone;
}

test(
  "a mini-game starts offline, streams the rest, and keeps its updates",
  needsLissom,
  async (t) => {
    assert.deepEqual(others, []);
    const out = splitGame(t, 1);
    const [phone, cdn] = [newPhone(t, out), await startCdn(t, path.join(out, "cdn"))];
    cdn.fault = offline;
    let stream = await phone.launch({ cdn: cdn.url });
    assert.equal(await stream.text("title.json"), gameFiles(1)["title.json"]);
    await assert.rejects(stream.bytes("film.dat"), /film.dat could not be loaded.*connection/);
    stream.close();

    for (const version of [1, 2]) {
      Object.assign(cdn, { fault: undefined, folder: path.join(splitGame(t, version), "cdn") });
      stream = await phone.launch({ cdn: cdn.url });
      const file = fs.readFileSync(phone.at(await stream.url("film.dat")));
      assert(file.equals(gameFiles(version)["film.dat"]));
      await stream.idle();
      stream.close();
    }
    assert(cdn.log.filter(({ first }) => first > 100_000).length > 2, "long files come in slices");

    cdn.fault = offline;
    stream = await phone.launch({ cdn: cdn.url });
    assert.equal((await stream.json("title.json")).version, 2);
  },
);

test(
  "with its storage full, it still gives every file and an address for it",
  needsLissom,
  async (t) => {
    const out = splitGame(t, 1);
    const [phone, cdn] = [newPhone(t, out), await startCdn(t, path.join(out, "cdn"))];
    phone.isFull = true;
    const stream = await phone.launch({ cdn: cdn.url });
    await stream.idle();
    assert(stream.progress.downloadedBytes < 400_000, "it stops fetching what it cannot keep");
    const address = await stream.url("extra/one two.dat");
    const expected = Buffer.from(gameFiles(1)["extra/one two.dat"]).toString("base64");
    assert.equal(address, `data:application/octet-stream;base64,${expected}`);
  },
);

test(
  "it follows what the command publishes, signed and encrypted, and its rollback",
  needsLissom,
  async (t) => {
    const [outs, place] = [[1, 2].map((version) => splitGame(t, version)), scratchFolder(t)];
    const [phone, cdn, key] = [newPhone(t, outs[0]), await startCdn(t, place), "5a".repeat(32)];
    const env = { ...process.env, LISSOM_SIGNING_KEY: "a5".repeat(32), LISSOM_ENCRYPTION_KEY: key };
    const lissom = (...words) =>
      execFileSync(process.env.LISSOM_BIN, words, { env, encoding: "utf8" });
    const [publicKey] = lissom("keys", "--public").match(/[0-9a-f]{64}/);
    for (const [words, sequence, version] of [
      [["publish", outs[0]], 1, 1],
      [["publish", outs[1]], 2, 2],
      [["rollback"], 3, 1],
    ]) {
      lissom(...words, "--to", place);
      const stream = await phone.launch({ cdn: cdn.url, publicKey, key });
      assert.deepEqual(
        [stream.release.sequence, (await stream.json("title.json")).version],
        [sequence, version],
      );
      assert(Buffer.from(await stream.bytes("film.dat")).equals(gameFiles(version)["film.dat"]));
      await stream.idle();
      stream.close();
    }
  },
);

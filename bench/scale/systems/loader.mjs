// `lissom/stream/minigame` on three games, in a host whose network and disk are in memory.

import assert from "node:assert/strict";
import { openStream } from "../../../npm/dist/stream/minigame.js";
import { memory } from "../../../npm/dist/wasm/stream.js";
import { wasmFile } from "../../../tests/render/modules.mjs";
import { inputs, inRounds, print } from "./jobs.mjs";

const [FILE_BYTES, LOOK_UPS, HANDFUL] = [200, 10_000, 10];

function readGame(bytes) {
  let end = bytes.indexOf("\n") + 1;
  const [paths, lengths] = JSON.parse(bytes.subarray(0, end));
  const take = ([path, length]) => {
    end += length;
    return [path, bytes.subarray(end - length, end)];
  };
  return { paths, cdns: lengths.map((files) => new Map(files.map(take))) };
}

function open(disk, cdn, quotaBytes = 1e12) {
  const files = {
    mkdir: ({ success }) => success(),
    readdir: ({ dirPath, success }) =>
      success({ files: Array.from(disk.keys(), (path) => path.slice(dirPath.length + 1)) }),
    readFile: ({ filePath, success, fail }) =>
      disk.has(filePath) ? success({ data: disk.get(filePath) }) : fail(),
    writeFile({ data, success }) {
      files.unfinished = data;
      success();
    },
    rename: ({ newPath, success }) => success(disk.set(newPath, files.unfinished)),
    unlink: ({ filePath, success }) => success(disk.delete(filePath)),
  };
  const request = ({ url, header, success }) => {
    const [first = 0, last = Infinity] = header.Range?.match(/\d+/g).map(Number) ?? [];
    const data = cdn.get(url.slice("cdn/".length)).subarray(first, last + 1);
    setImmediate(success, { data, statusCode: header.Range ? 206 : 200 });
    return { abort() {} };
  };
  const api = { env: { USER_DATA_PATH: "" }, getFileSystemManager: () => files, request };
  return openStream({ api, wasm: wasmFile("stream"), cdn: "cdn", quotaBytes, onProgress() {} });
}

async function finish(stream) {
  await stream.idle();
  const { priority, background } = stream.progress;
  assert([priority, background].every((share) => share.doneBytes === share.totalBytes));
  stream.close();
}

const get = (stream, paths) => Promise.all(paths.map((path) => stream.bytes(path)));

const games = inputs().map(readGame);
await inRounds(2, games, async (time, { paths, cdns: [old, changed] }) => {
  const [disk, count] = [new Map(), paths.length];
  await time("ts_loader_download", count, "file", async () => {
    const stream = await open(disk, old);
    await get(stream, paths.slice(count / 4, count / 4 + HANDFUL));
    await finish(stream);
  });
  const stream = await time("ts_loader_start", count, "file", async () => {
    const stream = await open(disk, old);
    await stream.bytes(paths[0]);
    return stream;
  });
  await stream.idle();
  await time("ts_loader_look_up", LOOK_UPS, "look-up", async () => {
    for (let at = 0; at < LOOK_UPS; at++)
      await stream.bytes(paths[Math.floor(((at % 100) * count) / 100)]);
  });
  stream.close();
  await time("ts_loader_update", count, "file", async () => finish(await open(disk, changed)));
  await time("ts_loader_evict", count, "file", async () => {
    const stream = await open(disk, changed, Math.floor((count * FILE_BYTES) / 3) + 80 * count);
    // Reads from this disk never yield to the network, so the files would all be read before any left.
    await stream.idle();
    for (let at = count - HANDFUL; at > 0; at -= HANDFUL) {
      stream.prefetch(paths.slice(at - HANDFUL, at));
      await get(stream, paths.slice(at, at + HANDFUL));
    }
    stream.close();
  });
});
print({ loader_bytes_for_each_file: memory().byteLength / games[2].paths.length });

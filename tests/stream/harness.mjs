// Splits games with the real command, and serves them from a CDN that can misbehave.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { runLissom } from "../atlas/harness.mjs";

export function scratchFolder(test) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-stream-"));
  test.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** Bytes that do not compress, the same in every run. */
export function noise(seed, length) {
  let state = seed;
  return Uint8Array.from({ length }, () => {
    state = (state * 48271) % 2147483647;
    return state >> 8;
  });
}

/** A game whose title screen fits a first package of 20 kB, and whose film does not. */
export function gameFiles(version) {
  return {
    "title.json": JSON.stringify({ version, text: "水".repeat(3000) }),
    "film.dat": noise(version, 700_000),
    "extra/one two.dat": noise(7, 1000),
  };
}

/** Builds and splits `files`, and returns the output folder. */
export function split(test, files, trace, target, firstPackage) {
  const traceFile = path.join(scratchFolder(test), "trace.txt");
  fs.writeFileSync(traceFile, trace);
  const options = ["--target", target, "--trace", traceFile, "--first-package", firstPackage];
  return runLissom(test, files, "build", ...options);
}

/**
 * Another origin, which allows no preflight and shows no header. `fault` may answer in its place,
 * and says whether it did.
 */
export async function startCdn(test, folder) {
  const cdn = { folder, log: [], fault: undefined };
  const server = http.createServer((request, response) => {
    const file = path.join(cdn.folder, new URL(request.url, "http://localhost").pathname);
    response.setHeader("Access-Control-Allow-Origin", "*");
    if (request.method !== "GET" || !fs.existsSync(file)) return response.writeHead(404).end();
    const [first = 0, last = Infinity] = request.headers.range?.match(/\d+/g).map(Number) ?? [];
    const body = fs.readFileSync(file).subarray(first, last + 1);
    cdn.log.push({ first, bytes: body.length });
    response.statusCode = request.headers.range ? 206 : 200;
    if (!cdn.fault?.(response, body)) response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return Object.assign(cdn, { url: `http://127.0.0.1:${server.address().port}` });
}

export const offline = (response) => response.destroy();

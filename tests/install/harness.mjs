// Runs commands as a user's shell would: in a folder outside the checkout.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export function newFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-install-"));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a line of shell. Nothing that `npm test` or a developer has set reaches it. */
export function start(line, cwd, variables = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|LISSOM_)/i.test(name));
  const env = { ...Object.fromEntries(inherited), ...variables };
  const child = spawn("sh", ["-c", `exec ${line}`], { cwd, env });
  const job = { child, said: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding("utf8").on("data", (text) => (job.said += text));
  job.ended = once(child, "close").then(([code, signal]) => ({ code, signal, said: job.said }));
  /** The first match in what it prints. */
  job.says = async (pattern) => {
    while (!pattern.test(job.said)) {
      const [printed, ended] = [once(child.stdout, "data"), job.ended.then(() => "ended")];
      assert.notEqual(await Promise.race([printed, ended]), "ended", `${line}:\n${job.said}`);
    }
    return pattern.exec(job.said)[0];
  };
  return job;
}

/** Runs a line that must succeed, and returns what it printed. */
export async function run(line, cwd, variables) {
  const { code, said } = await start(line, cwd, variables).ended;
  assert.equal(code, 0, `${line}:\n${said}`);
  return said;
}

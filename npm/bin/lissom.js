#!/usr/bin/env node
// `npx lissom`: runs the native command, which npm has installed in a package for this platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);
const platform = `${process.platform}-${process.arch}`;
const holder = `@lissom/cli-${platform}`;
const isWindows = process.platform === "win32";

/** @param {string} fault @returns {never} */
function fail(fault) {
  console.error(`error: ${fault}`);
  console.error("On any system, `cargo install --locked lissom-cli` compiles the command.");
  process.exit(1);
}

function find() {
  try {
    return require.resolve(`${holder}/lissom${isWindows ? ".exe" : ""}`);
  } catch {
    const { optionalDependencies = {} } = require("../package.json");
    return fail(
      holder in optionalDependencies
        ? `${holder}, which holds the command, is not installed. Install again with optional dependencies. On Linux it needs glibc, which Alpine lacks.`
        : `this copy of the package has no command for ${platform}. In Lissom's repository, \`cargo xtask dist\` packs one that has.`,
    );
  }
}

const child = spawn(find(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", ({ message }) => fail(`the command in ${holder} cannot start: ${message}.`));

const SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"];
// Windows sends Ctrl-C to the command too, and passing it on there would kill it outright.
for (const signal of SIGNALS) process.on(signal, () => isWindows || child.kill(signal));

child.on("exit", (code, signal) => {
  if (signal === null) process.exit(code);
  // A shell stops its script only if this ends by the signal too. The code is for those that Node ignores.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal).kill(process.pid, signal);
});

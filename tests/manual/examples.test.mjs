// Every code block of the manual, taken from its page. A block in a language with no check fails.
//
// A Rust block is a whole program, which `build.rs` compiles. A TypeScript block may use what
// `given.d.ts` declares. The files that either names come from `game.mjs`.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { before, describe, test } from "node:test";
import { promisify } from "node:util";
import { needsLissom, readJson } from "../atlas/harness.mjs";
import { ROOT } from "../render/harness.mjs";
import { origin, project } from "../render/session.mjs";
import { write } from "./game.mjs";
import { PAGES } from "./pages.mjs";
import { compileScripts } from "./scripts.mjs";
import { Desk } from "./shell.mjs";

/** The tests of installing, of the whole journey and of the first sprite run these. */
const RUN_ELSEWHERE = /^docs\/(install\.md|tutorial\.md|typescript\.md html)/;

const RUST = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/examples/manual");
const FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf";

const manual = PAGES.filter(({ name }) => /README|^docs/.test(name));
const blocks = manual.flatMap((page) => page.blocks);
const desks = new Map();
let desk, checkScript;

/** Leaves the game in the project's folder as its sources, as a target's output and as a split. */
async function buildGame() {
  desk = new Desk(project);
  await desk.run("lissom build game -o out --target mobile --strict");
  await desk.run("lissom build game -o split --target mobile --first-package 4MB");
  await desk.run("cp -r game/* . && cp -r out/* split/package .");
  await desk.run("lissom reddot reddot.csv -o reddot.bin");
  for (const name of ["latin.ttf", "cjk.otf"]) fs.copyFileSync(FONT, path.join(project, name));
}

/** Writes a block to a file, which a command must accept. */
function accept(file, { code }, line) {
  write(project, { [file]: code });
  return desk.run(line);
}

function keysOf(value) {
  if (typeof value !== "object") return [];
  return Object.entries(value).flatMap(([key, inner]) => [key, ...keysOf(inner)]);
}

const CHECKS = {
  ts: (t, block) => checkScript(t, block),

  async rust(_, { place, flags }) {
    const compiled = execFileSync(RUST, { encoding: "utf8" }).split("\n");
    assert(compiled.includes(place), `${RUST} is older than the page. Run \`cargo test\`.`);
    // Those need a window or speakers.
    if (flags.includes("no_run")) return;
    const env = { ...desk.options.env, CDN: `${origin}/split/cdn` };
    await promisify(execFile)(RUST, [place], { ...desk.options, env });
  },

  async sh(_, { page, code }) {
    if (!desks.has(page)) desks.set(page, await Desk.forPage(page));
    await desks.get(page).follow(code);
  },

  toml(_, block) {
    if (!block.code.includes("[dependencies]"))
      return accept(
        "page.toml",
        block,
        "lissom build art/ui -o set --target web --config page.toml",
      );
    const manifest = fs.readFileSync(path.join(ROOT, "crates/lissom-host/Cargo.toml"), "utf8");
    for (const feature of JSON.parse(block.code.match(/features = (\[.*\])/)[1]))
      assert(manifest.includes(`\n${feature} = [`), feature);
  },

  csv: (_, block) => accept("page.csv", block, "lissom reddot page.csv"),

  /** An excerpt of a manifest, whose fields the format must have. */
  json(_, { code }) {
    const format = fs.readFileSync(path.join(ROOT, "crates/lissom-format/src/manifest.rs"), "utf8");
    const fields = keysOf(JSON.parse(code)).filter((key) => /^[a-z_]+$/.test(key));
    assert.deepEqual(
      fields.filter((field) => !format.includes(`pub ${field}:`)),
      [],
    );
    assert.equal(JSON.parse(code).version, readJson(project, "lissom-manifest.json").version);
  },

  /** A trace starts with a comment. Other text is what a program prints, or a diagram. */
  text: (_, block) =>
    block.code.startsWith("#") &&
    accept("page.txt", block, "lissom build game -o traced --target web --trace page.txt"),
};

describe("the manual", needsLissom, () => {
  before(async () => {
    await buildGame();
    checkScript = compileScripts(blocks.filter(({ language }) => language === "ts"));
  });

  for (const block of blocks) {
    const { page, place, language } = block;
    if (RUN_ELSEWHERE.test(`${page} ${language}`)) continue;
    test(`${place}, in ${language}`, (t) => {
      assert(Object.hasOwn(CHECKS, language), `Nothing checks a block of \`${language}\`.`);
      return CHECKS[language](t, block);
    });
  }
});

// What the manual points at outside its code blocks: pages, headings, pictures, calls and flags.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { ROOT } from "../render/harness.mjs";
import { PAGES } from "./pages.mjs";

/** As GitHub makes them. */
function anchors({ prose }) {
  return [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function links({ name, prose }) {
  return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, file, anchor]) => ({
    from: name,
    file: file ? path.posix.join(path.posix.dirname(name), file) : name,
    anchor,
  }));
}

test("every link leads to a file, and to a heading in it", () => {
  const isBroken = ({ file, anchor }) => {
    const page = PAGES.find(({ name }) => name === file);
    return anchor
      ? !(page && anchors(page).includes(anchor))
      : !fs.existsSync(path.join(ROOT, file));
  };
  assert.deepEqual(PAGES.flatMap(links).filter(isBroken), []);
});

test("the README lists every page, and some page shows every picture", () => {
  const linked = (pages) => pages.flatMap(links).map(({ file }) => file);
  const [listed, shown] = [linked(PAGES.slice(0, 1)), linked(PAGES)];
  const files = fs.readdirSync(path.join(ROOT, "docs")).map((name) => `docs/${name}`);
  const lost = files.filter((file) => !(file.endsWith(".md") ? listed : shown).includes(file));
  assert.deepEqual(lost, []);
});

test("every call, option and flag that a topic names is in the source", () => {
  const OF_OTHER_TOOLS = /node_modules|getPixel|_static|all_features|ignore_certificate_errors/;
  const files = ["crates", "npm/src"].flatMap((folder) =>
    fs
      .readdirSync(path.join(ROOT, folder), { recursive: true })
      .map((name) => path.join(ROOT, folder, name)),
  );
  const sources = files.filter((file) => /\.(rs|ts)$/.test(file));
  const known = new Set(sources.flatMap((file) => fs.readFileSync(file, "utf8").match(/\w+/g)));
  const topics = PAGES.filter(({ name }) => /^docs\/(?!benchmarks|install)/.test(name));
  const unknown = topics.flatMap(({ name, prose }) => {
    const code = (prose.match(/`[^`]+`/g) ?? []).join(" ");
    const asFields = code.replace(/--([a-z-]+)/g, (_, flag) => flag.replaceAll("-", "_"));
    const words = asFields.match(/\b[a-z]+[A-Z_]\w+/g) ?? [];
    return words
      .filter((word) => !known.has(word) && !OF_OTHER_TOOLS.test(word))
      .map((word) => `${name}: ${word}`);
  });
  assert.deepEqual(unknown, []);
});

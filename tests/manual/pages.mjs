// The manual's pages, as their code blocks and the prose around those.

import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../render/harness.mjs";

const FENCED = /^( *)(`{3,}|~{3,})(.*)\n([\s\S]*?)^ *\2$/gm;

function read(name) {
  const text = fs.readFileSync(path.join(ROOT, name), "utf8");
  const blocks = [...text.matchAll(FENCED)].map(({ 3: info, 4: code, index }) => {
    const [language, ...flags] = info.split(",");
    const line = text.slice(0, index).split("\n").length;
    return { page: name, line, place: `${name}:${line}`, language, flags, code };
  });
  return { name, blocks, prose: text.replace(FENCED, "") };
}

const topics = fs.readdirSync(path.join(ROOT, "docs")).filter((name) => name.endsWith(".md"));

export const PAGES = ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "npm/README.md"]
  .concat(topics.map((name) => `docs/${name}`))
  .map(read);

/** The code of a page's blocks in one language. */
export function examples(page, language) {
  const { blocks } = PAGES.find(({ name }) => name === page);
  return blocks.filter((block) => block.language === language).map(({ code }) => code);
}

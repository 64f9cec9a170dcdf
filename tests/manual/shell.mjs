// Runs the manual's command lines, each page's in order in a folder of its own.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { cocosBuild } from "../engines/cocos-builds.mjs";
import { ROOT } from "../render/harness.mjs";
import { project } from "../render/session.mjs";
import { ART, GAME, WEB_GAME, write } from "./game.mjs";
import { examples } from "./pages.mjs";

const USE_ITS_SETTINGS = "cp page.toml lissom.toml";

/** What a page takes its reader to have done. */
const BEFORE = {
  "docs/astc.md": "git init",
  "docs/split.md": "echo hero.png > trace.txt",
  "docs/serve.md": "lissom build game -o out",
  "docs/report.md": "lissom build game -o last --report last-release",
  "docs/targets.md": USE_ITS_SETTINGS,
  "docs/tiers.md": USE_ITS_SETTINGS,
  "docs/pixi.md": USE_ITS_SETTINGS,
  "docs/phaser.md": USE_ITS_SETTINGS,
  "docs/publish.md": `echo hero.png > trace.txt && for version in 1 2 3; do
    lissom publish game --to s3://games/mine && echo $version > game/version; done &&
    lissom build game -o out`,
};

/** The first that matches a line takes it. */
const LINES = [
  [/^lissom serve /, (desk, line) => desk.serve(line)],
  // Booting each game twice would take longer than all else here. Its own tests do that.
  [/^lissom verify /, (desk, line) => desk.run(`${line} --help`)],
  [/^(lissom|vite|rolldown|set) /, (desk, line) => desk.run(line)],
  [/^npm install .* lissom$/, () => assertHas("npm/package.json", '"name": "lissom"')],
  [/^cargo xtask /, (_, line) => assertHas("xtask/src/main.rs", `("${line.split(" ")[2]}"`)],
  [/^cargo run .*--example window /, () => assertHas("xtask/src/test.rs", "examples/window")],
  [
    /^cargo install .*--path /,
    (_, line) => assertHas(`${line.split(" ").at(-1)}/Cargo.toml`, "[[bin]]"),
  ],
];

function assertHas(file, text) {
  assert(fs.readFileSync(path.join(ROOT, file), "utf8").includes(text), `${file} lacks ${text}`);
}

/** A block's commands, each on one line, as they are called with the tools on the path. */
function commandsOf(code) {
  const lines = code.replaceAll("\\\n", "").split("\n");
  return lines.map((line) => line.replace(/(^|\s)#.*|npx /g, "").trim()).filter(Boolean);
}

const bin = path.join(project, "bin");
fs.mkdirSync(bin);
fs.symlinkSync(path.resolve(process.env.LISSOM_BIN ?? "."), path.join(bin, "lissom"));

/** A studio's folder, with a game under each name that the manual uses. */
export class Desk {
  constructor(folder) {
    this.folder = folder;
    const PATH = [bin, path.join(ROOT, "node_modules/.bin"), process.env.PATH].join(path.delimiter);
    const env = { PATH, HOME: folder, XDG_CACHE_HOME: path.join(project, "cache"), N: "1" };
    this.options = { cwd: folder, env, timeout: 300_000 };

    const images = { hero: { file: ART["hero.png"] } };
    const folders = {
      ".": { "index.html": WEB_GAME["index.html"], "reddot.csv": GAME["reddot.csv"] },
      game: GAME,
      art: ART,
      public: ART,
      dist: WEB_GAME,
      "build/web-mobile": cocosBuild({ images }),
      "build/wechatgame": cocosBuild({ images, platform: "wechatgame" }),
    };
    for (const [name, files] of Object.entries(folders)) write(path.join(folder, name), files);
    fs.cpSync(path.join(ROOT, "sample"), path.join(folder, "sample"), { recursive: true });
  }

  /** One with a page's first script and all its settings saved in it. */
  static async forPage(page) {
    const desk = new Desk(fs.mkdtempSync(path.join(project, "desk-")));
    const [[script = ""], settings] = [examples(page, "ts"), examples(page, "toml").join("")];
    write(desk.folder, { "src/game.ts": script, "page.toml": settings });
    await desk.run(BEFORE[page] ?? "true");
    return desk;
  }

  async follow(code) {
    for (const line of commandsOf(code)) {
      const [, take] = LINES.find(([pattern]) => pattern.test(line)) ?? [];
      assert(take, `Nothing checks \`${line}\`. Add it to LINES in tests/manual/shell.mjs.`);
      await take(this, line);
    }
  }

  /** Buckets and absolute paths become folders here. Exported variables last to the next line. */
  run(line) {
    const local = line.replace(/ (s3:\/)?\//g, " elsewhere/");
    const script = `set -e; touch .exported; . ./.exported; ${local} || exit; export -p > .exported`;
    return promisify(execFile)("sh", ["-c", script], this.options);
  }

  /** Opens the game's page, and presses Ctrl-C. */
  async serve(line) {
    const server = spawn("sh", ["-c", `exec ${line} --port 0`], this.options);
    const closed = once(server, "close");
    let said = "";
    const address = new Promise((resolve) => {
      for (const stream of [server.stdout, server.stderr]) {
        stream.on("data", (text) => {
          said += text;
          const [url] = said.match(/http:\/\/127\S+\/(?=\s)/) ?? [];
          if (url) resolve(url);
        });
      }
    });
    try {
      const response = await fetch(
        await Promise.race([address, closed.then(() => assert.fail(said))]),
      );
      assert.match(await response.text(), /<!doctype/);
    } finally {
      server.kill("SIGINT");
      await closed;
    }
  }
}

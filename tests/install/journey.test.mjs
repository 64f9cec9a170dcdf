// Follows docs/tutorial.md: runs its commands, looks for the output that it shows, and does in
// Chromium what it asks the reader to do.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { awaitWorker, newPage } from "../engines/harness.mjs";
import { ROOT } from "../render/harness.mjs";
import { launchBrowser } from "../report/harness.mjs";
import { newFolder, run, start } from "./harness.mjs";

function readSteps() {
  const sections = fs.readFileSync(path.join(ROOT, "docs/tutorial.md"), "utf8").split(/^## \d\. /m);
  return sections.slice(1).map((section) => {
    const lines = (kind) =>
      [...section.matchAll(new RegExp(`\`\`\`${kind}\n(.*?)\n\`\`\``, "gs"))].flatMap((block) =>
        block[1].split("\n"),
      );
    return { title: section.split("\n")[0], commands: lines("sh"), shown: lines("text") };
  });
}

/** A line without what varies: hashes, times, sizes and shares. Counts stay. */
const shape = (line) =>
  line
    .replace(/\b[\da-f]{8}\b|\d{4}-\S+ \S+|\d+\.\d kB|\d+%/g, "…")
    .replace(/ +/g, " ")
    .trim();

/** A terminal in a copy of the checkout, with a cache of its own. */
class Terminal {
  constructor(t) {
    this.t = t;
    const home = newFolder();
    this.folder = path.join(home, "lissom");
    fs.cpSync(path.join(ROOT, "sample"), path.join(this.folder, "sample"), { recursive: true });
    const bin = path.dirname(path.resolve(process.env.LISSOM_BIN));
    this.variables = { PATH: bin + path.delimiter + process.env.PATH, XDG_CACHE_HOME: home };
  }

  /** Returns what a line prints. A server is left running, on any port that is free. */
  async type(line) {
    if (line.startsWith("cd ")) this.folder = path.resolve(this.folder, line.slice(3));
    else if (line.startsWith("lissom serve")) await this.serve(line.replace(/ --port \d+/, ""));
    else return run(line, this.folder, this.variables);
    return "";
  }

  async serve(line) {
    const server = start(`${line} --port 0`, this.folder, this.variables);
    this.t.after(() => server.child.kill());
    Object.assign(this, { server, url: await server.says(/http:\S+/) });
  }

  async pressCtrlC() {
    this.server.child.kill("SIGINT");
    const { code, said } = await this.server.ended;
    assert.equal(code, 0, said);
    return said;
  }

  read(name) {
    return fs.readFileSync(path.join(this.folder, name), "utf8");
  }
}

/** Runs in the page: notes the colour at the heart of the first lantern, wherever it is drawn. */
function watchFirstLantern() {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  let drawn = 0;
  window.lantern = new Promise((resolve) => {
    CanvasRenderingContext2D.prototype.drawImage = function (...image) {
      drawImage.apply(this, image);
      // The sky, the hills and its glow come first.
      if (++drawn !== 4) return;
      const [, x, y, width, height] = image;
      const [red, green] = this.getImageData(x + width / 2, y + height / 2, 1, 1).data;
      resolve(red > green ? "red" : "jade");
    };
  });
}

test("the tutorial works as it is written", needsLissom, async (t) => {
  const [terminal, browser] = [new Terminal(t), await launchBrowser()];
  const openWindow = async () => {
    const page = await newPage(t, browser, { viewport: { width: 720, height: 480 } });
    await page.addInitScript(watchFirstLantern);
    return page;
  };
  const [recorder, player] = [await openWindow(), await openWindow()];
  t.after(() => browser.close());
  const lanternIn = async (page) => page.goto(terminal.url).then(() => page.evaluate("lantern"));

  /** What the player's browser has asked the server for, but for icons. */
  const fetched = [];
  player.context().on("requestfinished", async (request) => {
    const name = request.url().replace(terminal.url, "").replace(/\?.*/, "");
    const isFromServer = !(await request.response()).fromServiceWorker();
    if (isFromServer && !/^(blob|data):|favicon/.test(name)) fetched.push(name);
  });
  const packs = () => new Set(fetched.filter((name) => name.startsWith("lissom-release/")));

  const assertPlaysOffline = async (colour) => {
    await awaitWorker(player);
    const pages = () => fetched.filter((name) => name === "").length;
    const pagesBefore = pages();
    await player.context().setOffline(true);
    assert.equal(await lanternIn(player), colour);
    assert.equal(pages(), pagesBefore, "the page came from the network");
    const originals = fetched.filter((name) => /^(art|sound)\/|\.json$/.test(name));
    assert.deepEqual(originals, []);
    await player.context().setOffline(false);
  };

  const byHand = {
    async Record() {
      assert.equal(await lanternIn(recorder), "red");
      await recorder.waitForTimeout(3000);
      let hasChimed = false;
      recorder.on("response", (response) => (hasChimed ||= response.url().includes("chime")));
      // Lanterns rise, so this taps along the first one's path until it is there.
      for (let taps = 0; !hasChimed; taps++) {
        assert(taps < 5000, "no tap hit a lantern");
        await recorder.mouse.click(50, (taps * 40) % 480);
      }
      await recorder.close();
      const said = await terminal.pressCtrlC();
      assert.match(terminal.read("trace.txt"), /ms +sound\/chime.ogg\n$/);
      return said;
    },
    async "Play on a slow network"() {
      assert.equal(await lanternIn(player), "red");
      await assertPlaysOffline("red");
      assert.equal(packs().size, 2);
    },
    async "Change a file, and publish again"() {
      fetched.length = 0;
      assert.equal(await lanternIn(player), "jade");
      await assertPlaysOffline("jade");
      assert.equal(packs().size, 1, "only the pack that changed is fetched");
    },
    async "Roll back"() {
      assert.equal(await lanternIn(player), "red");
      await assertPlaysOffline("red");
      await terminal.pressCtrlC();
    },
  };

  const steps = readSteps();
  assert(Object.keys(byHand).every((title) => steps.some((step) => step.title === title)));
  for (const { title, commands, shown } of steps) {
    let said = "";
    for (const line of commands) said += await terminal.type(line);
    said += (await byHand[title]?.()) ?? "";
    const printed = said.split("\n").map(shape);
    for (const line of shown) assert(printed.includes(shape(line)), `${title}: ${line}\n${said}`);
  }
});

// Drives the page on made-up reports.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { file, image, largeReport, PICTURES, reportOf, smallReport } from "./fixtures.mjs";
import { launchBrowser, loadedWidths, openReport, rowCount, settled } from "./harness.mjs";

const MOST_ELEMENTS = 3000;

const browser = await launchBrowser();
after(() => browser.close());

const open = (t, report, options) =>
  openReport(t, browser, report, { pictures: PICTURES, ...options });
const texts = (page, selector) => page.locator(selector).allTextContents();
const text = (page, selector) => page.locator(selector).textContent();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const rowPaths = (page) => texts(page, "[role=rowgroup] .path");
const tile = (page, path) => page.locator(`.tile[aria-label^="${path} ·"]`);
const viewedPath = (page) => text(page, "dialog[open] .details b");
const pictureBox = (page, side) => page.locator(`.layer.${side} img`).boundingBox();
const styleOf = (page, selector, property) =>
  page.locator(selector).evaluate((element, name) => getComputedStyle(element)[name], property);

async function openViewer(t, report = smallReport(), options = {}) {
  const page = await open(t, report, options);
  await page.locator("#quality .picture").first().click();
  return page;
}

async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function drag(page, x, y, dx, dy) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + dx, y + dy, { steps: 2 });
  await page.mouse.up();
}

test("the headline gives size, zipped size and GPU memory in decimal units", async (t) => {
  const page = await open(t, smallReport());
  assert.deepEqual(await texts(page, ".amount b"), ["1.10 MB", "990 kB", "6.14 kB"]);
  assert.deepEqual(await texts(page, ".amount span"), ["−45%", "−45%", "−75%"]);
  const images = await texts(page, "tbody tr:first-child td");
  assert.deepEqual(images.slice(1), ["3", "1.00 MB", "200 kB", "−80%", "900 kB → 180 kB"]);
});

test("rounding never gives 1000 kB, and empty files never give NaN", async (t) => {
  const page = await open(t, reportOf([file("a", 999_900, 999_900), file("b", 0, 0)]));
  assert.equal((await texts(page, ".amount b"))[0], "1.00 MB");
  assert.doesNotMatch(await page.locator("main").innerHTML(), /NaN|Infinity|undefined/);
});

test("an empty report says so and has no other sections", async (t) => {
  const page = await open(t, reportOf([], { pages: null, warnings: null, suggestions: [] }));
  assert.equal(await text(page, ".empty"), "This build holds no files.");
  assert.deepEqual(await texts(page, "h2"), []);
});

test("warnings, notes and left-out files are all listed", async (t) => {
  const warnings = Array.from({ length: 30 }, (_, index) => `Warning ${index}.`);
  const left_out = [{ path: ".env", reason: "It may hold secrets." }];
  const page = await open(t, smallReport({ warnings, notes: ["A note."], left_out }));
  await press(page, "Show more (26 left)");
  assert.deepEqual(await texts(page, "#warnings li"), warnings);
  assert.deepEqual(await texts(page, "#notes li"), ["A note."]);
  assert.deepEqual(await texts(page, "#left-out li"), [".env: It may hold secrets."]);
});

test("the theme follows the system until the user picks one", async (t) => {
  const page = await open(t, smallReport());
  const background = () => styleOf(page, "body", "backgroundColor");
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator(".top").getByLabel("light").check();
  assert.equal(await background(), light);
});

test("file names stay text wherever they appear", async (t) => {
  const names = [
    "</script><!--<script>.png",
    "<img src=x onerror=console.error(1)>.png",
    "__proto__/constructor/toString",
    "__proto__/__proto__",
    "角色/主 角  '\"&amp;.PNG",
    "$& /*REPORT*/ /*SCRIPT*/.png",
  ];
  const files = names.map((name, index) =>
    image(name, 9000, 1000 - index, 80 + index, { reason: name, duplicate_of: names[index - 1] }),
  );
  const report = reportOf(files, {
    game: names[1],
    warnings: names,
    left_out: names.map((name) => ({ path: name, reason: name })),
    suggestions: names.map((path) => ({ path, scale: 0.5, score: 90 })),
    pages: names.map((name) => ({ name, width: 1, height: 1, sprites: 1, occupancy: 1, bytes: 1 })),
  });
  const page = await openViewer(t, report);
  for (const name of names) {
    assert.equal(await viewedPath(page), name);
    await press(page, "Next");
  }
  assert.equal(await text(page, "h1"), names[1]);
  assert.deepEqual(await rowPaths(page), names);
  assert.match(await tile(page, "__proto__/").getAttribute("aria-label"), /2 files/);
  assert.equal(await page.locator("[onerror]").count(), 0);
});

test("treemap areas follow the sizes on the chosen side", async (t) => {
  const page = await open(t, smallReport());
  async function percentOfMap(path) {
    const [part, map] = [
      await tile(page, path).boundingBox(),
      await page.locator(".map").boundingBox(),
    ];
    return Math.round((100 * part.width * part.height) / (map.width * map.height));
  }
  assert.deepEqual([await percentOfMap("ui/"), await percentOfMap("music/")], [18, 45]);
  await page.getByRole("radio", { name: "before" }).check();
  assert.deepEqual([await percentOfMap("ui/"), await percentOfMap("music/")], [50, 30]);
});

test("treemap colours tell saved, unchanged and grown files apart", async (t) => {
  const page = await open(
    t,
    reportOf([file("a", 900, 100), file("b", 100, 100), file("c", 9, 100)]),
  );
  const colours = await page
    .locator(".tile")
    .evaluateAll((tiles) => tiles.map((each) => getComputedStyle(each).backgroundColor));
  assert.equal(new Set(colours).size, 3);
});

test("the treemap goes into folders and out again, by mouse and by keyboard", async (t) => {
  const page = await open(t, smallReport());
  const trail = () => texts(page, ".crumbs button");
  await tile(page, "ui/icons/").click();
  assert.deepEqual(await trail(), ["orchard", "ui/", "icons/"]);
  await press(page, "List these files");
  assert.deepEqual(await rowPaths(page), ["ui/icons/coin9.png", "ui/icons/coin10.png"]);
  await press(page, "ui/");
  await pressKeys(page, "Backspace", "ArrowRight", "ArrowRight", "Enter");
  assert.deepEqual(await trail(), ["orchard", "ui/"]);
});

test("a treemap tile opens its image, or else its row", async (t) => {
  const page = await open(t, smallReport());
  await tile(page, "ui/title.png").click();
  assert.equal(await viewedPath(page), "ui/title.png");
  await pressKeys(page, "Escape");
  await tile(page, "readme.txt").click();
  assert.equal(await text(page, "[aria-selected=true] .path"), "readme.txt");
});

test("the table sorts names naturally, and missing scores last in both directions", async (t) => {
  const page = await open(t, smallReport());
  const scores = () => texts(page, "[role=gridcell]:nth-child(6)");
  await press(page, "Score");
  assert.deepEqual(await scores(), ["80.3", "91.5", "exact", "–", "–"]);
  await press(page, "Score");
  assert.deepEqual(await scores(), ["exact", "91.5", "80.3", "–", "–"]);
  await press(page, "Path");
  assert.deepEqual((await rowPaths(page)).slice(2, 4), [
    "ui/icons/coin9.png",
    "ui/icons/coin10.png",
  ]);
});

test("the table filters by words and by kind, and adds up what is left", async (t) => {
  const page = await open(t, smallReport());
  await page.getByLabel("Filter files").fill("COIN palette");
  assert.equal(await text(page, "#files output"), "2 files · 100 kB → 30.0 kB (−70%)");
  await page.getByLabel("Kind").selectOption("audio");
  assert.equal(await text(page, "#files output"), "No file matches");
  await page.getByLabel("Filter files").fill("");
  assert.deepEqual(await rowPaths(page), ["music/theme.ogg"]);
});

test("the keyboard goes from a row to the viewer and back", async (t) => {
  const page = await open(t, smallReport());
  await page.getByRole("grid").focus();
  await pressKeys(page, "End", "ArrowUp", "Enter");
  assert.equal(await viewedPath(page), "ui/icons/coin9.png");
  await pressKeys(page, "Escape", "ArrowUp");
  assert.equal(await text(page, "#files .details b"), "ui/title.png");
});

test("duplicates are grouped, most wasted bytes first, and shared outputs waste none", async (t) => {
  const copy = (source, of, bytes, more) =>
    file(source, bytes, bytes, { duplicate_of: of, ...more });
  const report = reportOf([
    ...[file("big", 500, 500), copy("big2", "big", 500)],
    ...[file("shared", 900, 900), copy("shared2", "shared", 900, { output: "shared" })],
    ...[file("many", 300, 300), copy("many2", "many", 300), copy("many3", "many", 300)],
  ]);
  const page = await open(t, report);
  const wasted = await texts(page, "#duplicates summary b");
  assert.deepEqual(wasted, ["600 B wasted", "500 B wasted", "0 B wasted"]);
  await page.locator("#duplicates summary").first().click();
  await settled(page);
  assert.deepEqual(await texts(page, "#duplicates .link"), ["many", "many2", "many3"]);
});

test("the viewer starts at the lowest score and steps both ways", async (t) => {
  const page = await openViewer(t);
  assert.equal(await viewedPath(page), "ui/title.png");
  await pressKeys(page, "ArrowRight");
  assert.equal(await viewedPath(page), "ui/icons/coin9.png");
  await press(page, "Previous");
  await press(page, "Previous");
  assert.equal(await text(page, ".counter"), "3 of 3");
});

test("a scaled picture is stretched to the logical size, stated or not", async (t) => {
  for (const size of [{}, { width: null, height: null }]) {
    const page = await openViewer(t, reportOf([image("a.png", 2, 1, 80, size)]));
    assert.deepEqual(await loadedWidths(page), [64, 32]);
    await press(page, "1:1");
    const box = await pictureBox(page, "after");
    assert.deepEqual([box.width, box.height], [64, 32]);
    assert.deepEqual(await pictureBox(page, "before"), box);
  }
});

test("zooming holds the point under the mouse and shows square pixels", async (t) => {
  const page = await openViewer(t);
  const rendering = () => styleOf(page, ".layer.after img", "imageRendering");
  await press(page, "1:1");
  assert.equal(await rendering(), "auto");
  const start = await pictureBox(page, "after");
  await page.mouse.move(start.x, start.y);
  await page.mouse.wheel(0, -300);
  await page.getByText("200%").waitFor();
  const end = await pictureBox(page, "after");
  assert.equal(end.width, 128);
  assert(Math.hypot(end.x - start.x, end.y - start.y) < 2);
  assert.equal(await rendering(), "pixelated");
});

test("dragging pans the pictures, unless it holds the divider", async (t) => {
  const page = await openViewer(t);
  const start = await pictureBox(page, "before");
  await drag(page, 300, 300, 40, -20);
  const panned = { ...start, x: start.x + 40, y: start.y - 20 };
  assert.deepEqual(await pictureBox(page, "before"), panned);

  const stage = await page.locator(".stage").boundingBox();
  await drag(page, stage.x + stage.width / 2, 300, stage.width / 4, 0);
  await page.getByLabel("Divider").press("ArrowLeft");
  assert.match(await styleOf(page, ".layer.after", "clipPath"), / 74%\)/);
  assert.deepEqual(await pictureBox(page, "before"), panned);
});

test("the background can be either of the judge's greys", async (t) => {
  const page = await openViewer(t);
  for (const [name, grey] of Object.entries({ dark: 26, light: 230 })) {
    await page.getByRole("dialog").getByLabel(name).check();
    const colour = await styleOf(page, ".layer.after", "backgroundColor");
    assert.equal(colour, `rgb(${grey}, ${grey}, ${grey})`);
  }
});

test("a missing picture is named, until the viewer moves on", async (t) => {
  const report = smallReport();
  report.files[2].preview.after = "gone.png";
  const page = await openViewer(t, report, { allowedError: /ERR_FILE_NOT_FOUND/ });
  assert.match(await text(page, ".problems > *"), /after picture could not be loaded.*gone\.png/);
  await press(page, "Next");
  assert.equal(await text(page, ".problems"), "");
});

test("ASTC, atlas and scaling sections appear only with their data", async (t) => {
  assert.deepEqual(await texts(await open(t, smallReport()), "h2"), [
    "Folders",
    "Quality",
    "Files",
  ]);

  const atlas = { name: "ui-0", width: 64, height: 32, sprites: 12, occupancy: 0.93, bytes: 5000 };
  const suggestions = [{ path: "ui/title.png", scale: 0.5, score: 91 }];
  const report = smallReport({ pages: [atlas], suggestions });
  for (const [index, block] of ["12x12", "4x4", "12x12"].entries()) {
    report.files[index].astc = { block, bytes: 100, score: 71.2, output: "a.astc" };
  }
  const page = await open(t, report);
  assert.deepEqual(await texts(page, "#astc b"), ["4x4", "12x12"]);
  assert.deepEqual(await texts(page, "#astc .column"), ["1", "2"]);
  assert.match(await text(page, "#atlases li"), /ui-0.*64×32.*12 sprites · 93% full/);
  assert.equal(await text(page, "#scaling code"), "scale = 0.5");
  await page.locator("#scaling .link").click();
  assert.equal(await viewedPath(page), "ui/title.png");
});

test("a phone-sized window never scrolls sideways", async (t) => {
  const page = await open(t, largeReport(100));
  await page.setViewportSize({ width: 360, height: 700 });
  await settled(page);
  assert(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
});

for (const count of [20_000, 100_000]) {
  test(`${count} files are all in reach, with few elements`, async (t) => {
    const report = largeReport(count);
    const page = await open(t, report);
    async function assertFewElements() {
      const elements = await page.locator("*").count();
      assert(elements < MOST_ELEMENTS, `the page holds ${elements} elements`);
    }
    assert.equal(await rowCount(page), count);
    await assertFewElements();

    await page.getByRole("grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
    await settled(page);
    const smallest = report.files.toSorted((a, b) => b.bytes_after - a.bytes_after).at(-1);
    assert.equal((await rowPaths(page)).at(-1), smallest.source);

    await tile(page, "frames/").press("Enter");
    await page.locator('.tile:not(.nested)[aria-label*=" more ·"]').click();
    assert.equal(await page.locator(".crumbs button").count(), 3);
    await press(page, "List these files");
    assert.equal(await rowCount(page), count / 2);
    await assertFewElements();
  });
}

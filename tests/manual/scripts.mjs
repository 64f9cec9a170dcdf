// Compiles the manual's TypeScript against the packed package, and runs it in Chromium.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "../render/harness.mjs";
import { openPage, origin, project } from "../render/session.mjs";
import { write } from "./game.mjs";

const IN_MINIGAME = /\bwx\b|WXWebAssembly/;
/** These have their types checked only. Other tests run their like in mock hosts. */
const NEEDS_MORE_THAN_CHROMIUM = new RegExp(`${IN_MINIGAME.source}|@esotericsoftware`);

const ENGINES = {
  "pixi.js": "/node_modules/pixi.js/dist/pixi.mjs",
  phaser: "/node_modules/phaser/dist/phaser.esm.js",
};

const fileOf = ({ place }) => place.replace(/\W/g, "_");
const isAbout = (block, error) => error.includes(`/${fileOf(block)}.ts(`);

for (const name of [...Object.keys(ENGINES), "vite", "minigame-api-typings", "@types"]) {
  fs.symlinkSync(path.join(ROOT, "node_modules", name), path.join(project, "node_modules", name));
}

function compileIn(folder, blocks, options, given) {
  const compilerOptions = {
    ...{ strict: true, skipLibCheck: true, target: "es2022", module: "preserve" },
    ...{ moduleDetection: "force", outDir: "../examples", ...options },
  };
  // Padded, so that the compiler's line numbers are the page's.
  const sources = blocks.map((block) => [
    `${fileOf(block)}.ts`,
    "\n".repeat(block.line) + block.code,
  ]);
  write(path.join(project, folder), {
    ...Object.fromEntries(sources),
    ...Object.fromEntries(
      given.map((name) => [name, fs.readFileSync(new URL(name, import.meta.url))]),
    ),
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  const tsc = path.join(ROOT, "node_modules/.bin/tsc");
  const { status, stdout } = spawnSync(tsc, ["--project", folder], {
    cwd: project,
    encoding: "utf8",
  });
  const errors = stdout.split("\n").filter((line) => /^\S/.test(line));
  assert.equal(status === 0, errors.length === 0);
  assert.deepEqual(
    errors.filter((error) => !blocks.some((block) => isAbout(block, error))),
    [],
  );
  return errors;
}

/** Compiles all blocks at once, and gives a function that checks and runs one. */
export function compileScripts(blocks) {
  const hosted = blocks.filter(({ code }) => IN_MINIGAME.test(code));
  const browsed = blocks.filter((block) => !hosted.includes(block));
  const errors = [
    ...compileIn("minigame", hosted, { lib: ["es2022"], types: ["minigame-api-typings"] }, []),
    ...compileIn("browser", browsed, { types: ["vite/client", "webxr"] }, [
      "given.d.ts",
      "spine.d.ts",
    ]),
  ];
  return async (test, block) => {
    assert.deepEqual(
      errors.filter((line) => isAbout(block, line)),
      [],
    );
    if (!NEEDS_MORE_THAN_CHROMIUM.test(block.code)) await run(test, block);
  };
}

/** Makes what `given.d.ts` declares, as far as an example uses it. */
async function provide(code) {
  const canvas = document.body.appendChild(document.createElement("canvas"));
  Object.assign(window, { canvas });
  if (!/\b(scene|assets)\b/.test(code.replace(/\/\/.*/g, "")) || code.includes("createScene"))
    return;
  const [{ createScene }, { loadAssets }] = [await import("lissom"), await import("lissom/assets")];
  const module = code.includes("lissom/3d") ? (await import("lissom/3d")).module3d() : undefined;
  const scene = await createScene(canvas, { module });
  Object.assign(window, { scene, assets: await loadAssets(scene, "out/lissom-manifest.json") });
}

async function run(test, block) {
  const code = fs
    .readFileSync(path.join(project, "examples", `${fileOf(block)}.js`), "utf8")
    .replaceAll("https://cdn.example/game", `${origin}/split/cdn`)
    .replaceAll("import.meta.env.PROD", "true");
  write(project, { [`run/${fileOf(block)}.js`]: code });

  const page = await openPage(test, { viewport: { width: 320, height: 240 } });
  const errors = [];
  page.on("console", (message) => {
    const { url } = message.location();
    if (message.type() === "error" && !url.endsWith("favicon.ico"))
      errors.push(`${message.text()} ${url}`);
  });
  await page.addScriptTag({ type: "importmap", content: JSON.stringify({ imports: ENGINES }) });
  await page.evaluate(provide, block.code);
  await page.evaluate((file) => import(file).then(() => {}), `/run/${fileOf(block)}.js`);
  await page.mouse.click(150, 75);
  await page.mouse.wheel(0, 10);
  await page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) {
      window.scene?.render(0.1);
      await new Promise(requestAnimationFrame);
    }
  });
  assert.deepEqual(errors, []);
}

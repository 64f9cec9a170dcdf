// Skeletons, figures and prefabs in Chromium, through the installed package.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { PNG } from "pngjs";
import { needsLissom, runLissom } from "../atlas/harness.mjs";
import { inPage, mounts } from "../render/session.mjs";

const [BLACK, GREEN] = [
  [0, 0, 0],
  [0, 255, 0],
];

function mountLamp(t) {
  const light = new PNG({ width: 10, height: 10 });
  light.data.fill(Buffer.from([...GREEN, 255]));
  const lamp = new URL("../../crates/lissom/tests/runtime/samples/lamp_ske.json", import.meta.url);
  const files = {
    "lamp_ske.json": fs.readFileSync(lamp),
    "lamp_texture/light.png": PNG.sync.write(light),
  };
  mounts.lamp = runLissom(t, files, "build", "--target", "web");
}

async function playLamp({ newScene, loadAssets, colourAt, refusal }, sharedFps) {
  const { loadSkeleton } = await import("lissom/skeleton");
  const scene = await newScene();
  const assets = await loadAssets(scene, "/lamp/lissom-manifest.json");
  await assets.load("lamp_texture/light.png");
  const lamps = await loadSkeleton(assets, "lamp_ske.json", sharedFps ? { sharedFps } : {});
  const lamp = scene.add(lamps.animation("slide"), { x: 150, y: 100, flipX: true });
  const events = [];
  lamps.onEvent = ({ sprite, ...event }) => sprite === lamp && events.push(event);
  const seen = [colourAt(scene, 100, 100, 0.501), colourAt(scene, 150, 100)];
  const sliding = {
    posed: lamps.posed,
    picked: scene.pick(100, 100) === lamp,
    x: Math.round(lamps.bone(lamp, "arm").x),
  };
  lamps.play(lamp, "lift", { fade: 0.4 });
  seen.push(colourAt(scene, 115, 95, 0.2), colourAt(scene, 150, 50, 2));
  const refusals = [
    await refusal(() => lamps.play(lamp, "jump")),
    await refusal(() => loadSkeleton(assets, "other_ske.json")),
    await refusal(() => loadSkeleton(assets, "lamp_ske.json", { armature: "torch" })),
  ];
  const names = [[...lamps.animations], lamps.skins, lamps.bones, lamps.playing(lamp)];
  const { drawCalls } = scene.stats;
  lamp.destroy();
  lamps.destroy();
  seen.push(colourAt(scene, 150, 50));
  return { seen, sliding, events, refusals, names, drawCalls };
}

for (const sharedFps of [0, 20]) {
  test(
    `a skeleton plays, fades and tells its events, with sharedFps ${sharedFps}`,
    needsLissom,
    async (t) => {
      mountLamp(t);
      const { refusals, ...rest } = await inPage(t, playLamp, sharedFps);
      assert.deepEqual(rest, {
        seen: [GREEN, BLACK, GREEN, GREEN, BLACK],
        sliding: { posed: sharedFps ? 0 : 1, picked: true, x: 50 },
        events: [
          { kind: "mark", name: "click", numbers: [3, 0.5], strings: ["left"] },
          { kind: "end", name: "lift", numbers: [], strings: [] },
        ],
        names: [
          [
            ["slide", 1],
            ["lift", 1],
            ["blink", 0.4],
          ],
          ["default", "tall"],
          ["root", "arm"],
          "lift",
        ],
        drawCalls: 1,
      });
      assert.match(
        refusals.join("\n"),
        /`jump`.*`slide`.*\n.*skeleton called other_ske.json.*\n.*`torch`/,
      );
    },
  );
}

test("a figure's meshes are drawn in order, each with its tint and blend", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, colourAt }) => {
    const { Figure } = await import("lissom");
    const scene = await newScene();
    const [image, figure] = [scene.addImage(solid(8, 8, [255, 255, 255, 255])), new Figure(scene)];
    const uvs = [0, 0, 1, 0, 0, 1, 1, 1];
    const square = (size) => ({
      positions: uvs.map((at) => at * size),
      uvs,
      indices: [0, 1, 2, 1, 3, 2],
    });
    const sprite = scene.add(figure.add(image, square(90), 0xff0000), { x: 10, y: 10 });
    const before = colourAt(scene, 90, 90);
    figure.clear().add(image, square(60), 0xff0000).add(image, square(40), 0x0000ff, 1, true);
    sprite.show(figure.add(image, square(20), 0x00ff00));
    return [before, ...[20, 40, 60, 90].map((at) => colourAt(scene, at, at))];
  });
  assert.deepEqual(seen, [[255, 0, 0], GREEN, [255, 0, 255], [255, 0, 0], BLACK]);
});

test("a prefab's parts flip, are picked, fade and vanish as one", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, colourAt }) => {
    const { Prefab } = await import("lissom");
    const scene = await newScene();
    const [ground, air] = [scene.addLayer("ground", { order: "y" }), scene.addLayer("air")];
    const content = scene.addImage(solid(10, 10, [0, 255, 0, 255]));
    const flagpole = new Prefab(scene, {
      pole: { layer: ground, content },
      flag: { layer: air, content, x: 20, y: -40 },
    });
    const pole = flagpole.add({ flipX: true, scale: 2, x: 100, y: 100 });
    const both = (seconds) => [colourAt(scene, 90, 110, seconds), colourAt(scene, 50, 30)];
    const [shown, picked] = [both(), flagpole.instanceOf(scene.pick(50, 30)) === pole];
    pole.fade("out", 1);
    const faded = both(1);
    pole.fade("none");
    const back = both();
    pole.destroy();
    return [shown, picked, faded, back, both(), pole.parts.flag.destroyed];
  });
  assert.deepEqual(seen, [
    [GREEN, GREEN],
    true,
    [BLACK, BLACK],
    [GREEN, GREEN],
    [BLACK, BLACK],
    true,
  ]);
});

// The package's main entry, with no bundler.

import assert from "node:assert/strict";
import test from "node:test";
import { inPage, openPage } from "./session.mjs";

function assertSame({ mean, wrong }) {
  assert(
    mean < 1 && wrong < 0.001,
    `the mean error is ${mean}, and ${wrong} of the pixels are wrong`,
  );
}

test("a batched scene matches the slow drawing, before and after its context is lost", async (t) => {
  const { differences, stats } = await inPage(
    t,
    async ({ newScene, noise, pngUrl, random, compare, loseContext }) => {
      const scene = await newScene({ textureUnits: 8 });
      const layer = scene.addLayer("town", { order: "y" });
      const pictures = Array.from({ length: 16 }, (_, at) =>
        at === 0 ? noise(700, 9) : noise(10 + at, 40 - at),
      );
      const images = [];
      for (const [at, picture] of pictures.entries()) {
        const options = { atlas: at < 4 };
        images.push(
          at % 2
            ? scene.addImage(picture, options)
            : await scene.loadImage(await pngUrl(picture), options),
        );
      }
      const sprites = Array.from({ length: 120 }, (_, at) => {
        const plain = { x: random() * 400 - 150, y: random() * 300 - 100, flipX: at % 3 === 0 };
        const fancy = {
          rotation: random() * 6,
          scale: 1 + random(),
          anchor: random(),
          tint: 0x80ffc0,
          opacity: 0.6,
        };
        const settings = {
          ...plain,
          ...(at % 5 < 2 && fancy),
          blend: at % 7 ? "normal" : "additive",
        };
        return [pictures[at % 16], settings, layer.add(images[at % 16], settings)];
      });
      const check = () =>
        compare(
          scene,
          sprites.toSorted((a, b) => a[1].y - b[1].y),
        );
      const differences = [check()];
      for (const [, settings, sprite] of sprites) {
        settings.y = sprite.y += random() * 30;
        settings.rotation = sprite.rotation += 0.1;
      }
      scene.camera.zoomAbout(50, 50, 1.4);
      differences.push(check());
      await loseContext(scene, () => {
        sprites.pop()[2].destroy();
        scene.render();
      });
      differences.push(check());
      for (const [, settings] of sprites) settings.x += 11;
      layer.setPositions(sprites.flatMap(([, { x, y }]) => [x, y]));
      await loseContext(scene);
      return { differences: [...differences, check()], stats: scene.stats };
    },
  );
  differences.forEach(assertSame);
  assert(stats.sprites < 100 && stats.drawCalls > 1 && stats.drawCalls === stats.batches.length);
  const { textures, ended, layer } = stats.batches[0];
  assert.deepEqual(
    [textures, ended, layer, stats.batches.at(-1).ended],
    [8, "out-of-texture-units", "town", "end-of-frame"],
  );
});

test("panels, meshes, text, flipbooks, fades and groups draw in one call, and can be picked", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, pngUrl, loadFont, colourAt }) => {
    const scene = await newScene({ background: 0x000040 });
    const [red, green] = [
      [255, 0, 0, 255],
      [0, 255, 0, 255],
    ].map((colour) => solid(10, 10, colour));
    const frames = [scene.addImage(red).setNineSlice(2, 2, 2, 2), scene.addImage(green)];
    const source = `common lineHeight=10\npage id=0 file="${await pngUrl(green)}"
char id=27700 x=0 y=0 width=6 height=10 xoffset=0 yoffset=0 xadvance=10 page=0`;
    const font = await loadFont(scene, URL.createObjectURL(new Blob([source])));

    const group = scene.addGroup({ x: 100, y: 100, scaleX: -2 });
    const triangle = {
      positions: [0, 0, 40, 0, 0, 40],
      uvs: [0, 0, 1, 0, 0, 1],
      indices: [0, 1, 2],
    };
    const sprites = {
      panel: scene.add(frames[0].panel(60, 20)),
      mesh: scene.add(frames[1].mesh(triangle), { y: 30 }),
      text: scene.addLayer("ui", { space: "screen" }).add(font.text("水水"), { x: 70 }),
      flipbook: scene.add(scene.addFlipbook(frames, { fps: 1 }), { x: 120 }),
      fading: scene.add(frames[0].region(0, 0, 8, 8), { group }),
    };
    sprites.fading.fade("ink-to-colour", 0.5, 0.25);
    const points = [
      [55, 15],
      [5, 35],
      [35, 65],
      [82, 5],
      [125, 5],
      [88, 105],
    ];
    const colours = () => points.map(([x, y]) => colourAt(scene, x, y).join());
    const [before] = [colours(), scene.render(1)];
    const after = colours();
    const picked = points.map(
      ([x, y]) => Object.keys(sprites).find((name) => sprites[name] === scene.pick(x, y)) ?? "",
    );
    const { drawCalls, uploadedBytes } = scene.stats;
    group.destroy();
    return {
      before,
      after,
      picked,
      cost: [drawCalls, uploadedBytes],
      width: sprites.text.width,
      gone: sprites.fading.destroyed,
    };
  });
  const [red, green, sky, ink] = ["255,0,0", "0,255,0", "0,0,64", "102,102,104"];
  assert.deepEqual(seen, {
    before: [red, green, sky, green, red, ink],
    after: [red, green, sky, green, green, red],
    picked: ["panel", "mesh", "", "text", "flipbook", "fading"],
    cost: [1, 0],
    width: 20,
    gone: true,
  });
});

test("sprites keep their places while layers and the module's memory grow", async (t) => {
  const wrong = await inPage(t, async ({ newScene, solid }) => {
    const scene = await newScene();
    const [image, other] = [scene.addImage(solid(1, 1, [0, 0, 0, 0])), scene.addLayer("other")];
    const [lone, sprites] = [other.add(image), []];
    for (let count = 0; count < 30_000; count++) {
      sprites.push(scene.add(image, { y: count }));
      sprites[count >> 1].x = count >> 1;
      lone.x++;
      if (count % 1000 === 0) sprites[count].layer = other;
    }
    const strays = sprites.filter(
      (sprite, at) => sprite.y !== at || sprite.x !== (at < 15_000 ? at : 0),
    );
    return [strays.length, lone.x, scene.pick(7000.5, 7000.5) === sprites[7000]];
  });
  assert.deepEqual(wrong, [0, 30_000, true]);
});

test("settings written straight to memory read back, and are drawn", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid, colourAt }) => {
    const scene = await newScene();
    const sprite = scene.add(scene.addImage(solid(4, 4, [255, 255, 255, 255])), { x: 0 });
    // This maps the layer's arrays at once.
    sprite.layer.setPositions([0, 0]);
    scene.render();
    Object.assign(sprite, { scaleX: 5, scaleY: 2, tint: 0x204080, opacity: 0.5 });
    const read = [sprite.scaleX, sprite.scaleY, sprite.tint, Math.round(sprite.opacity * 255)];
    return { read, inside: colourAt(scene, 18, 6), outside: colourAt(scene, 6, 18) };
  });
  assert.deepEqual(seen, { read: [5, 2, 0x204080, 128], inside: [16, 32, 64], outside: [0, 0, 0] });
});

test("each pick sees what has been written straight to memory since the last", async (t) => {
  const seen = await inPage(t, async ({ newScene, solid }) => {
    const scene = await newScene();
    const sprite = scene.add(scene.addImage(solid(9, 9, [0, 255, 0, 255])));
    const hits = [];
    for (let step = 0; step < 30; step++) {
      sprite.moveTo(100 * step, 0);
      hits.push(scene.pick(100 * step + 5, 5));
      sprite.scale = 1 + (step % 2);
      hits.push(step % 2 === 0 ? !scene.pick(100 * step + 15, 5) : scene.pick(100 * step + 15, 5));
    }
    return hits.filter(Boolean).length;
  });
  assert.equal(seen, 60);
});

test("a new scene takes a canvas over from the last", async (t) => {
  const seen = await inPage(t, async ({ createScene, newScene, solid, colourAt }) => {
    const show = (scene, colour) => {
      scene.add(scene.addImage(solid(9, 9, colour)));
      return colourAt(scene, 1, 1);
    };
    const first = await newScene();
    show(first, [255, 0, 0, 255]);
    const second = await createScene(first.canvas);
    const wasDestroyed = first.destroyed;
    show(second, [0, 0, 255, 255]);
    first.destroy();
    return [wasDestroyed, show(second, [0, 255, 0, 255])];
  });
  assert.deepEqual(seen, [true, [0, 255, 0]]);
});

test("bad input gets a clear error or a placeholder, and the scene goes on", async (t) => {
  const seen = await inPage(
    t,
    async ({ newScene, solid, systemFont, refusal, colourAt, faults }) => {
      const [scene, other] = [await newScene(), await newScene()];
      const image = scene.addImage(solid(9, 9, [0, 255, 0, 255]));
      const [sprite, gone] = [scene.add(image), scene.add(image)];
      gone.destroy();
      scene.add(image, { x: 50 });
      const side = scene.device.maxTextureSize + 1;
      const attempts = {
        "sprite has been removed": () => gone.moveTo(1, 1),
        "position must be a finite number, not NaN": () => scene.add(image, { x: Number.NaN }),
        "scale must be finite": () => scene.add(image, { scale: Infinity }),
        "tint must be 0xRRGGBB": () => scene.add(image, { tint: "red" }),
        "no setting called alpha": () => scene.add(image, { alpha: 1 }),
        "zoom must be from": () => scene.camera.zoomAbout(0, 0, 0),
        "px at most": () =>
          scene.addImage({ width: side, height: 1, data: new Uint8Array(4 * side) }),
        "width × height × 4": () =>
          scene.addImage({ width: 2 ** 31, height: -1, data: new Uint8Array(4) }),
        "hero.png could not be loaded. The server answered 404": () => scene.loadImage("hero.png"),
        "kit.js could not be loaded": () => scene.loadImage("/page/kit.js"),
        "Is an await missing": () => scene.add(Promise.resolve(image)),
        "not something of this scene's": () => other.add(image),
        "indices must be threes": () =>
          scene.add(image.mesh({ positions: [0, 0], uvs: [0, 0], indices: [0, 0, -1] })),
        "no sprites with some of these indices": () =>
          scene.layer("main").setPositions(new Float32Array(200)),
        "background must be 0xRRGGBB": () => newScene({ background: "#fff" }),
        "set anchorX and anchorY": () => scene.add(image, { anchor: [0.5, 1] }),
        "no setting called color": () => systemFont(scene, { color: 0xff0000 }),
        "Time must move forwards": () => scene.render(Number.NaN),
        "scene has been destroyed": () => [other.destroy(), other.render()],
      };
      const unclear = [];
      for (const [expected, attempt] of Object.entries(attempts)) {
        const message = await refusal(attempt);
        if (!message.startsWith("Error: ") || !message.includes(expected))
          unclear.push([expected, message]);
      }
      scene.render();
      scene.layer("main").setPositions([Number.NaN, 0]);
      const afterNaN = [colourAt(scene, 1, 1), sprite.x, scene.stats.sprites];
      image.destroy();
      return { unclear, afterNaN, faults, placeholder: colourAt(scene, 1, 1) };
    },
  );
  assert.deepEqual(seen, {
    unclear: [],
    afterNaN: [[0, 255, 0], 0, 2],
    faults: ["1 positions, rotations or scales were NaN or infinite, and were ignored."],
    placeholder: [255, 0, 255],
  });
});

test("a canvas follows its size in the page, at the device's pixel ratio", async (t) => {
  const page = await openPage(t, { deviceScaleFactor: 2, viewport: { width: 300, height: 200 } });
  await page.evaluate(async () => {
    const { createScene } = await import("lissom");
    document.body.innerHTML =
      '<canvas style="width: 100vw; height: 50px"></canvas><canvas></canvas>';
    window.scenes = await Promise.all(
      [...document.body.children].map((canvas) => createScene(canvas)),
    );
  });
  await page.setViewportSize({ width: 400, height: 200 });
  await page.waitForFunction("scenes[0].width === 400");
  const sizes = await page.evaluate(
    "scenes.map(({ width, canvas }) => [width, canvas.width, canvas.clientWidth])",
  );
  assert.deepEqual(sizes, [
    [400, 800, 400],
    [300, 600, 300],
  ]);
});

// Has an engine load a sheet and draw frames with WebGL. Each comes back as a picture of the size
// that the engine believes it to have, with the nine-slice `borders` that the engine read.

import { openEngine } from "./harness.mjs";

export async function drawInPixi(test, browser, folder, sheet, names) {
  const page = await openEngine(test, browser, folder, "pixi.js/dist/pixi.min.js");
  return page.evaluate(
    async ([sheet, names]) => {
      const { Assets, Container, Rectangle, Sprite, WebGLRenderer } = globalThis.PIXI;
      const renderer = new WebGLRenderer();
      await renderer.init({ width: 1, height: 1 });
      await Assets.load(sheet);
      return names.map((name) => {
        const sprite = Sprite.from(name);
        const target = new Container({ children: [sprite] });
        const frame = new Rectangle(0, 0, sprite.width, sprite.height);
        const { pixels, width, height } = renderer.extract.pixels({ target, frame });
        const edges = sprite.texture.defaultBorders;
        const borders = edges && [edges.left, edges.top, edges.right, edges.bottom];
        return { width, height, data: [...pixels], borders };
      });
    },
    [sheet, names],
  );
}

/** `load` is the loader's method and its arguments after the key. */
export async function drawInPhaser(test, browser, folder, load, names) {
  const page = await openEngine(test, browser, folder, "phaser/dist/phaser.min.js");
  return page.evaluate(
    async ([[method, ...files], names]) => {
      const { Game, WEBGL } = globalThis.Phaser;
      const scene = await new Promise((resolve) => {
        const steps = {
          preload() {
            this.load[method]("sheet", ...files);
          },
          create() {
            resolve(this);
          },
        };
        const size = { width: 128, height: 128 };
        new Game({
          type: WEBGL,
          ...size,
          transparent: true,
          audio: { noAudio: true },
          scene: steps,
        });
      });
      const drawn = [];
      for (const name of names) {
        const image = scene.add.image(0, 0, "sheet", name).setOrigin(0, 0);
        const { width, height, frame } = image;
        const context = new OffscreenCanvas(width, height).getContext("2d");
        await new Promise((resolve) =>
          scene.game.events.once("postrender", () =>
            resolve(context.drawImage(scene.game.canvas, 0, 0)),
          ),
        );
        image.destroy();
        const { x, y, w, h } = frame.data.scale9Borders;
        const borders = frame.scale9 ? [x, y, width - x - w, height - y - h] : undefined;
        const data = [...context.getImageData(0, 0, width, height).data];
        drawn.push({ width, height, data, borders });
      }
      return drawn;
    },
    [load, names],
  );
}

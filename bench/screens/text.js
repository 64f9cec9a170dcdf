// 500 outlined labels, each of which shows a new number in every frame.

import { createScene } from "lissom";
import { systemFont } from "lissom/text";
import * as PIXI from "pixi.js";
import { copyOf, dice, newCanvas, pixiRenderer } from "./common.js";

const LABELS = 500;
const place = (at) => ({ x: 4 + 85 * (at % 15), y: 21 * Math.floor(at / 15) });

const ENGINES = {
  async lissom(canvas) {
    const scene = await createScene(canvas);
    const font = systemFont(scene, {
      family: "sans-serif",
      size: 14,
      outline: { width: 1, colour: 0x803000 },
    });
    const labels = Array.from({ length: LABELS }, (_, at) => scene.add(font.text(""), place(at)));
    return { write: (at, text) => labels[at].show(font.text(text)), draw: () => scene.render() };
  },

  async pixi(canvas) {
    const [renderer, stage] = [
      await pixiRenderer(canvas),
      new PIXI.Container({ eventMode: "none" }),
    ];
    const look = {
      fontFamily: "sans-serif",
      fontSize: 14,
      fill: 0xffffff,
      stroke: { width: 2, color: 0x803000 },
    };
    PIXI.BitmapFont.install({ name: "label", style: look, chars: PIXI.BitmapFontManager.ASCII });
    const style = new PIXI.TextStyle({ fontFamily: "label", fontSize: 14 });
    const labels = Array.from({ length: LABELS }, (_, at) =>
      stage.addChild(new PIXI.BitmapText({ style, ...place(at) })),
    );
    const write = (at, text) => {
      labels[at].text = text;
    };
    return { write, draw: () => renderer.render(stage) };
  },
};

let frame;

/** Returns a picture of the first frame. After that, draws are dropped, to keep rasterising out of it. */
export async function start(seed, engine) {
  const [canvas, roll] = [newCanvas(1280, 720), dice(seed)];
  const { write, draw } = await ENGINES[engine](canvas);
  frame = () => {
    for (let at = 0; at < LABELS; at++) write(at, `HP ${Math.floor(100_000 * roll())}`);
    draw();
  };
  frame();
  const picture = copyOf(canvas).toDataURL();
  for (const name of [
    "drawElements",
    "drawElementsInstanced",
    "drawArrays",
    "drawArraysInstanced",
    "clear",
  ]) {
    WebGL2RenderingContext.prototype[name] = () => {};
  }
  return picture;
}

window.play = async (frames) => {
  for (let count = 1; count <= frames; count++) {
    frame();
    if (count % 10 === 0) await scheduler.yield();
  }
};

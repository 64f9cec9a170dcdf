// `lissom verify` passes a good output, and names each way in which a bad one is worse.

import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import test from "node:test";
import { needsLissom } from "../atlas/harness.mjs";
import { Desk, png } from "./harness.mjs";

const QUICK = "--size 160x120 --quiet 1 --fps 20 --throttle 0ms";

function draw(calls) {
  const gl = document.createElement("canvas").getContext("webgl");
  const program = gl.createProgram();
  for (const [kind, body] of [
    [gl.VERTEX_SHADER, "gl_Position"],
    [gl.FRAGMENT_SHADER, "gl_FragColor"],
  ]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, `void main() { ${body} = vec4(0); }`);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  const frame = () => {
    for (let call = 0; call < calls; call++) gl.drawArrays(gl.TRIANGLES, 0, 3);
    requestAnimationFrame(frame);
  };
  frame();
  document.body.style.paddingLeft = `${Math.random() * 50}px`;
}

const game = (script) => ({
  "index.html": '<body><img src="/my/game/hero.png"><script src="/my/game/game.js"></script>',
  "game.js": `(${draw})${script}`,
  "hero.png": png(64, 64),
  "level.json": "{}",
});

test("an output passes, and its game reaches no server but its own", needsLissom, async (t) => {
  let requests = 0;
  const other = http.createServer((_, response) => response.end(String(requests++)));
  await once(other.listen(0, "127.0.0.1"), "listening");
  t.after(() => other.close());
  const elsewhere = `http://127.0.0.1:${other.address().port}/score`;
  const desk = new Desk(t).write("game", game(`(2); fetch("level.json"); fetch("${elsewhere}")`));
  desk
    .write("", { "trace.txt": "index.html\ngame.js\nlevel.json" })
    .build("--target web --trace trace.txt");
  const { passed, said } = desk.run(`verify game out ${QUICK}`);
  assert(passed, said);
  const files = desk.read("out-verify");
  const { before, after } = JSON.parse(files["verify.json"]).runs.after;
  assert.deepEqual(
    [before.draw_calls, after.draw_calls, after.failed_requests],
    [2, 2, [elsewhere]],
  );
  assert(after.first_screen_ms > 0 && after.first_screen_bytes > 0);
  assert.deepEqual(Object.keys(files), [
    "after-difference.png",
    "after.png",
    "before.png",
    "verify.json",
  ]);
  await new Promise((resolve) => setTimeout(resolve, 100));
  assert.equal(requests, 0);
});

test(
  "a changed screen, an error, a failed request and more draw calls each fail it",
  needsLissom,
  (t) => {
    const broken = {
      ...game('(3); fetch("gone.json"); console.error("lost", 7)'),
      "hero.png": png(64, 64, 255),
    };
    const { passed, said } = new Desk(t)
      .write("game", game("(2)"))
      .write("out", broken)
      .run(`verify game out ${QUICK}`);
    assert(!passed);
    for (const fault of [
      /of the screen looks different/,
      /A new error: lost 7/,
      /fails: \/my\/game\/gone.json/,
      /3 draw calls, where it took 2/,
    ]) {
      assert.match(said, fault);
    }
  },
);

test("a mini-game boots in the imitation of its host", needsLissom, (t) => {
  const files = {
    "game.json": "{}",
    "game.js": 'require("./src/main");',
    "src/main.js": `const [canvas, image] = [wx.createCanvas(), wx.createImage()];
      image.onload = () => canvas.getContext("2d").drawImage(image, 0, 0);
      image.src = "hero.png";`,
    "hero.png": png(64, 64),
  };
  const { passed, said } = new Desk(t)
    .write("game", files)
    .write("out/package", files)
    .write("out/cdn", { "lissom-release/head.bin": "" })
    .run(`verify game out ${QUICK}`);
  assert(passed, said);
});

test("a folder without a page is named", needsLissom, (t) => {
  const { passed, said } = new Desk(t).write("game", { "a.txt": "" }).run("verify game game");
  assert(!passed);
  assert.match(said, /game has no index.html/);
});

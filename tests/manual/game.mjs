// The files that the manual's examples name.

import fs from "node:fs";
import path from "node:path";
import { png } from "../engines/harness.mjs";
import { ROOT } from "../render/harness.mjs";
import { examples } from "./pages.mjs";

const IMAGES = `hero inn wheel grass pole flag spark digits art/hero town/inn cards/dragon ui/panel
  maps/land people/body`;

const MAP = `<map orientation="orthogonal" width="4" height="2" tilewidth="32" tileheight="32">
  <tileset firstgid="1" name="land" tilewidth="32" tileheight="32" tilecount="1" columns="1">
    <image source="land.png" width="32" height="32"/>
    <tile id="0" type="road"/>
  </tileset>
  <layer name="roads" width="4" height="2"><data encoding="csv">1,0,0,0,0,0,0,0</data></layer>
  <objectgroup name="places"><object id="1" name="gate" x="60" y="30"><point/></object></objectgroup>
</map>`;

const SKELETON = {
  version: "5.5",
  frameRate: 10,
  armature: [
    {
      name: "walker",
      bone: [{ name: "root" }],
      slot: [{ name: "body", parent: "root" }],
      skin: [{ slot: [{ name: "body", display: [{ name: "body" }] }] }],
      animation: ["walk", "idle"].map((name) => ({ name, duration: 10 })),
    },
  ],
};

const TRIANGLE = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
const MODEL = {
  asset: { version: "2.0" },
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [
    { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] },
  ],
  bufferViews: [{ buffer: 0, byteLength: TRIANGLE.length }],
  buffers: [{ uri: "scout.bin", byteLength: TRIANGLE.length }],
};

const FONT = `common lineHeight=32 base=32 scaleW=32 scaleH=32 pages=1
page id=0 file="digits.png"
char id=48 x=0 y=0 width=16 height=32 xoffset=0 yoffset=0 xadvance=16 page=0
`;

const tone = (format) => fs.readFileSync(path.join(ROOT, `tests/audio/sounds/tone.${format}`));

export const ART = Object.fromEntries(
  IMAGES.split(/\s+/).map((name) => [`${name}.png`, png(32, 32)]),
);

/** A game that loads through the manifest. */
export const GAME = {
  ...ART,
  "index.html": '<!doctype html><script>fetch("lissom-manifest.json")</script>',
  "art/sky.jpg": png(32, 32, 200),
  "levels/1.json": "{}",
  "maps/town.tmx": MAP,
  "people/walker_ske.json": JSON.stringify(SKELETON),
  "ships/scout.gltf": JSON.stringify(MODEL),
  "ships/scout.bin": TRIANGLE,
  "digits.fnt": FONT,
  "theme.mp3": tone("mp3"),
  "hit.mp3": tone("mp3"),
  "music/town.ogg": tone("ogg"),
  "reddot.csv": examples("docs/reddot.md", "csv")[0],
};

/** One that knows nothing of Lissom. */
export const WEB_GAME = { ...ART, "index.html": "<!doctype html><title>Game</title>" };

/** Writes files, given by their paths below a folder. */
export function write(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

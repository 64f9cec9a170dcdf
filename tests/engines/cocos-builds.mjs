// Writes small builds in Cocos Creator's layout, and reads them back as the engine would.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

const EXTENSIONS = ["png", "jpg", "jpeg", "bmp", "webp", "pvr", "pkm", "astc"];
const hashOf = (content) => createHash("md5").update(content).digest("hex").slice(0, 5);
export const idOf = (name) => hashOf(name) + hashOf(`${name}!`).slice(1);

/** One asset's part of a pack, for a class that serialises itself. */
const section = (content, type, uses = []) => [
  [content],
  [type],
  0,
  uses.map(() => 0),
  uses.map(() => 0),
  uses,
];

/**
 * Each image is `{ file, sampler?, packable?, usedBy? }`, by its path in the bundle `resources`.
 * Its record is there twice.
 */
export function cocosBuild({
  version = "3.8.8",
  platform = "web-mobile",
  images,
  script = "",
  config = {},
  hashed = true,
}) {
  const [files, is3x] = [{}, version.startsWith("3")];
  const put = (stem, extension, content, hash = hashOf(content)) => {
    const name = `${stem}${hashed ? `.${hash}` : ""}.${extension}`;
    files[name] = content;
    return { name, hash };
  };
  const [uuids, paths, versions] = [[], {}, { import: [], native: [] }];
  const position = (id) => (uuids.includes(id) ? uuids.indexOf(id) : uuids.push(id) - 1);
  const part = (kind, id, extension, content) => {
    const { hash } = put(`assets/resources/${kind}/${id.slice(0, 2)}/${id}`, extension, content);
    if (hashed) versions[kind].push(position(id), hash);
  };
  const classes = [is3x ? "cc.ImageAsset" : "cc.Texture2D", "cc.SpriteFrame"];
  const [sections, members, textures] = [[], [], new Map()];
  for (const [name, { file, sampler, packable = true, usedBy, formats = "0" }] of Object.entries(
    images,
  )) {
    const id = idOf(name);
    const texture = is3x ? `${id}@6c48a` : id;
    const content = is3x
      ? { fmt: formats, w: 0, h: 0 }
      : `${formats},${sampler ?? `9729,9729,33071,33071,0,0,${Number(packable)}`}`;
    paths[position(id)] = [name, 0];
    part("native", id, "png", file);
    sections.push(
      section(content, 0),
      section({ name, packable, rect: [0.1, 1e21] }, 1, [texture]),
    );
    members.push(id, `${id}@f9941`);
    textures.set(texture, is3x ? [sampler ?? "2,2,2,2,0,0", [id]] : content);
    if (is3x)
      part(
        "import",
        id,
        "json",
        JSON.stringify([1, 0, 0, classes, 0, [content, -1], [0], 0, [], [], []]),
      );
    if (usedBy) {
      sections.push([[[classes.length]], 0, 0, [0], [1], [texture]]);
      members.push(idOf(`user of ${name}`));
      classes.push([usedBy, [], 0]);
    }
  }
  const masks = classes.map((_, at) => [at, 1]);
  part(
    "import",
    "0a0000001",
    "json",
    JSON.stringify([1, 0, ["_textureSource", "normalMap"], classes, masks, sections]),
  );
  const data = [...textures.values()];
  part(
    "import",
    "0b0000002",
    "json",
    JSON.stringify({ type: "cc.Texture2D", data: is3x ? data : data.join("|") }),
  );
  const packs = {
    "0a0000001": members.map(position),
    "0b0000002": [...textures.keys()].map(position),
  };

  const bases = { importBase: "import", nativeBase: "native", debug: false };
  const json = JSON.stringify({
    ...bases,
    name: "resources",
    uuids,
    paths,
    packs,
    versions,
    ...config,
  });
  const { hash } = put("assets/resources/config", "json", json);
  put("assets/resources/index", "js", `${script}// no newline`, hash);
  const bundleVers = hashed ? { resources: hash } : {};
  const settings = is3x
    ? put(
        "src/settings",
        "json",
        JSON.stringify({ CocosEngine: version, engine: { platform }, assets: { bundleVers } }),
      )
    : put(
        "src/settings",
        "js",
        `window._CCSettings={platform:"${platform}",bundleVers:{${hashed ? `resources:"${hash}"` : ""}}};`,
      );
  if (!is3x) put("cocos2d-js-min", "js", `cc.ENGINE_VERSION="${version}";`);
  const application = put("application", "js", `start("${settings.name}");`);
  if (platform === "wechatgame")
    return { ...files, "game.js": `require("${application.name}");`, "game.json": "{}" };
  const index = put("index", "js", `load("./${application.name}");`);
  return { ...files, "index.html": `<!doctype html><script src="${index.name}"></script>` };
}

/** Follows a build from its entry to its images, and asserts that every step finds its file. */
export function openBuild(files) {
  const text = (name) => {
    assert(name in files, `${name} is missing`);
    return files[name].toString();
  };
  let name = "index.html" in files ? "index.html" : "game.js";
  while (!name.includes("settings"))
    name = /"(?:\.\/)?([\w./]+\.js(?:on)?)"[)>]/.exec(
      text(name).replace(/<script>.*?<\/script>/s, ""),
    )[1];
  const hash = /resources"?:"(\w+)"/.exec(text(name))?.[1];
  const suffix = (hash) => (hash ? `.${hash}` : "");
  const config = JSON.parse(text(`assets/resources/config${suffix(hash)}.json`));
  const stem = (kind, id) => {
    const pairs = config.versions[kind];
    const at = pairs.findIndex((key, at) => at % 2 === 0 && config.uuids[key] === id);
    return `assets/resources/${kind}/${id.slice(0, 2)}/${id}${suffix(at >= 0 && pairs[at + 1])}`;
  };
  const record = (id) => JSON.parse(text(`${stem("import", id)}.json`));
  const image = (name) => {
    const id = idOf(name);
    const within = (pack) => config.packs[pack].indexOf(config.uuids.indexOf(id));
    const packed = record("0a0000001")[5][within("0a0000001")][0][0];
    const copies = packed.fmt
      ? [packed.fmt, record(id)[5][0].fmt]
      : [packed, record("0b0000002").data.split("|")[within("0b0000002")]];
    assert.equal(copies[0], copies[1], `the copies of ${name}'s record differ`);
    const formats = copies[0].split(",")[0];
    const paths = formats
      .split("_")
      .map((format) => `${stem("native", id)}.${EXTENSIONS[format[0]]}`);
    for (const path of paths) assert(path in files, `${path} is missing`);
    return { formats, paths, first: files[paths[0]] };
  };
  return {
    image,
    script: text(`assets/resources/index${suffix(hash)}.js`),
    pack: () => text(`${stem("import", "0a0000001")}.json`),
  };
}

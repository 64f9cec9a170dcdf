// What a target makes of a Cocos Creator build, read back as the engine reads it.

import assert from "node:assert/strict";
import test from "node:test";
import vm from "node:vm";
import { PNG } from "pngjs";
import { needsLissom } from "../atlas/harness.mjs";
import { cocosBuild, idOf, openBuild } from "./cocos-builds.mjs";
import { Desk, png } from "./harness.mjs";

const BLOCKS = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split(" ");
const [wide, small, square] = [png(520, 16), png(24, 24, 90), png(32, 32, 30, 128)];
const images = { "sky/wide": { file: wide }, "ui/small": { file: small } };
const rule = (match, keys) => `[[rule]]\nmatch = "${match}"\n${keys}\n`;
const hasAstc = ({ formats }) => formats.startsWith("7@");
const sizeOf = (file) => (({ width, height }) => [width, height])(PNG.sync.read(file));

function build(t, game, flags, settings = "") {
  const source = cocosBuild({ images, ...game });
  const desk = new Desk(t).write("game", source).write("", { "lissom.toml": settings });
  return { source, desk, ...desk.build(flags) };
}

for (const [version, first] of [
  ["3.8.8", 89],
  ["3.3.2", 93],
  ["2.4.11", 30],
]) {
  test(
    `${version} gets ASTC and WebP in every record, with a fallback and new hashes`,
    needsLissom,
    (t) => {
      const { source, files, report } = build(t, { version }, "--target mobile");
      const built = openBuild(files);
      const { formats, first: astc } = built.image("sky/wide");
      assert.equal(formats, `7@${first + BLOCKS.indexOf(`${astc[4]}x${astc[5]}`)}_4_0`);
      assert.equal(built.image("ui/small").formats, "4_0", "the dynamic atlas takes it");
      assert(built.pack().includes("[0.1,1e+21]"));
      for (const name of Object.keys(source).filter(
        (name) => name in files && name !== "index.html",
      )) {
        assert(files[name].equals(Buffer.from(source[name])), `${name} changed under its old hash`);
      }
      const row = report.files.find((file) => file.name === "resources/sky/wide.png");
      assert(row.astc_eligible && row.gpu_after * 4 <= row.gpu_before);
      assert.deepEqual(report.warnings, []);
    },
  );
}

test("a build without hashes keeps its names", needsLissom, (t) => {
  const { source, files } = build(t, { hashed: false }, "--target mobile");
  assert(hasAstc(openBuild(files).image("sky/wide")));
  assert.deepEqual(
    Object.keys(source).filter((name) => !(name in files)),
    [],
  );
});

test("each engine and host gets only what it decodes", needsLissom, (t) => {
  const formats = (game, target) => {
    const { image } = openBuild(build(t, game, `--target ${target}`).files);
    return ["sky/wide", "ui/small"].map((name) =>
      image(name).formats.replace(/@\d+/, "").replace(/1$/, "0"),
    );
  };
  assert.deepEqual(formats({}, "web"), ["4_0", "4_0"]);
  assert.deepEqual(formats({}, "minigame"), ["7_0", "0"]);
  assert.deepEqual(formats({ version: "2.4.10" }, "mobile"), ["4_0", "4_0"]);
  // These have no dynamic atlas, unless a script turns it on.
  assert.deepEqual(formats({ platform: "wechatgame" }, "mobile"), ["7_0", "7_0"]);
  assert.deepEqual(formats({ platform: "android" }, "mobile"), ["7_0", "7_0"]);
  assert.deepEqual(
    formats({ platform: "wechatgame", script: "cc.dynamicAtlasManager.enabled=!0;" }, "mobile"),
    ["7_0", "0"],
  );
  assert.deepEqual(formats({ script: "atlas.maxFrameSize=1024;" }, "mobile"), ["4_0", "4_0"]);
});

test("how a texture is used decides whether it takes ASTC, and how", needsLissom, (t) => {
  const uses = {
    nearest: { file: small, sampler: "1,1,2,2,0,0" },
    unpackable: { file: small, packable: false },
    freed: { file: small },
    mipmapped: { file: square, sampler: "2,2,2,2,2,0" },
    oblong: { file: wide, sampler: "2,2,2,2,2,0" },
    bumps: { file: wide, usedBy: "cc.Material" },
    chosen: { file: wide, formats: "0_0" },
  };
  const settings = rule("resources/freed.png", "dynamic_atlas = false");
  const { image } = openBuild(build(t, { images: uses }, "--target mobile", settings).files);
  assert.deepEqual(
    Object.keys(uses).filter((name) => hasAstc(image(name))),
    ["nearest", "unpackable", "freed", "mipmapped"],
  );
  assert.equal(image("mipmapped").first.toString("latin1", 0, 8), "CMIP\x06\0\0\0");
  assert.deepEqual(PNG.sync.read(image("bumps").first).data, PNG.sync.read(wide).data);
  assert.equal(image("chosen").formats, "0_0");
});

test(
  "2.4 gets ASTC that is premultiplied where the engine would have done that",
  needsLissom,
  (t) => {
    const sampler = (premultiply) => `9729,9729,33071,33071,${premultiply},0,0`;
    const uses = {
      on: { file: square, sampler: sampler(1) },
      off: { file: square, sampler: sampler(0) },
    };
    const { desk, files } = build(t, { version: "2.4.15", images: uses }, "--target mobile");
    desk.write("art", { "a.png": square });
    for (const [name, flag] of [
      ["on", " --premultiply"],
      ["off", ""],
    ]) {
      assert(desk.run(`astc art -o ${name} --cache cache${flag}`).passed);
      assert.deepEqual(openBuild(files).image(name).first, desk.read(name)["a.astc"]);
    }
  },
);

test(
  "scaling spares what has its own coordinates, and the shim keeps the layout",
  needsLissom,
  (t) => {
    const users = [
      "sp.SkeletonData",
      "dragonBones.DragonBonesAtlasAsset",
      "cc.BitmapFont",
      "cc.TiledMapAsset",
    ];
    const uses = {
      ...images,
      ...Object.fromEntries(users.map((usedBy) => [usedBy, { file: wide, usedBy }])),
    };
    uses.tiled = { file: square, sampler: "1,1,0,0,0,0" };
    const settings = rule("resources", "scale = 0.4");
    const { files } = build(t, { images: uses }, "--target web", settings);
    const built = openBuild(files);
    const widths = Object.keys(uses).map(
      (name) => sizeOf(files[built.image(name).paths.at(-1)])[0],
    );
    assert.deepEqual(widths, [208, 24, 520, 520, 520, 520, 16]);

    class Base {
      get width() {
        return 208;
      }
      get height() {
        return 8;
      }
    }
    class Texture2D extends Base {}
    class SpriteFrame {
      get packable() {
        return true;
      }
    }
    vm.runInNewContext(built.script, { cc: { Texture2D, SpriteFrame } });
    const seen = (name) => {
      const texture = Object.assign(new Texture2D(), { _uuid: `${idOf(name)}@6c48a`, image: null });
      return [
        texture.width,
        texture.height,
        Object.assign(new SpriteFrame(), { texture }).packable,
      ];
    };
    assert.deepEqual(
      [seen("sky/wide"), seen("ui/small")],
      [
        [520, 16, false],
        [208, 8, true],
      ],
    );
  },
);

test("the shim for 2.4 restores a texture's size after its upload", needsLissom, (t) => {
  const { files } = build(
    t,
    { version: "2.4.15" },
    "--target web",
    rule("wide.png", "scale = 0.5"),
  );
  class Texture2D {
    _checkPackable() {}
  }
  vm.runInNewContext(openBuild(files).script, { cc: { Texture2D } });
  const texture = Object.assign(new Texture2D(), {
    _uuid: idOf("sky/wide"),
    width: 260,
    height: 8,
  });
  texture._checkPackable();
  assert.deepEqual([texture.width, texture.height, texture.packable], [520, 16, false]);
});

test("what is not understood gets a drop-in build and a message", needsLissom, (t) => {
  const whole = cocosBuild({ images });
  const named = (part) => Object.keys(whole).find((name) => name.includes(part));
  const { [named("settings")]: _, ...withoutSettings } = whole;
  const manifest = JSON.stringify({ assets: { [named("config")]: { md5: "0" } } });
  for (const [source, message] of [
    [cocosBuild({ images, version: "4.0.0" }), "this is 4.0.0"],
    [cocosBuild({ images, version: "2.3.4" }), "this is 2.3.4"],
    [cocosBuild({ images, platform: "toaster" }), '"toaster"'],
    [withoutSettings, "no readable src/settings.json"],
    [{ ...whole, "project.manifest": manifest }, "project.manifest holds"],
    [{ ...whole, [named("0a0000001")]: "[2]" }, "0a0000001"],
    [{ ...whole, [named("0a0000001")]: "[1,0,0,0,0,[[[7],[0,0,0],0,0,0,0]]]" }, "0a0000001"],
  ]) {
    const { files, report } = new Desk(t).write("game", source).build("--target mobile");
    assert.deepEqual(Object.keys(files), Object.keys(source).sort());
    assert(
      report.warnings.some((text) => text.includes("drop-in") && text.includes(message)),
      `${message} in ${report.warnings}`,
    );
  }
  const { files, said } = build(t, { config: { isZip: true } }, "--target mobile");
  assert.equal(openBuild(files).image("sky/wide").formats, "0");
  assert.match(said, /resources keeps its formats, as it is a zip/);
});

test("WeChat's limits leave out subpackages and remote bundles", needsLissom, (t) => {
  const large = Buffer.alloc(4 << 20);
  const warnings = (path) => {
    const gameJson = JSON.stringify({ subpackages: [{ name: "a", root: "subpackages/a/" }] });
    const source = {
      ...cocosBuild({ images, platform: "wechatgame" }),
      "game.json": gameJson,
      [path]: large,
    };
    return new Desk(t).write("game", source).build("--target minigame").report.warnings.join();
  };
  assert.match(warnings("large.bin"), /The main package is .* over WeChat's limit of 4.0 MiB/);
  assert.equal(warnings("subpackages/a/large.bin") + warnings("remote/b/large.bin"), "");
});

test(
  "a mini-game's downloader is sent to the CDN for what misses the package",
  needsLissom,
  async (t) => {
    const uses = { ...images, "sky/late": { file: png(520, 16, 200) } };
    const source = cocosBuild({ images: uses, platform: "wechatgame" });
    // As a web build with other hashes recorded it, and by name.
    const id = idOf("ui/small");
    const trace = `index.html\nassets/resources/native/${id.slice(0, 2)}/${id}.00000.png\nresources/sky/late\n`;
    const desk = new Desk(t).write("game", source).write("", { "trace.txt": trace });
    const flags = (bytes) => `--target minigame --trace trace.txt --first-package ${bytes}`;
    const roomy = desk.build(flags("4MB"), "roomy");
    assert.deepEqual(roomy.report.warnings, []);
    assert(!Object.keys(roomy.files).some((name) => name.startsWith("cdn/files")));

    const late = openBuild(desk.read("roomy/package")).image("sky/late");
    const skies = Object.entries(roomy.files).filter(
      ([name]) => /native/.test(name) && !name.includes(id),
    );
    const limit =
      roomy.report.delivery.first_package_bytes -
      skies.reduce((sum, [, file]) => sum + file.length, 0);
    assert.match(desk.tryBuild(flags(limit)).said, /--cdn/);
    desk.build(`${flags(limit)} --cdn https://cdn.invalid/game`);
    const [inPackage, cdn] = [desk.read("out/package"), desk.read("out/cdn")];
    assert(Object.values(inPackage).reduce((sum, file) => sum + file.length, 0) <= limit);
    const near = openBuild(desk.read("roomy/package")).image("ui/small").paths[0];
    assert(near in inPackage && !(late.paths[0] in inPackage));

    const asked = [];
    const download = (_id, url, _type, _options, done) => done(asked.push(url) && null);
    class ImageAsset {
      _deserialize() {
        this._native = ".astc";
      }
    }
    const director = { once: (_, launch) => Object.assign(director, { launch }) };
    const cc = { assetManager: { downloader: { download } }, director, Director: {}, ImageAsset };
    const script = Object.keys(inPackage).find((name) => name.startsWith("assets/resources/index"));
    vm.runInNewContext(inPackage["game.js"] + inPackage[script], {
      cc,
      GameGlobal: {},
      require() {},
    });
    const fetched = (url) => cdn[url.replace("https://cdn.invalid/game/", "")];
    director.launch();
    await new Promise(setImmediate);
    const isRecord = (file) => /^[[{]/.test(file);
    const pictures = asked
      .splice(0)
      .map(fetched)
      .filter((file) => !isRecord(file));
    assert.deepEqual(pictures, [late.first], "only the traced ASTC is prefetched");
    for (const path of [near, late.paths[1]])
      await new Promise((done) => cc.assetManager.downloader.download("", path, "", {}, done));
    assert.deepEqual(
      [asked[0], fetched(asked[1])],
      [near, roomy.files[`package/${late.paths[1]}`]],
    );
  },
);

test("a web build with a trace keeps its files, and gains the loader", needsLissom, (t) => {
  const source = cocosBuild({ images, script: "x();".repeat(400) });
  const desk = new Desk(t)
    .write("game", source)
    .write("", { "trace.txt": Object.keys(source).join("\n") });
  const { files, report } = desk.build("--target mobile --trace trace.txt");
  const built = openBuild(files);
  const [astc, webp, fallback] = built
    .image("sky/wide")
    .paths.map((path) => files["index.html"].includes(path));
  assert.deepEqual([astc, webp, fallback, report.warnings], [true, true, false, []]);
  assert(built.script.includes("lissomLoader"));
  assert(
    report.files.some(
      (file) => file.kind === "script" && file.brotli_bytes > 0 && `${file.output}.br` in files,
    ),
  );
});

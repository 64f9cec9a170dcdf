// Has Phaser 4 load a game's files through a build's manifest.
//
// Phaser has no notion of a logical size. But it works out every texture coordinate from a source's
// width and height, so a small texture that claims its old size is drawn as the large one was.

import type Phaser from "phaser";
import type { ManifestImage, ManifestTexture } from "../assets/manifest.js";
import { Build, type Located, Shared } from "./build.js";

export type { Build };

type Engine = typeof Phaser;
type File = Phaser.Loader.File;
type Renderer = Phaser.Renderer.WebGL.WebGLRenderer;
type GlTexture = Phaser.Renderer.WebGL.Wrappers.WebGLTextureWrapper;

/** In the order in which OpenGL numbers them. */
const ASTC_BLOCKS = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12".split(" ");
const GL_ASTC_4X4 = 0x93b0;

/** Phaser turns pictures over as it uploads them, which it cannot do to ASTC. */
const topDown = new WeakSet<object>();

/** From now on, every scene's loader finds the game's files by their old paths, in the build's formats. */
export async function useLissom(
  engine: Engine,
  manifestUrl = "lissom-manifest.json",
): Promise<Build> {
  if (!engine.VERSION.startsWith("4.")) {
    throw new Error(
      `This plugin is for Phaser 4, not ${engine.VERSION}. Build with --trace instead, which needs no plugin.`,
    );
  }
  const build = await Build.open(manifestUrl);
  const pages = new WeakMap<object, Shared<GlTexture>>();
  after(engine.Loader.LoaderPlugin.prototype, "addFile", (loader, _, added: File | File[]) => {
    const { renderer } = loader.systems;
    const shared = pages.get(renderer) ?? new Shared();
    pages.set(renderer, shared);
    for (const file of [added].flat()) {
      if (typeof file.url !== "string" || /^(blob|data):/.test(file.url)) continue;
      const address = /^(\w+:)?\/\//.test(file.url) ? file.url : loader.baseURL + file.url;
      const located = file instanceof engine.Loader.FileTypes.ImageFile && build.locate(address);
      if (build.url(address) !== address) (file as File).url = build.url(address);
      if (located) loadImage(file, located, build, shared);
    }
  });
  drawTopDown(engine);
  return build;
}

/** Runs `then` after each call of a method, with the object, the result and the arguments. */
function after<T extends object, A extends unknown[]>(
  owner: T,
  method: keyof T,
  then: (self: T, result: never, ...args: A) => void,
): void {
  const real = owner[method] as (...args: A) => never;
  owner[method] = function (this: T, ...args: A) {
    const result = real.apply(this, args);
    then(this, result, ...args);
    return result;
  } as T[keyof T];
}

function loadImage(file: File, located: Located, build: Build, pages: Shared<GlTexture>): void {
  const { image, texture } = located;
  const renderer = file.loader.systems.renderer as Renderer;
  const isScaled = texture.size.some((side, axis) => side !== image.size[axis]);
  if (!image.pieces && !isScaled && !build.suitsAstc(texture, renderer.gl)) return;

  const [piece, ...others] = image.pieces ?? [];
  const isOneFrame = file.type === "image" && !file.multiFile && !file.linkFile;
  const prepare = async () => {
    if (
      !renderer.gl ||
      (image.pieces && !(piece && !piece.rotated && !others.length && isOneFrame))
    ) {
      return build.redraw(located);
    }
    if (!piece)
      return Object.assign(await upload(texture, build, renderer), {
        width: image.size[0],
        height: image.size[1],
      });
    const page = await pages.take(texture, () => upload(texture, build, renderer));
    after(file, "addToCache", () =>
      showPiece(file.loader.textureManager.get(file.key), located, piece, pages),
    );
    return page;
  };
  file.onProcess = file.onProcessComplete;
  file.load = () => {
    const finish = (data?: object) => {
      file.data = data;
      if (data && !image.pieces && isScaled) enlargeFrames(file, located);
      file.loader.nextFile(file, data !== undefined);
    };
    prepare().then(finish, () => finish());
  };
}

async function upload(
  texture: ManifestTexture,
  build: Build,
  renderer: Renderer,
): Promise<GlTexture> {
  const [width, height] = texture.size;
  const data =
    build.suitsAstc(texture, renderer.gl) && (await build.astcBlocks(texture).catch(() => {}));
  const internalFormat = GL_ASTC_4X4 + ASTC_BLOCKS.indexOf(texture.astc?.block.join("x") ?? "");
  const source = data
    ? { compressed: true, internalFormat, width, height, mipmaps: [{ data, width, height }] }
    : await build.picture(texture);
  const uploaded = renderer.createTextureFromSource(source, width, height, 0) as GlTexture;
  if (data) topDown.add(uploaded);
  return uploaded;
}

/** Narrows a texture that holds a whole atlas page to one sprite. */
function showPiece(
  whole: Phaser.Textures.Texture,
  { image, texture }: Located,
  piece: NonNullable<ManifestImage["pieces"]>[number],
  pages: Shared<GlTexture>,
): void {
  const { at, from } = piece;
  const [across, down, frame] = [at[2] / from[2], at[3] / from[3], whole.get()];
  const { source } = frame;
  Object.assign(source, { width: texture.size[0] * across, height: texture.size[1] * down });
  frame.setSize(at[2], at[3], from[0] * across, from[1] * down).setTrim(...image.size, ...at);
  if (image.nine_slice) {
    const [[left, top, right, bottom], [width, height]] = [image.nine_slice, image.size];
    frame.setScale9(left, top, width - left - right, height - top - bottom);
  }
  const { destroy } = source;
  source.destroy = () => {
    if (!pages.release(texture)) source.glTexture = null;
    destroy.call(source);
  };
}

/** A scaled sheet has its frames in its page's new pixels, and Phaser ignores its `meta.scale`. */
function enlargeFrames(page: File, { image, texture }: Located): void {
  const sheet = page.multiFile?.files.find((file) => file.type === "json");
  const [across, down] = [image.size[0] / texture.size[0], image.size[1] / texture.size[1]];
  const enlarge = () => {
    const listed: { image: string; frames: object }[] | undefined = sheet?.data.textures;
    const own =
      listed?.find(({ image }) => listed.length === 1 || page.key.endsWith(`_${image}`)) ??
      sheet?.data;
    for (const { frame, spriteSourceSize, sourceSize } of Object.values<
      Record<string, Record<string, number>>
    >(own.frames ?? {})) {
      for (const box of [frame, spriteSourceSize, sourceSize]) {
        for (const [key, value] of Object.entries(box ?? {})) {
          Object.assign(box as object, { [key]: value * ("xw".includes(key) ? across : down) });
        }
      }
    }
  };
  const { multiFile } = page;
  if (!sheet || !multiFile) return;
  const { addToCache } = multiFile as unknown as File;
  Object.assign(multiFile, {
    addToCache() {
      if (multiFile.isReadyToProcess()) enlarge();
      addToCache.call(multiFile);
    },
  });
}

function drawTopDown({ Textures, Tilemaps }: Engine): void {
  type Coordinates = { v0: number; v1: number };
  const turnOver = (frame: Phaser.Textures.Frame, own: Coordinates) => {
    if (topDown.has(frame.source.glTexture as object))
      Object.assign(own, { v0: 1 - own.v0, v1: 1 - own.v1 });
  };
  for (const method of ["updateUVs", "updateUVsInverted", "setCropUVs"] as const) {
    after(Textures.Frame.prototype, method, turnOver);
  }
  // A tile layer works out its own coordinates, so it gets a copy that lies as Phaser expects.
  const { setImage } = Tilemaps.Tileset.prototype;
  Tilemaps.Tileset.prototype.setImage = function (texture) {
    const { manager, key } = texture;
    const { source } = texture.get();
    if (!topDown.has(source.glTexture as object)) return setImage.call(this, texture);
    const name = `${key} for tiles`;
    if (!manager.exists(name)) {
      const copy = manager.addDynamicTexture(name, source.width, source.height, false);
      copy?.stamp(key, "__BASE", 0, 0, { originX: 0, originY: 0 }).render();
    }
    return setImage.call(this, manager.get(name));
  };
}

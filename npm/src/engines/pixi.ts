// Has PixiJS 8 load a game's files through a build's manifest.

import {
  CompressedSource,
  ExtensionType,
  extensions,
  getFontFamilyName,
  ImageSource,
  type Loader,
  type LoaderParser,
  Rectangle,
  type Renderer,
  type ResolvedAsset,
  type TEXTURE_FORMATS,
  Texture,
  type TextureSource,
} from "pixi.js";
import { Build, type Located, Shared } from "./build.js";

export type { Build };

/** Ahead of every parser that PixiJS has. */
const PRIORITY = 10;
const QUARTER_TURN = 2;

/** From now on, `Assets.load` finds the game's files by their old paths, in the build's formats. */
export async function useLissom(
  renderer: Renderer,
  manifestUrl = "lissom-manifest.json",
): Promise<Build> {
  const build = await Build.open(manifestUrl);
  const gl = "gl" in renderer ? renderer.gl : undefined;
  const sources = new Shared<TextureSource>();
  const unloaders = new Map<unknown, () => unknown>();

  const loadSource = async ({ image, texture }: Located, options: object) => {
    // Code that cuts frames out of a scaled image goes on doing so in its old pixels.
    const resolution = image.pieces ? 1 : texture.size[0] / image.size[0];
    const [width, height] = texture.size;
    const blocks =
      build.suitsAstc(texture, gl) && (await build.astcBlocks(texture).catch(() => {}));
    const format = `astc-${texture.astc?.block.join("x")}-unorm` as TEXTURE_FORMATS;
    const alphaMode =
      blocks || texture.premultiplied ? "premultiplied-alpha" : "premultiply-alpha-on-upload";
    const source = blocks
      ? new CompressedSource({
          ...options,
          resource: [blocks],
          format,
          width,
          height,
          alphaMode,
          autoGenerateMipmaps: false,
        })
      : new ImageSource({ alphaMode, ...options, resource: await build.picture(texture) });
    source.resolution = resolution * source.resolution;
    return source;
  };

  const loadImage = async (url: string, located: Located, options: object) => {
    const { size, pieces, nine_slice } = located.image;
    const isInPieces = pieces !== undefined && pieces.length !== 1;
    const source = isInPieces
      ? new ImageSource({ ...options, resource: await build.redraw(located) })
      : await sources.take(located.texture, () => loadSource(located, options));
    const piece = isInPieces ? undefined : pieces?.[0];
    // As PixiJS reads `hero@2x.png`.
    const density = Number(/@([\d.]+)x/.exec(url)?.[1] ?? 1);
    const rectangle = (...numbers: number[]) =>
      new Rectangle(...numbers.map((number) => number / density));
    const [left = 0, top = 0, right = 0, bottom = 0] = nine_slice ?? [];
    const texture = new Texture({
      source,
      label: url,
      frame: piece
        ? new Rectangle(...piece.from)
        : new Rectangle(0, 0, source.width, source.height),
      orig: rectangle(0, 0, ...size),
      trim: piece && rectangle(...piece.at),
      rotate: piece?.rotated ? QUARTER_TURN : 0,
      defaultBorders: nine_slice && { left, top, right, bottom },
    });
    // A sheet unloads its page by this.
    source._sourceOrigin = url;
    unloaders.set(texture, () => texture.destroy(isInPieces || sources.release(located.texture)));
    return texture;
  };

  /** Hands any other file to the parser that its old name would have had. */
  const loadFile = async (url: string, asset: ResolvedAsset, loader: Loader) => {
    const other = loader.parsers.find(
      (other) => other !== parser && other.load && other.test?.(url, asset, loader),
    );
    const data = /\.(ttf|otf|woff2?)$/i.test(url)
      ? { family: getFontFamilyName(url), ...asset.data }
      : asset.data;
    const loaded = await other?.load?.(build.url(url), { ...asset, data }, loader);
    if (other?.unload && loaded instanceof Object)
      unloaders.set(loaded, () => other.unload?.(loaded, asset, loader));
    return loaded;
  };

  const parser: LoaderParser = {
    id: "lissom",
    name: "lissom",
    extension: { type: ExtensionType.LoadParser, priority: PRIORITY, name: "lissom" },
    test: (url) => build.locate(url) !== undefined || build.url(url) !== url,
    load<T>(url: string, asset: ResolvedAsset = {}, loader?: Loader) {
      const located = build.locate(url);
      return (
        located ? loadImage(url, located, asset.data ?? {}) : loadFile(url, asset, loader as Loader)
      ) as Promise<T>;
    },
    async unload(loaded) {
      await unloaders.get(loaded)?.();
      unloaders.delete(loaded);
    },
  };
  extensions.add(parser);
  return build;
}

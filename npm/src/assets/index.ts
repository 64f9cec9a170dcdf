import { Image } from "../content.js";
import { naming, withProfile } from "../host/host.js";
import type { Scene } from "../scene.js";
import type { Stream } from "../stream/stream.js";
import { manifestVersion } from "../wasm/core.js";
import type { AstcDecoder } from "./decoder.js";
import { type Files, filesBeside, filesOf } from "./files.js";
import { Loader } from "./loader.js";
import {
  type Manifest,
  type ManifestImage,
  type ManifestTexture,
  parseManifest,
} from "./manifest.js";

export type { AstcDecoder, Manifest };

/** How to load a build's images. */
export interface AssetsOptions {
  /** False for pixel art. */
  smooth?: boolean;
  /** The last resort, for a device that can read neither a texture's ASTC nor its fallback. */
  astcDecoder?: AstcDecoder;
}

const MANIFEST = "lissom-manifest.json";

/**
 * Reads a build's manifest, from its address or from a stream. No texture is loaded yet. In a scene
 * that a device tier governs, `{profile}` in the address stands for its asset profile.
 */
export async function loadAssets(
  scene: Scene,
  source: string | Stream,
  options: AssetsOptions = {},
): Promise<Assets> {
  const isUrl = typeof source === "string";
  const name = isUrl ? withProfile(source, scene.tier?.assetProfile) : MANIFEST;
  const advise = ({ message }: Error) => {
    throw new Error(`${message} Only a build with --target has one. For a split, pass a stream.`);
  };
  const text = await (isUrl
    ? naming(name, () => scene.host.fetchText(name)).catch(advise)
    : source.text(name));
  return naming(
    name,
    () => new Assets(scene, isUrl ? name : source, parseManifest(text, manifestVersion()), options),
  );
}

function entry<T>(table: Record<string, T>, path: string): T | undefined {
  // A path such as "constructor" must not find what every object inherits.
  return Object.getOwnPropertyDescriptor(table, path)?.value;
}

/** A build's images and files, by their paths in the game's folder. */
class Assets {
  private readonly files: Files;
  private readonly loader: Loader;
  /** The scene's number for each of the manifest's that has been used. */
  private readonly textures = new Map<number, number>();
  private namesByTexture: string[][] | undefined;
  private readonly images = new Map<string, Image>();

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    private readonly source: string | Stream,
    /** The manifest itself. */
    readonly manifest: Manifest,
    private readonly options: AssetsOptions,
  ) {
    const { host } = scene;
    this.files = typeof source === "string" ? filesBeside(host, source) : filesOf(host, source);
    this.loader = Loader.of(scene);
  }

  /** An image, at once. Its texture is loaded when a sprite that shows it first comes into view. */
  image(path: string): Image {
    const known = this.images.get(path);
    if (known && !known.destroyed) return known;
    const { size, texture, pieces, outline = [], hit = [], nine_slice } = this.describe(path);
    const numbers = pieces?.flatMap(({ at, from, rotated }) => [...at, ...from, rotated ? 1 : 0]);
    const handle = this.scene.stage.declareImage(
      this.texture(texture),
      ...size,
      pieces === undefined,
      new Float32Array(numbers ?? []),
      new Float32Array(outline.flat()),
    );
    const image = new Image(this.scene, handle).setHitPolygon(hit.flat());
    if (nine_slice) image.setNineSlice(...nine_slice);
    this.images.set(path, image);
    return image;
  }

  /** An image, once it can be drawn. It may make way for others while it is not on screen. */
  load(path: string): Promise<Image> {
    return this.request(path, 0, false);
  }

  /**
   * Loads images that will be needed soon, the soonest first. Under a device tier, only its
   * `preloadCount` of textures are taken into memory, and a stream just downloads the rest.
   */
  async preload(paths: Iterable<string>): Promise<void> {
    const { scene, source } = this;
    const oneOfEach = new Map(Array.from(paths, (path) => [this.describe(path).texture, path]));
    const loads = [...oneOfEach].map(([index, path], place) => {
      if (place < (scene.tier?.preloadCount ?? Infinity)) return this.load(path);
      const { astc, plain } = this.manifest.textures[index] as ManifestTexture;
      const { file } = (scene.device.astc && astc) || plain;
      return typeof source === "string" ? undefined : source.prefetch([file]);
    });
    await Promise.all(loads);
  }

  /** Starts a view: a screen or a pop-up, whose images stay loaded for as long as it is open. */
  openView(): View {
    return new View(this, this.scene.stage.openView());
  }

  /** The address of a sound, or of any file that is not an image. With a stream, ask the stream. */
  url(path: string): string {
    if (typeof this.source === "string") return this.files.name(this.fileOf(path));
    throw new Error(`${path} has no address until it has come. Use \`await stream.url(path)\`.`);
  }

  /** Fetches a sound, or any file that is not an image. */
  async bytes(path: string): Promise<Uint8Array> {
    const file = this.fileOf(path);
    return naming(path, () => this.files.bytes(file, [path]));
  }

  /** The same as UTF-8 text. */
  async text(path: string): Promise<string> {
    const file = this.fileOf(path);
    return naming(path, () => this.files.text(file, [path]));
  }

  /** The same as JSON. */
  async json<T = unknown>(path: string): Promise<T> {
    const text = await this.text(path);
    return naming(path, () => JSON.parse(text));
  }

  /** Fetches what the build compiled from a source, and has any failure to `read` it name the file. */
  async compiled<T>(kind: string, path: string, read: (bytes: Uint8Array) => T): Promise<T> {
    const listed = entry(this.manifest.compiled, path);
    if (listed?.kind !== kind) throw missing(kind, path, ", and the build's warnings");
    return naming(path, async () =>
      read(await this.files.bytes(listed.file, [`${path}.compiled`])),
    );
  }

  /** @internal */
  async request(path: string, view: number, once: boolean): Promise<Image> {
    const image = this.image(path);
    this.scene.stage.load(image.handle, view, once);
    await naming(path, () => this.loader.arrival(this.texture(this.describe(path).texture)));
    return image;
  }

  /** A texture is made known to the scene when it is first used. Zero is none. */
  private texture(index: number): number {
    const [known, texture] = [this.textures.get(index), this.manifest.textures[index]];
    if (known || !texture) return known ?? 0;
    const { smooth = true, astcDecoder: decoder } = this.options;
    const download = { texture, names: this.names(index), files: this.files, decoder, faults: [] };
    const id = this.loader.declare(download, smooth);
    this.textures.set(index, id);
    return id;
  }

  /** The logical paths in a texture, which only a stream asks for. */
  private names(index: number): string[] {
    if (typeof this.source === "string") return [];
    if (!this.namesByTexture) {
      const names = this.manifest.textures.map((): string[] => []);
      for (const [path, { texture }] of Object.entries(this.manifest.images))
        names[texture]?.push(path);
      this.namesByTexture = names;
    }
    return this.namesByTexture[index] ?? [];
  }

  private fileOf(path: string): string {
    const stored = entry(this.manifest.files, path) ?? entry(this.manifest.sounds, path);
    if (stored) return stored.file;
    if (!entry(this.manifest.images, path)) throw missing("file", path);
    throw new Error(`${path} is an image, and may lie in an atlas. Use image or load.`);
  }

  private describe(path: string): ManifestImage {
    const image = entry(this.manifest.images, path);
    if (!image) throw missing("image", path);
    return image;
  }
}

function missing(kind: string, path: string, also = ""): Error {
  return new Error(
    `The manifest has no ${kind} called ${path}. Check its path from the game's folder${also}.`,
  );
}

/** A screen or a pop-up, and the images that it holds. */
class View {
  /** @internal */
  constructor(
    private readonly assets: Assets,
    private readonly handle: number,
  ) {}

  /**
   * Loads an image, and keeps it whatever the budget until the view closes. With `once`, it is then
   * freed everywhere in the first frame that does not draw it.
   */
  load(path: string, { once = false } = {}): Promise<Image> {
    return this.assets.request(path, this.handle, once);
  }

  /** Lets go of the view's images. */
  close(): void {
    this.assets.scene.stage.closeView(this.handle);
  }
}

export type { Assets, View };

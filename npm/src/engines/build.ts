// What the plugins for other engines share. None of it needs WebAssembly.

import type { Manifest, ManifestImage, ManifestTexture } from "../assets/manifest.js";
import { parseManifest } from "../assets/manifest.js";
import { naming } from "../host/host.js";
import { download } from "../host/wasm.js";

/** The newest manifest that the plugins read. */
const MANIFEST_VERSION = 1;
const ASTC_BLOCK_BYTES = 16;

/** @internal An image, and the texture that holds it. */
export interface Located {
  image: ManifestImage;
  texture: ManifestTexture;
}

/** A build's files, by the addresses that they had in the game's folder. */
export class Build {
  private readonly files: Map<string, { file: string }>;
  private readonly images: Map<string, ManifestImage>;
  private hasWarned = false;

  private constructor(
    /** The manifest itself. */
    readonly manifest: Manifest,
    private readonly folder: URL,
  ) {
    this.files = new Map(Object.entries({ ...manifest.files, ...manifest.sounds }));
    this.images = new Map(Object.entries(manifest.images));
  }

  /** @internal */
  static open(manifestUrl: string): Promise<Build> {
    const url = new URL(manifestUrl, document.baseURI);
    return naming(manifestUrl, async () => {
      const text = await (await download(url.href, { cache: "no-cache" })).text();
      return new Build(parseManifest(text, MANIFEST_VERSION), new URL(".", url));
    });
  }

  /** Where a file or a whole image lies now. Any other address comes back as it is. */
  url(address: string): string {
    const located = this.locate(address);
    const stored = located?.image.pieces ? undefined : located?.texture.plain;
    const file = (stored ?? this.files.get(this.path(address)))?.file;
    return file === undefined ? address : this.address(file);
  }

  /** @internal */
  locate(address: string): Located | undefined {
    const image = this.images.get(this.path(address));
    const texture = image && this.manifest.textures[image.texture];
    return image && texture && { image, texture };
  }

  /** @internal Both engines blend premultiplied colour, and cannot premultiply ASTC themselves. */
  suitsAstc({ astc }: ManifestTexture, gl: WebGLRenderingContext | undefined): boolean {
    if (astc && !astc.premultiplied && !this.hasWarned) {
      this.hasWarned = true;
      console.warn(
        "Lissom: ASTC is used only for images with `premultiply = true` in lissom.toml.",
      );
    }
    return Boolean(
      astc?.premultiplied && astc.levels === 1 && gl?.getExtension("WEBGL_compressed_texture_astc"),
    );
  }

  /** @internal In every container, the blocks of a texture without mipmaps come last. */
  async astcBlocks({ astc, size: [width, height] }: ManifestTexture): Promise<Uint8Array> {
    const { file, block, bytes } = astc as NonNullable<typeof astc>;
    const all = new Uint8Array(await (await download(this.address(file))).arrayBuffer());
    if (all.length !== bytes) throw new Error(`${file} did not arrive whole.`);
    return all.subarray(
      -Math.ceil(width / block[0]) * Math.ceil(height / block[1]) * ASTC_BLOCK_BYTES,
    );
  }

  /** @internal */
  picture({ plain }: ManifestTexture): Promise<HTMLImageElement> {
    const picture = Object.assign(new Image(), { crossOrigin: "anonymous" });
    picture.src = this.address(plain.file);
    return naming(picture.src, () => picture.decode().then(() => picture));
  }

  /** @internal An image by itself and at its logical size, for a shape that an engine has no word for. */
  async redraw({ image, texture }: Located): Promise<HTMLCanvasElement> {
    const [picture, [width, height]] = [await this.picture(texture), image.size];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    if (!image.pieces) context.drawImage(picture, 0, 0, width, height);
    for (const { at, from, rotated } of image.pieces ?? []) {
      const [x, y, across, down] = at;
      // The piece fills a unit square, which is turned back if need be.
      if (rotated) context.setTransform(0, -down, across, 0, x, y + down);
      else context.setTransform(across, 0, 0, down, x, y);
      context.drawImage(picture, ...from, 0, 0, 1, 1);
    }
    return canvas;
  }

  /** Engines are given addresses beside the page, wherever the manifest lies. */
  private path(address: string): string {
    const { origin, pathname } = new URL(address, document.baseURI);
    const whole = origin + pathname;
    const folder = [this.folder.href, new URL(".", document.baseURI).href].find((folder) =>
      whole.startsWith(folder),
    );
    return folder ? whole.slice(folder.length).replace(/(%[\da-f]{2})+/gi, decodeURIComponent) : "";
  }

  private address(file: string): string {
    return new URL(file.split("/").map(encodeURIComponent).join("/"), this.folder).href;
  }
}

/** @internal Textures that several images share, each kept for as long as one of them is. */
export class Shared<T> {
  private readonly held = new Map<ManifestTexture, { value: Promise<T>; users: number }>();

  async take(texture: ManifestTexture, load: () => Promise<T>): Promise<T> {
    const entry = this.held.get(texture) ?? { value: load(), users: 0 };
    this.held.set(texture, entry);
    entry.users++;
    return entry.value.catch((reason) => {
      this.release(texture);
      throw reason;
    });
  }

  /** Tells whether that was its last user. */
  release(texture: ManifestTexture): boolean {
    const entry = this.held.get(texture);
    return entry !== undefined && --entry.users === 0 && this.held.delete(texture);
  }
}

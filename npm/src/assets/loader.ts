import { pictureSource } from "../content.js";
import { naming } from "../host/host.js";
import type { Scene } from "../scene.js";
import { Source } from "../wasm/core.js";
import type { AstcDecoder } from "./decoder.js";
import type { Files } from "./files.js";
import type { ManifestTexture } from "./manifest.js";

/** The numbers of the runtime's variants. The third is ASTC that must be decoded. */
const ASTC = 0;
const PLAIN = 1;

interface Download {
  texture: ManifestTexture;
  /** The logical paths of its images. */
  names: string[];
  files: Files;
  decoder: AstcDecoder | undefined;
  /** Why the variants tried so far have failed. */
  faults: string[];
  /** Calls that wait for it. It is being loaded while there is a list. */
  waiting?: ((fault?: Error) => void)[] | undefined;
}

/** @internal Fetches the textures that a scene asks for. The scene chooses what, and in which form. */
export class Loader {
  private static readonly all = new WeakMap<Scene, Loader>();
  private readonly downloads = new Map<number, Download>();
  private readonly queue: number[] = [];
  /** The place of its oldest request. Taking from the front of a long array would copy the rest. */
  private next = 0;
  private active = 0;

  static of(scene: Scene): Loader {
    return Loader.all.get(scene) ?? new Loader(scene);
  }

  private constructor(private readonly scene: Scene) {
    Loader.all.set(scene, this);
    scene.afterFrame = () => this.pump();
  }

  /** Makes a texture known to the scene, and returns its number. */
  declare(download: Download, smooth: boolean): number {
    const { size, astc } = download.texture;
    const id = this.scene.stage.declareTexture(...size, astc !== undefined, smooth);
    this.downloads.set(id, download);
    return id;
  }

  /** Settles when a texture that has been asked for is there, or has failed in every form. */
  arrival(id: number): Promise<void> {
    this.pump();
    const waiting = this.downloads.get(id)?.waiting;
    return new Promise((resolve, reject) =>
      waiting ? waiting.push((fault) => (fault ? reject(fault) : resolve())) : resolve(),
    );
  }

  private pump(): void {
    while (!this.scene.destroyed) {
      const request = this.scene.stage.takeRequest();
      if (request === 0) break;
      this.download(request).waiting ??= [];
      this.queue.push(request);
    }
    for (let request = this.queue[this.next]; request; request = this.queue[++this.next]) {
      if (this.active >= this.download(request).files.atOnce) return;
      void this.answer(request);
    }
    this.queue.length = this.next = 0;
  }

  /** A request is four times its texture's number, plus its variant's. */
  private download(request: number): Download {
    return this.downloads.get(request >> 2) as Download;
  }

  private async answer(request: number): Promise<void> {
    const { scene } = this;
    const [id, variant, download] = [request >> 2, request & 3, this.download(request)];
    const stored = (variant !== PLAIN && download.texture.astc) || download.texture.plain;
    this.active++;
    try {
      await naming(download.files.name(stored.file), async () => {
        const source = await this.fetch(stored.file, variant, download);
        scene.stage.supply(id, source);
      });
      this.finish(download);
    } catch (fault) {
      download.faults.push((fault as Error).message);
      if (scene.destroyed || !scene.stage.fail(id)) {
        this.finish(download, new Error(download.faults.join("\n")));
      }
    }
    this.active--;
    this.pump();
  }

  private async fetch(
    file: string,
    variant: number,
    { texture, names, files, decoder }: Download,
  ): Promise<Source> {
    if (variant === PLAIN) {
      return pictureSource(
        this.scene,
        await files.picture(file, names, texture.premultiplied ?? false),
      );
    }
    const premultiplied = texture.astc?.premultiplied ?? false;
    if (variant === ASTC)
      return Source.astc(await files.bytes(file, names, texture.plain.file), premultiplied);
    if (!decoder) throw new Error("Decoding it needs the option astcDecoder.");
    const pixels = await decoder(await files.bytes(file, names), premultiplied, ...texture.size);
    return Source.rgba(...texture.size, pixels, true);
  }

  private finish(download: Download, fault?: Error): void {
    const { waiting = [] } = download;
    Object.assign(download, { waiting: undefined, faults: [] });
    for (const settle of waiting) settle(fault);
    if (fault && waiting.length === 0 && !this.scene.destroyed) this.scene.onError(fault);
  }
}

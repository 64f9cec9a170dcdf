import { type Instantiate, loadOnce, naming } from "../host/host.js";
import { TextDecoder } from "../host/utf8.js";
import { connect, imports, Scheduler } from "../wasm/stream.js";
import { Driver, OPENING, SEPARATOR } from "./driver.js";
import { asFolder, type StreamHost } from "./host.js";
import type { About, Limits, Progress, Release, StreamOptions } from "./options.js";

const load = /* @__PURE__ */ loadOnce(imports, connect);
const PROGRESS_MS = 100;

/** The module takes NaN for what was left out. */
function numbers(limits: Limits, ...others: (number | boolean | undefined)[]): Float64Array {
  const { bytesPerSecond, paused, background, requests } = limits;
  return Float64Array.from([bytesPerSecond, paused, background, requests, ...others], (value) =>
    Number(value ?? Number.NaN),
  );
}

/** A game's files, from its package, its store or its CDN. They all belong to one release. */
export class Stream {
  private readonly driver: Driver;
  private readonly waitingForRest: (() => void)[] = [];
  private progressTimer: number | undefined;

  /** @internal */
  static async open(
    hosting: StreamHost | Promise<StreamHost>,
    wasm: Instantiate,
    options: StreamOptions,
  ): Promise<Stream> {
    const [host] = await Promise.all([hosting, load(wasm)]);
    let stream: Stream | undefined;
    try {
      stream = new Stream(host, options);
      const { driver } = stream;
      const [cdn] = [options.cdn ?? []].flat();
      const place = cdn === undefined ? "" : ` in ${asFolder(cdn)}lissom-release`;
      await naming(`The release${place}`, () => driver.change(() => driver.answer(OPENING)));
      return stream;
    } catch (error) {
      (stream ?? host.store).close();
      throw error;
    }
  }

  private constructor(
    host: StreamHost,
    private readonly options: StreamOptions,
  ) {
    const { quotaBytes, updateWaitMs, silenceMs, attempts, astc, record } = options;
    const mirrors = [options.cdn ?? []].flat();
    const flags = [host.readPackage !== undefined, astc, record, host.wholeBodies];
    const scheduler = new Scheduler(
      mirrors.length > 0 ? mirrors.join(SEPARATOR) : undefined,
      numbers(options, quotaBytes, updateWaitMs, silenceMs, attempts, ...flags),
      options.publicKey,
      options.key,
    );
    this.driver = new Driver(scheduler, host, () => this.rest());
  }

  /** A file that the game needs now, by its logical path. It goes ahead of everything else. */
  bytes(path: string): Promise<Uint8Array<ArrayBuffer>> {
    return naming(path, () => this.want(path, [path]));
  }

  /** The same as UTF-8 text. */
  text(path: string): Promise<string> {
    return naming(path, () => this.wantText(path, [path]));
  }

  /** The same as JSON. */
  async json<T = unknown>(path: string): Promise<T> {
    const text = await this.text(path);
    return naming(path, () => JSON.parse(text));
  }

  /**
   * The same as an address for an image or a sound. In a browser it is a `blob:` URL, to be revoked
   * after use. In a mini-game it is a local path, or a `data:` URL if the file could not be stored.
   */
  url(path: string): Promise<string> {
    return naming(path, () => this.address(path, [path]));
  }

  /** Describes a file, if the release has it. */
  about(path: string): About | undefined {
    const [bytes, format, isAtHand] = this.describe(path);
    return format ? { bytes: Number(bytes), format, isAtHand: isAtHand === "1" } : undefined;
  }

  /** Has files fetched ahead of the trace's, but behind what is needed now. */
  prefetch(paths: Iterable<string>): void {
    for (const path of typeof paths === "string" ? [paths] : paths) {
      try {
        this.driver.change((loader) => loader.prefetch(path));
      } catch (reason) {
        throw new Error(`${path} could not be loaded. ${(reason as Error).message}`);
      }
    }
  }

  /** Changes the limits that are given. What they forbid stops at once, and keeps what it has. */
  setLimits(limits: Limits): void {
    this.driver.change((loader) => loader.setLimits(numbers(limits)));
  }

  /** Stops fetching ahead of need. */
  pause(): void {
    this.setLimits({ paused: true });
  }

  /** Starts again. */
  resume(): void {
    this.setLimits({ paused: false });
  }

  /** How far downloads have got. */
  get progress(): Progress {
    const values = this.driver.loader.progress();
    const at = (index: number) => values[index] ?? 0;
    const share = (index: number) => ({ doneBytes: at(index), totalBytes: at(index + 1) });
    return {
      required: share(0),
      priority: share(2),
      background: share(4),
      downloadedBytes: at(6),
      storedBytes: at(7),
      offline: at(8) === 1,
    };
  }

  /** The release that files are given from. It stays the same until the stream is closed. */
  get release(): Release {
    const [sequence, id = "", update, error] = this.driver.loader.release()?.split(SEPARATOR) ?? [];
    return {
      sequence: Number(sequence),
      id,
      update: update as Release["update"],
      error: error || undefined,
    };
  }

  /** Resolves once all that the limits and the quota allow is stored. Offline, that may be never. */
  idle(): Promise<void> {
    return new Promise((resolve) => this.driver.change(() => this.waitingForRest.push(resolve)));
  }

  /** What has been used so far, as a trace's text. */
  trace(): string {
    const text = this.driver.loader.trace();
    if (text === undefined)
      throw new Error("Nothing is recorded. Open the stream with `record: true`.");
    return text;
  }

  /** Stops every download. Files that are still awaited fail. */
  close(): void {
    clearTimeout(this.progressTimer);
    this.driver.close();
    for (const resolve of this.waitingForRest.splice(0)) resolve();
  }

  /** @internal `names` are for the trace. If `fallback` is on the device and the file is not, it fails. */
  want(file: string, names: string[], fallback?: string): Promise<Uint8Array<ArrayBuffer>> {
    const joined = this.options.record ? names.join(SEPARATOR) : "";
    return this.driver.answer(this.driver.change((loader) => loader.want(file, joined, fallback)));
  }

  /** @internal */
  async wantText(file: string, names: string[]): Promise<string> {
    return new TextDecoder().decode(await this.want(file, names)).replace(/^\ufeff/, "");
  }

  /** @internal Lends a file's address for as long as `use` takes. */
  async lend<T>(file: string, names: string[], use: (address: string) => Promise<T>): Promise<T> {
    const address = await this.address(file, names);
    return use(address).finally(() => this.driver.host.revoke(address));
  }

  private async address(file: string, names: string[]): Promise<string> {
    const bytes = await this.want(file, names);
    const place = () => {
      const [packaged = "", stored = ""] = this.describe(file).slice(3);
      return { packaged, stored };
    };
    return this.driver.host.address({ bytes, format: this.about(file)?.format ?? "", place });
  }

  private describe(path: string): string[] {
    return this.driver.loader.about(path)?.split(SEPARATOR) ?? [];
  }

  private rest(): void {
    const { onProgress } = this.options;
    if (onProgress) {
      this.progressTimer ??= setTimeout(() => {
        this.progressTimer = undefined;
        onProgress(this.progress);
      }, PROGRESS_MS);
    }
    if (this.waitingForRest.length > 0 && this.driver.loader.isIdle()) {
      for (const resolve of this.waitingForRest.splice(0)) resolve();
    }
  }
}

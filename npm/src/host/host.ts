/** What a scene needs of its canvas. */
export interface Canvas {
  /** In device pixels. The scene sets it. */
  width: number;
  /** In device pixels too. */
  height: number;
  /** Gives a WebGL 2 context. */
  getContext(kind: "webgl2", attributes: { alpha: boolean; antialias: boolean }): unknown;
  /** For hearing that the context is lost, or restored. */
  addEventListener?(type: string, listener: (event: { preventDefault(): void }) => void): void;
  /** Undoes `addEventListener`. */
  removeEventListener?(type: string, listener: (event: { preventDefault(): void }) => void): void;
}

/** A picture that the platform has decoded. */
export interface Picture {
  /** Whatever the platform's `texImage2D` takes. */
  source: unknown;
  /** In pixels. */
  width: number;
  /** In pixels too. */
  height: number;
  /** Whether WebGL must multiply its colour by its alpha. */
  premultiply: boolean;
  /** Frees it. */
  close(): void;
}

/** The functions that a WebAssembly module calls. */
export type Imports = Record<string, Record<string, unknown>>;

/** Loads a WebAssembly module, and gives its exports. */
export type Instantiate = (imports: Imports) => Promise<unknown>;

/** Sets a scene's size in screen units, and the device pixels to each. */
export type Resize = (width: number, height: number, pixelRatio: number) => void;

/** All that a scene asks of the platform. */
export interface Host {
  /** Loads `core.wasm`. */
  instantiate: Instantiate;
  /** Fetches a file, and fails if it is not there. */
  fetchBytes(url: string): Promise<Uint8Array>;
  /** The same as UTF-8 text. */
  fetchText(url: string): Promise<string>;
  /** `premultiplied` says whether the file holds colour multiplied by alpha already. */
  fetchPicture(url: string, premultiplied: boolean): Promise<Picture>;
  /** Calls `resize` now and whenever the canvas's size changes. Returns a way to stop. */
  watchSize(canvas: Canvas, resize: Resize): () => void;
  /** Calls back before the next frame. */
  requestFrame(callback: () => void): void;
  /** A canvas off the screen, for drawing text. Pages and workers need give none. */
  createCanvas?(): unknown;
  /** Milliseconds since any fixed moment. */
  now(): number;
}

/** A path from the folder of another file, unless it is absolute. */
export function beside(file: string, path: string): string {
  return /^([a-z]+:|\/)/i.test(path) ? path : file.replace(/[^/?#]*([?#].*)?$/, "") + path;
}

/** Puts a device tier's asset profile, if there is one, for `{profile}` in an address. */
export function withProfile(address: string, profile: string | undefined): string {
  return address.replace("{profile}", (gap) => profile ?? gap);
}

/** Waits for a step of loading, and has any failure name the file. */
export async function naming<T>(url: string, step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (reason) {
    throw new Error(`${url} could not be loaded. ${(reason as Error)?.message ?? reason}`);
  }
}

/** Makes a function that loads a module once, and tries again only after a failure. */
export function loadOnce(imports: Imports, connect: (exports: unknown) => void) {
  let loading: Promise<void> | undefined;
  return (instantiate: Instantiate): Promise<void> =>
    (loading ??= instantiate(imports).then(connect, (reason) => {
      loading = undefined;
      throw reason;
    }));
}

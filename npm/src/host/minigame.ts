import {
  type Canvas,
  type Host,
  type Imports,
  type Instantiate,
  naming,
  type Picture,
} from "./host.js";

type Fail = (result: { errMsg: string }) => void;

/** The calls that are used of `wx`, or of `tt`. */
export interface MinigameApi {
  /** Makes a canvas. The first is the screen. */
  createCanvas(): Canvas;
  /** Makes an image, which loads when it is given its `src`. */
  createImage(): {
    src: string;
    width: number;
    height: number;
    onload: () => void;
    onerror: () => void;
  };
  /** Gives the screen's size, in newer hosts. */
  getWindowInfo?(): WindowInfo;
  /** Gives it in all. */
  getSystemInfoSync(): WindowInfo;
  /** Listens for changes to the screen's size. */
  onWindowResize?(listener: () => void): void;
  /** Stops that. */
  offWindowResize?(listener: () => void): void;
  /** Gives a way to read the game's own files. */
  getFileSystemManager(): {
    readFile(options: {
      filePath: string;
      encoding?: "utf8";
      success(result: { data: string | ArrayBuffer }): void;
      fail: Fail;
    }): void;
  };
  /** Fetches from a server. */
  request(options: {
    url: string;
    dataType: string;
    responseType: "text" | "arraybuffer";
    success(result: { data: unknown; statusCode: number }): void;
    fail: Fail;
  }): unknown;
}

interface WindowInfo {
  windowWidth: number;
  windowHeight: number;
  pixelRatio: number;
}

/** The call that is used of `WXWebAssembly`, or of `TTWebAssembly`. */
export interface MinigameWebAssembly {
  /** Loads a module from a path in the game's package. */
  instantiate(path: string, imports: never): Promise<unknown>;
}

/** Loads a module from a path in the game's package. */
export function instantiateAt(webAssembly: MinigameWebAssembly, path: string): Instantiate {
  return (imports: Imports) =>
    naming(path, async () => {
      // WeChat's typings promise the instance, where the standard call gives it inside an object.
      type Loaded = { instance?: Loaded; exports?: unknown };
      const loaded = (await webAssembly.instantiate(path, imports as never)) as Loaded;
      return (loaded.instance ?? loaded).exports;
    });
}

type FileApi = Pick<MinigameApi, "getFileSystemManager" | "request">;

function read(api: FileApi, url: string, asText: boolean): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const fail: Fail = ({ errMsg }) => reject(new Error(errMsg));
    // The developer tools give the game's own folders addresses like these.
    if (/^https?:\/\/(?!(usr|tmp|store)\/)/.test(url)) {
      api.request({
        url,
        // Anything but "json" leaves the answer unparsed.
        dataType: "text",
        responseType: asText ? "text" : "arraybuffer",
        success: ({ data, statusCode }) =>
          statusCode === 200
            ? resolve(data)
            : fail({ errMsg: `The server answered ${statusCode}.` }),
        fail,
      });
    } else {
      const encoding = asText ? { encoding: "utf8" as const } : {};
      const success = ({ data }: { data: unknown }) => resolve(data);
      api.getFileSystemManager().readFile({ filePath: url, ...encoding, success, fail });
    }
  });
}

/** Reads a file from the game's folders or from a server. */
export async function readBytes(api: FileApi, url: string): Promise<Uint8Array> {
  return new Uint8Array((await read(api, url, false)) as ArrayBuffer);
}

function fetchPicture(api: MinigameApi, url: string, premultiplied: boolean): Promise<Picture> {
  return new Promise((resolve, reject) => {
    const source = api.createImage();
    const close = () => {
      source.onload = source.onerror = () => {};
      source.src = "";
    };
    source.onload = () => {
      const { width, height } = source;
      resolve({ source, width, height, premultiply: !premultiplied, close });
    };
    source.onerror = () => reject(new Error("It is missing, or the host cannot decode it."));
    source.src = url;
  });
}

/** The host for WeChat's and Douyin's mini-games. */
export function minigameHost(api: MinigameApi, instantiate: Instantiate): Host {
  return {
    instantiate,
    fetchBytes: (url) => readBytes(api, url),
    fetchText: (url) => read(api, url, true) as Promise<string>,
    fetchPicture: (url, premultiplied) => fetchPicture(api, url, premultiplied),
    watchSize(_canvas, resize) {
      const fit = () => {
        const info = api.getWindowInfo?.() ?? api.getSystemInfoSync();
        resize(info.windowWidth, info.windowHeight, info.pixelRatio);
      };
      fit();
      api.onWindowResize?.(fit);
      return () => api.offWindowResize?.(fit);
    },
    createCanvas: () => api.createCanvas(),
    requestFrame: (callback) => requestAnimationFrame(callback),
    // The host's own clock counts microseconds, where a browser's counts milliseconds.
    now: () => Date.now(),
  };
}

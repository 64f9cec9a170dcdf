// The tables that the build gives the scripts, and what the scripts use of their surroundings.

type Devices = "all" | "astc" | "plain";

/** Files that lie one after another in an object of the release. */
interface Pack {
  path: string;
  devices: Devices;
  files: [paths: string[], bytes: number, type: string, isDeflated: 0 | 1][];
}

interface PackedFile {
  pack: Pack;
  position: number;
  start: number;
  end: number;
  type: string;
  isDeflated: 0 | 1;
}

/** A file that the browser loads by itself. */
interface Preload {
  path: string;
  as: "script" | "module" | "font" | "fetch";
  cors: boolean;
}

/** What the game needs as it starts may travel beside the page's own scripts. */
type Step<T> = T & { opening: boolean };

/** What the page tells its fetcher. */
interface Order {
  queue?: (Step<Pack> & { url: string })[];
  /** A pack that the game waits for. */
  now?: Step<Pack> & { url: string };
  scriptsArrived?: boolean;
}

interface PageTable {
  packs: Step<Pack>[];
  preloads: Step<Preload>[];
  worker: string | null;
  /** Is only there for the worker to find in the page. */
  mark: string | null;
}

interface WorkerTable {
  mark: string;
  page: string;
  packs: Pack[];
  digests: Record<string, string>;
  needed: string[];
}

interface CdnTable {
  address: string;
  /** Each with the devices that prefetch it, if any do. */
  files: [file: string, paths: string[], devices: Devices | null][];
}

interface Found {
  type: string;
  atHand: ArrayBuffer | undefined;
  /** Gives nothing if the pack cannot be had. */
  read(): Promise<ArrayBuffer | undefined>;
}

interface Loader {
  works: Promise<boolean>;
  find(address: unknown): Found | undefined;
}

interface Window {
  lissomLoader?: Loader;
}

interface Accessor<T> {
  get(this: unknown): T;
  set(this: unknown, value: T): void;
}

declare class CocosTexture {
  _uuid: string;
  _native: string;
  width: number;
  height: number;
  packable: boolean;
  image?: CocosTexture | null;
  _checkPackable?(): void;
  _deserialize(formats: string): void;
}

declare const cc: {
  Texture2D: typeof CocosTexture;
  ImageAsset?: typeof CocosTexture;
  SpriteFrame?: { prototype: { packable: boolean; texture: CocosTexture | null } };
  Director: { EVENT_AFTER_SCENE_LAUNCH: string };
  director: { once(event: string, listener: () => void): void };
  sys: { capabilities: object };
  assetManager: {
    downloader: {
      lissom?: boolean;
      download(
        id: string,
        url: string,
        type: string,
        options: object,
        done: (error: unknown) => void,
      ): void;
    };
  };
};

declare const GameGlobal: { lissomCdn?: CdnTable };

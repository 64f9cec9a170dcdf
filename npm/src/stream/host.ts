/** Hears what comes of a request. */
export interface Listener {
  status(status: number): void;
  body(bytes: Uint8Array): void;
  ended(isComplete: boolean): void;
}

/** A flat set of files. Changes take effect in order, and nothing rejects. */
export interface Store {
  read(name: string): Promise<Uint8Array | undefined>;
  /** Writes a file whole or not at all, and tells which. */
  write(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<boolean>;
  remove(name: string): void;
  list(): Promise<string[]>;
  close(): void;
}

/** A file of a release, as the platform may find it. */
export interface LocalFile {
  bytes: Uint8Array<ArrayBuffer>;
  format: string;
  /** Its path in the package and its name in the store, where it has either. */
  place(): { packaged: string; stored: string };
}

/** All that the loader asks of the platform. */
export interface StreamHost {
  store: Store;
  /** Absent if the game has no first package. */
  readPackage: ((path: string) => Promise<Uint8Array | undefined>) | undefined;
  /** Starts a request, and returns a way to drop it. `range` is its `Range` header. */
  fetch(url: string, range: string | undefined, listener: Listener): () => void;
  /** Whether `fetch` gives a body only once it has all of it. */
  wholeBodies: boolean;
  /** An address that the platform's images and sounds can be loaded from. */
  address(file: LocalFile): Promise<string>;
  /** Frees such an address. */
  revoke(address: string): void;
  /** Milliseconds since any fixed moment. */
  now(): number;
}

const MEDIA_TYPES: Record<string, string> = {
  css: "text/css",
  gif: "image/gif",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  m4a: "audio/mp4",
  mp3: "audio/mpeg",
  mp4: "video/mp4",
  ogg: "audio/ogg",
  opus: "audio/ogg",
  png: "image/png",
  svg: "image/svg+xml",
  wav: "audio/wav",
  webm: "video/webm",
  webp: "image/webp",
};

/** The media type for an extension, where a platform may not tell it from the content. */
export function mediaType(format: string): string {
  return MEDIA_TYPES[format] ?? "application/octet-stream";
}

/** A folder's address or path, ready to have a path added. */
export function asFolder(folder: string): string {
  return folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
}

import { beside, type Host, type Picture } from "../host/host.js";
import type { Stream } from "../stream/stream.js";

/** @internal Where the files that a manifest names come from. `names` are their logical paths. */
export interface Files {
  /** How many textures to ask for at once. */
  atOnce: number;
  /** What a message calls a file. */
  name(file: string): string;
  /** It may fail at once if `fallback` can be had sooner. */
  bytes(file: string, names: string[], fallback?: string): Promise<Uint8Array>;
  text(file: string, names: string[]): Promise<string>;
  picture(file: string, names: string[], premultiplied: boolean): Promise<Picture>;
}

/** @internal The files beside a manifest. */
export function filesBeside(host: Host, manifestUrl: string): Files {
  const name = (file: string) => beside(manifestUrl, file);
  return {
    // Mini-game hosts allow ten, and the game needs some of its own.
    atOnce: 6,
    name,
    bytes: (file) => host.fetchBytes(name(file)),
    text: (file) => host.fetchText(name(file)),
    picture: (file, _, premultiplied) => host.fetchPicture(name(file), premultiplied),
  };
}

/** @internal The files of a release. */
export function filesOf(host: Host, stream: Stream): Files {
  return {
    // The stream keeps its own limit, and needs fewer requests the more it knows of.
    atOnce: 256,
    name: (file) => file,
    bytes: async (file, names, fallback) => stream.want(file, names, fallback),
    text: (file, names) => stream.wantText(file, names),
    picture: (file, names, premultiplied) =>
      stream.lend(file, names, (address) => host.fetchPicture(address, premultiplied)),
  };
}

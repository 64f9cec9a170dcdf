type Pair = [number, number];
type Four = [number, number, number, number];

/** A file in a build's folder. */
export interface Stored {
  file: string;
  bytes: number;
}

/** Pixels to upload as one texture. */
export interface ManifestTexture {
  size: Pair;
  plain: Stored;
  premultiplied?: boolean;
  astc?: Stored & { block: Pair; levels: number; premultiplied?: boolean };
}

/** An image as the game knows it. */
export interface ManifestImage {
  size: Pair;
  texture: number;
  pieces?: { at: Four; from: Four; rotated?: boolean }[];
  nine_slice?: Four;
  hit?: Pair[];
  outline?: Pair[];
}

/** The parts of `lissom-manifest.json` that are read here. */
export interface Manifest {
  version: number;
  images: Record<string, ManifestImage>;
  textures: ManifestTexture[];
  sounds: Record<string, Stored>;
  files: Record<string, Stored>;
  /** By the logical path of the source. */
  compiled: Record<string, Stored & { kind: string }>;
}

/** @internal The platform's parser is used, because Rust's would add half as much again to `core.wasm`. */
export function parseManifest(text: string, newest: number): Manifest {
  const manifest: Partial<Manifest> | null = JSON.parse(text);
  if (Number(manifest?.version) > newest) {
    throw new Error(
      `It has version ${manifest?.version}, and this Lissom reads up to ${newest}. Upgrade Lissom.`,
    );
  }
  if (!manifest?.version || !manifest.images || !Array.isArray(manifest.textures)) {
    throw new Error("It is not a manifest. Build or download it again.");
  }
  return { sounds: {}, files: {}, compiled: {}, ...manifest } as Manifest;
}

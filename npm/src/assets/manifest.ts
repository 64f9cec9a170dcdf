type Pair = [number, number];
type Four = [number, number, number, number];

/** A file in a build's folder. */
export interface Stored {
  /** Its path from the manifest's folder. */
  file: string;
  /** Its size. */
  bytes: number;
}

/** Pixels to upload as one texture. */
export interface ManifestTexture {
  /** Its width and height in pixels. */
  size: Pair;
  /** Its PNG, JPEG or WebP file. */
  plain: Stored;
  /** Whether that holds colour multiplied by alpha. */
  premultiplied?: boolean;
  /** Its file for GPUs that read ASTC. */
  astc?: Stored & { block: Pair; levels: number; premultiplied?: boolean };
}

/** An image as the game knows it. */
export interface ManifestImage {
  /** Its logical width and height. */
  size: Pair;
  /** An index into `textures`. */
  texture: number;
  /** Its parts, unless it fills its texture: where each is in the image, and in the texture. */
  pieces?: { at: Four; from: Four; rotated?: boolean }[];
  /** The left, top, right and bottom borders that a panel does not stretch. */
  nine_slice?: Four;
  /** The polygon that takes taps. */
  hit?: Pair[];
  /** A convex polygon outside which nothing is drawn. */
  outline?: Pair[];
}

/** The parts of `lissom-manifest.json` that are read here. */
export interface Manifest {
  /** The version of its format. */
  version: number;
  /** By logical path. */
  images: Record<string, ManifestImage>;
  /** What the images lie in. */
  textures: ManifestTexture[];
  /** By logical path. */
  sounds: Record<string, Stored>;
  /** All other files, by logical path. */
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

// The shape of report.json. Sizes are in bytes; optional keys may be absent or null.

type Kind = "image" | "audio" | "json" | "font" | "script" | "other";
type Side = "before" | "after";

interface Sizes {
  bytes_before: number;
  bytes_after: number;
}

interface Totals extends Sizes {
  files: number;
  zipped_before: number;
  zipped_after: number;
  gpu_before?: number | null;
  gpu_after?: number | null;
}

interface FileEntry extends Omit<Totals, "files"> {
  source: string;
  /** The name of the asset in it, where an engine has named the file after an id. */
  name?: string | null;
  output: string;
  brotli_bytes?: number | null;
  kind: Kind;
  /** 100 means the same pixels; null, that the file was copied or is not an image. */
  score?: number | null;
  reason: string;
  /** The path of the first file with the same content. */
  duplicate_of?: string | null;
  /** Logical pixels, as displayed: scaling does not change them. */
  width?: number | null;
  height?: number | null;
  scale?: number | null;
  astc?: { block: string; bytes: number; score: number; output: string } | null;
  /** The page that holds this sprite. `bytes_after` is then the sprite's share of it. */
  atlas?: string | null;
  /** Relative URLs, already percent-encoded. */
  preview?: Record<Side, string> | null;
}

interface AtlasPage {
  name: string;
  atlas: string;
  width: number;
  height: number;
  sprites: number;
  /** The share of the page that sprites cover, from 0 to 1. */
  occupancy: number;
  bytes: number;
  block?: string | null;
  preview?: string | null;
}

interface Suggestion {
  path: string;
  scale: number;
  score: number;
}

interface Forecast {
  bytes_per_second: number;
  stalled_ms: number;
  stalls: { at_ms: number; ms: number; path: string }[];
}

interface Delivery {
  first_package_bytes: number;
  limit_bytes: number;
  counted: string;
  priority: { files: number; bytes: number };
  background: { files: number; bytes: number };
  timeline: { path: string; at_ms: number; bytes: number; tier: "required" | "priority" }[];
  /** The first is for the bandwidth that was asked for. */
  forecasts: Forecast[];
}

interface BuildReport {
  version: 1;
  game: string;
  target: string;
  quality: number;
  totals: Totals;
  kinds: (Totals & { kind: Kind })[];
  files: FileEntry[];
  pages?: AtlasPage[] | null;
  left_out?: { path: string; reason: string }[] | null;
  warnings?: string[] | null;
  notes?: string[] | null;
  suggestions?: Suggestion[] | null;
  delivery?: Delivery | null;
}

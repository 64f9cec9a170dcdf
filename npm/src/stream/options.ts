/** Limits on downloading. Only `requests` ever holds back what the game needs now. */
export interface Limits {
  /** The rate for all downloads together. `Infinity` lifts it. */
  bytesPerSecond?: number;
  /** Whether nothing is fetched ahead of need. */
  paused?: boolean;
  /** False to fetch ahead only what the trace names. */
  background?: boolean;
  /** The most requests at once: 6 by default. */
  requests?: number;
}

/** Where a game's releases are, and how to fetch them. */
export interface StreamOptions extends Limits {
  /** The address of the published folder, or that and its mirrors'. */
  cdn?: string | string[];
  /** A device tier's `settings`, whose asset profile stands for `{profile}` in `cdn` and `package`. */
  tier?: { assetProfile: string };
  /** Whether to fetch ASTC ahead, and not its fallbacks: `scene.device.astc`. */
  astc?: boolean;
  /** The most to store: 150 MB by default. */
  quotaBytes?: number;
  /** How long to wait for an update that is not arriving: 3000 by default. With 0, no launch waits. */
  updateWaitMs?: number;
  /** How long a download may be silent before it is tried again: 10,000, or 30,000 in a mini-game. */
  silenceMs?: number;
  /** How often a file that is needed is tried, without getting further, before it fails: 6. */
  attempts?: number;
  /** The key that a release must be signed with, in hexadecimal. */
  publicKey?: string;
  /** The key that releases are encrypted with, in hexadecimal. */
  key?: string;
  /** Whether to record a trace. */
  record?: boolean;
  /** Called up to ten times a second while anything changes, and during a required update too. */
  onProgress?(progress: Progress): void;
}

/** How much of some files is on the device, in bytes as they are downloaded. */
export interface Share {
  doneBytes: number;
  totalBytes: number;
}

/** How far downloads have got. */
export interface Progress {
  /** The first package's files. While an update is awaited, they are its. */
  required: Share;
  /** The rest of the trace. */
  priority: Share;
  background: Share;
  /** What has come over the network since launch. */
  downloadedBytes: number;
  /** What counts against the quota. */
  storedBytes: number;
  /** Whether the last download failed. */
  offline: boolean;
}

/** The release that files are given from. */
export interface Release {
  /** Its number, or 0 if it has not been seen published. */
  sequence: number;
  /** What identifies it, here and in the build's report. */
  id: string;
  /** How it stands to the live release. `ahead` means that the live one is older than the app. */
  update: "checking" | "current" | "ahead" | "downloading" | "next-launch" | "failed";
  /** Why the update failed. */
  error: string | undefined;
}

/** One file of a release. */
export interface About {
  bytes: number;
  /** The extension that suits its content, which need not be its path's. */
  format: string;
  /** Whether it is known to be on the device. */
  isAtHand: boolean;
}

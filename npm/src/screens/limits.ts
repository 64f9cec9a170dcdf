/** What a device can afford to keep. A tier's `settings` has all four; the defaults are the middle tier's. */
export interface Limits {
  /** The most closed screens that stay built. */
  residentScreens: number;
  /** The most spare objects in a pool. */
  poolSize: number;
  /** The objects that a pool makes ahead of need, and keeps through every sweep. */
  preloadCount: number;
  /** Closed screens and spare objects that go unused for this long are freed. */
  cleanupIntervalSeconds: number;
}

/** @internal */
export const DEFAULT_LIMITS: Limits = {
  residentScreens: 3,
  poolSize: 128,
  preloadCount: 32,
  cleanupIntervalSeconds: 60,
};

/** @internal Takes what `changes` has of the four, and ignores the rest of it. */
export function withLimits(limits: Limits, changes: Partial<Limits>): Limits {
  const entries = Object.entries(limits).map(([name, old]) => {
    const value = changes[name as keyof Limits] ?? old;
    if (!(value >= 0)) throw new Error(`${name} must be a number from zero up, not ${value}.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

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

/** @internal As the runtime takes it, which is -1 to leave it as it is. */
export function limitNumber(changes: Partial<Limits>, name: keyof Limits): number {
  const value = changes[name] ?? undefined;
  if (value === undefined || value >= 0) return value ?? -1;
  throw new Error(`${name} must be a number from zero up, not ${value}.`);
}

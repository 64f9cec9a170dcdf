/** A callback this early is on time, as the display's ticks jitter. */
const EARLY_MS = 3;
/** Lateness under this is drift. Making up for it would in the end give one short frame. */
const DRIFT_MS = 1;

/** Picks which of the display's frames to draw, so as to keep to a lower rate. */
export class Pacer {
  private dueMs = 0;

  /** Whether to draw in the callback that comes at this time. */
  isDue(nowMs: number, frameRate: number): boolean {
    const [frameMs, lateMs] = [1000 / frameRate, nowMs - this.dueMs];
    // Far too early means that the clock has been set back.
    if (lateMs < -EARLY_MS && lateMs > -2 * frameMs) return false;
    this.dueMs = (lateMs > DRIFT_MS && lateMs < frameMs ? this.dueMs : nowMs) + frameMs;
    return true;
  }
}

import type { Scene } from "./scene.js";

/** A shorter rest than this is not worth a timer. */
const SHORTEST_SECONDS = 0.05;
/** Timers overflow at 25 days. */
const LONGEST_SECONDS = 86_400;

/**
 * @internal Stops a frame loop while the scene is at rest.
 *
 * Every call into the runtime wakes it. So that a sprite's quick settings do too, the layers' views
 * are dropped as it falls asleep, which sends the next write the slow way.
 */
export class Sleep {
  isAsleep = false;
  /** The time up to which the scene's clock has been moved on. */
  wokeAt = -Infinity;
  private since = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private parked: (() => void) | undefined;

  constructor(private readonly scene: Scene) {}

  fallAsleep(seconds: number): void {
    if (seconds < SHORTEST_SECONDS) return;
    for (const layer of this.scene.layers.values()) layer.dropViews();
    [this.isAsleep, this.since] = [true, this.scene.host.now()];
    if (seconds < LONGEST_SECONDS) this.timer = setTimeout(() => this.wake(), 1000 * seconds);
  }

  /** Keeps the loop's next frame until it is time to wake. */
  park(frame: () => void): void {
    this.parked = frame;
  }

  wake(): void {
    if (!this.isAsleep) return;
    const { scene, parked } = this;
    clearTimeout(this.timer);
    [this.isAsleep, this.parked, this.wokeAt] = [false, undefined, scene.host.now()];
    // At once, or a fade that is started now would be over by the next frame.
    scene.stage.advance(Math.max(this.wokeAt - this.since, 0) / 1000);
    if (parked) scene.host.requestFrame(parked);
  }
}

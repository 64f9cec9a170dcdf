import type { Limits } from "./limits.js";

/** How a pool makes, rests and frees its objects. */
export interface PoolOptions<T> {
  make(): T;
  /** Puts an object out of sight as it becomes spare. By default, sets `visible` to false if it has that. */
  rest?(object: T): void;
  /** By default, calls its `destroy`, if it has one. */
  free?(object: T): void;
}

type Usual = { visible?: boolean; destroy?(): void };

/** Spare objects, such as hidden sprites: as many as the device can afford and the game has needed. */
export class Pool<T extends object> {
  private readonly spares: T[] = [];
  private readonly lent = new Set<T>();
  /** The fewest that have been spare since the last sweep. Nobody would have missed them. */
  private unneeded = 0;
  private sweptAt: number | undefined;

  /** @internal */
  constructor(
    private readonly options: PoolOptions<T>,
    private readonly owner: { limits: Limits; pools: Set<Pool<never>> },
  ) {
    while (this.spares.length < this.reserve) this.keep(options.make());
    owner.pools.add(this as never);
  }

  /** The number of objects that wait for their next use. */
  get spare(): number {
    return this.spares.length;
  }

  /** A spare object as it was given back, or else a new one. With no `rest` option, it is made visible. */
  take(): T {
    const object = this.spares.pop() ?? this.options.make();
    this.unneeded = Math.min(this.unneeded, this.spares.length);
    this.lent.add(object);
    if (!this.options.rest && "visible" in object) object.visible = true;
    return object;
  }

  /** Keeps an object for its next use, or frees it if the pool is full. */
  giveBack(object: T): void {
    if (!this.lent.delete(object)) {
      throw new Error("This object is not out of this pool. Has it been given back twice?");
    }
    if (this.spares.length < this.owner.limits.poolSize) this.keep(object);
    else this.free(object);
  }

  /** Frees the spare objects, and those that are out. */
  destroy(): void {
    this.owner.pools.delete(this as never);
    for (const object of [...this.spares.splice(0), ...this.lent]) this.free(object);
    this.lent.clear();
  }

  /** @internal Frees what has not been needed, and returns the time at which it next could. */
  sweep(time: number): number {
    const { spares, reserve } = this;
    const { poolSize, cleanupIntervalSeconds } = this.owner.limits;
    let kept = Math.min(spares.length, poolSize);
    this.sweptAt ??= time;
    if (time - this.sweptAt >= cleanupIntervalSeconds) {
      kept = Math.min(kept, Math.max(reserve, spares.length - this.unneeded));
      [this.sweptAt, this.unneeded] = [time, kept];
    }
    this.unneeded = Math.min(this.unneeded, kept);
    while (spares.length > kept) this.free(spares.pop() as T);
    return kept > reserve ? this.sweptAt + cleanupIntervalSeconds : Infinity;
  }

  private get reserve(): number {
    return Math.min(this.owner.limits.preloadCount, this.owner.limits.poolSize);
  }

  private keep(object: T): void {
    if (this.options.rest) this.options.rest(object);
    else if ("visible" in object) object.visible = false;
    this.spares.push(object);
  }

  private free(object: T): void {
    if (this.options.free) this.options.free(object);
    else if (!(object as { destroyed?: boolean }).destroyed) (object as Usual).destroy?.();
  }
}

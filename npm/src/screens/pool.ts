import type { Scene } from "../scene.js";
import { PoolCall } from "../wasm/core.js";

/** How a pool makes, rests and frees its objects. */
export interface PoolOptions<T> {
  /** Makes an object. */
  make(): T;
  /** Puts an object out of sight as it becomes spare. By default, sets `visible` to false if it has that. */
  rest?(object: T): void;
  /** By default, calls its `destroy`, if it has one. */
  free?(object: T): void;
}

/** @internal A scene's pools, by the numbers that the runtime knows them by. */
export type Pools = (Pool<never> | undefined)[];

type Usual = { visible?: boolean; destroy?(): void };

/** Spare objects, such as hidden sprites: as many as the device can afford and the game has needed. */
export class Pool<T extends object> {
  private readonly spares: T[] = [];
  private readonly lent = new Set<T>();
  private number: number;

  /** @internal The runtime decides how many objects are spare, and this follows it. */
  constructor(
    private readonly options: PoolOptions<T>,
    private readonly scene: Scene,
    private readonly pools: Pools,
  ) {
    this.number = pools.includes(undefined) ? pools.indexOf(undefined) : pools.length;
    pools[this.number] = this as never;
    const preloaded = this.call(PoolCall.Preload);
    try {
      while (this.spares.length < preloaded) this.keep(options.make());
    } catch (fault) {
      this.destroy();
      throw fault;
    }
  }

  /** The number of objects that wait for their next use. */
  get spare(): number {
    return this.spares.length;
  }

  /** A spare object as it was given back, or else a new one. With no `rest` option, it is made visible. */
  take(): T {
    this.call(PoolCall.Take);
    const object = this.spares.pop() ?? this.options.make();
    this.lent.add(object);
    if (!this.options.rest && "visible" in object) object.visible = true;
    return object;
  }

  /** Keeps an object for its next use, or frees it if the pool is full. */
  giveBack(object: T): void {
    if (!this.lent.delete(object)) {
      throw new Error("This object is not out of this pool. Has it been given back twice?");
    }
    if (this.spares.length < this.call(PoolCall.GiveBack)) this.keep(object);
    else this.free(object);
  }

  /** Frees the spare objects, and those that are out. Any later use throws. */
  destroy(): void {
    if (this.number < 0) return;
    if (!this.scene.destroyed) this.call(PoolCall.Empty);
    [this.pools[this.number], this.number] = [undefined, -1];
    for (const object of [...this.spares.splice(0), ...this.lent]) this.free(object);
    this.lent.clear();
  }

  /** @internal Frees what has not been needed. */
  sweep(): void {
    const kept = this.call(PoolCall.Sweep);
    while (this.spares.length > kept) this.free(this.spares.pop() as T);
  }

  private call(call: PoolCall): number {
    return this.scene.stage.callPool(this.number, call);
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

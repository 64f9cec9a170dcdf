import { memory, type Scheduler } from "../wasm/stream.js";
import type { StreamHost } from "./host.js";

/** Several strings cross to the module as one, with this between them. */
export const SEPARATOR = "\0";
/** The ticket that the opening of a release answers. */
export const OPENING = 0;

/** The numbers of the loader's commands. */
const [FETCH, CANCEL, READ_PACKAGE, READ, WRITE, REMOVE, LIST] = [1, 2, 3, 4, 5, 6, 7];

interface Reply {
  resolve(bytes: Uint8Array<ArrayBuffer>): void;
  reject(error: Error): void;
}

/** @internal Has a host carry out the loader's commands. */
export class Driver {
  private readonly requests = new Map<number, () => void>();
  private readonly replies = new Map<number, Reply>();
  private lastMs: number;
  private elapsedMs = 0;
  private timer: number | undefined;
  private timerMs: number | undefined;
  private isDue = false;
  private isClosed = false;

  /** `rest` is called whenever the commands have run out. */
  constructor(
    private readonly scheduler: Scheduler,
    readonly host: StreamHost,
    private readonly rest: () => void,
  ) {
    this.lastMs = host.now();
  }

  /** The loader, with its clock set. A device's clock that is put back does not stop it. */
  get loader(): Scheduler {
    if (this.isClosed) throw new Error("The stream is closed.");
    const nowMs = this.host.now();
    this.elapsedMs += Math.max(nowMs - this.lastMs, 0);
    this.lastMs = nowMs;
    this.scheduler.setTime(this.elapsedMs);
    return this.scheduler;
  }

  /** Tells the loader something. What follows waits for the end of the turn, and so is batched. */
  change<T>(change: (loader: Scheduler) => T): T {
    if (!this.isDue) void Promise.resolve().then(() => this.run());
    this.isDue = true;
    return change(this.loader);
  }

  /** The bytes that answer a ticket. */
  answer(ticket: number): Promise<Uint8Array<ArrayBuffer>> {
    return new Promise((resolve, reject) => this.replies.set(ticket, { resolve, reject }));
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearTimeout(this.timer);
    for (const cancel of this.requests.values()) cancel();
    for (const { reject } of this.replies.values()) reject(new Error("The stream is closed."));
    this.host.store.close();
    this.scheduler.free();
  }

  private report(change: (loader: Scheduler) => void): void {
    if (!this.isClosed) this.change(change);
  }

  private run(): void {
    if (this.isClosed) return;
    const { loader } = this;
    for (let kind = loader.takeCommand(); kind !== 0; kind = loader.takeCommand()) {
      this.carryOut(kind, loader.id(), loader.text());
    }
    this.isDue = false;
    const wakeMs = loader.wakeMs();
    // Waking early does no harm, so a timer is moved only to bring it forward.
    if (wakeMs === undefined || wakeMs < (this.timerMs ?? Number.POSITIVE_INFINITY)) {
      clearTimeout(this.timer);
      this.timerMs = wakeMs;
      const wake = () => {
        this.timerMs = undefined;
        this.run();
      };
      if (wakeMs !== undefined)
        this.timer = setTimeout(wake, Math.min(wakeMs - this.elapsedMs + 1, 60_000));
    }
    this.rest();
  }

  private carryOut(kind: number, id: number, text: string): void {
    const { store, readPackage } = this.host;
    const read = (bytes?: Uint8Array) => this.report((loader) => loader.read(id, bytes));
    if (kind === FETCH) this.fetch(id, text);
    else if (kind === CANCEL) take(this.requests, id)?.();
    else if (kind === READ_PACKAGE) void readPackage?.(text).then(read);
    else if (kind === READ) void store.read(text).then(read);
    else if (kind === WRITE) {
      void store.write(text, this.bytes()).then((ok) => this.report((it) => it.wrote(id, ok)));
    } else if (kind === REMOVE) store.remove(text);
    else if (kind === LIST) {
      void store.list().then((names) => this.report((it) => it.listed(names.join(SEPARATOR))));
    } else if (text) take(this.replies, id)?.reject(new Error(text));
    else take(this.replies, id)?.resolve(this.bytes());
  }

  private fetch(id: number, url: string): void {
    const cancel = this.host.fetch(url, this.scheduler.range(), {
      status: (status) => this.report((loader) => loader.status(id, status)),
      body: (bytes) => this.report((loader) => loader.body(id, bytes)),
      ended: (isComplete) => {
        this.requests.delete(id);
        this.report((loader) => loader.ended(id, isComplete));
      },
    });
    this.requests.set(id, cancel);
  }

  private bytes(): Uint8Array<ArrayBuffer> {
    const [address, length] = this.scheduler.bytes();
    return new Uint8Array(memory(), address, length).slice();
  }
}

function take<T>(map: Map<number, T>, key: number): T | undefined {
  const value = map.get(key);
  map.delete(key);
  return value;
}

import type { Dots } from "../wasm/reddot.js";
import { decode, encode, readAnswer, showCodes, unpack } from "./crossing.js";
import { build } from "./plan.js";
import type {
  Address,
  Answer,
  Check,
  Id,
  Key,
  Leaf,
  MarkStorage,
  RedDotOptions,
  Row,
  State,
} from "./types.js";
import { offsets } from "./zone.js";

type Listener = (state: State) => void;
/** Its listener goes when it ends. */
type Subscription = { listener: Listener | undefined };

const NONE: readonly never[] = [];

function ask(check: Check, keys: readonly Key[], args: readonly unknown[] = NONE): Answer {
  return keys.length + args.length ? check(...(keys as never[]), ...(args as never[])) : check();
}

/** The red dots of one player. Calls note what is due, and `update` does the work. */
export class RedDots {
  private readonly dots: Dots;
  private readonly codes: Map<string, number>;
  /** By their numbers. */
  private readonly checks: (Check | undefined)[] = [];
  /** The arguments of the checks that have their own, and `null` for those that wait for some. */
  private readonly fixed = new Map<number, unknown[] | null>();
  /** The checks whose absence has been reported. */
  private readonly missed = new Set<number>();
  private readonly views = new Map<number, Subscription[]>();
  private readonly offsetAt: (time: number) => number;
  private known: Map<number, Leaf> | undefined;
  private minute: number | undefined;
  private storageKey = "";
  private isUpdating = false;

  /** @internal */
  constructor(
    table: readonly Row[] | Uint8Array,
    private readonly storage: MarkStorage,
    private readonly options: RedDotOptions,
  ) {
    this.codes = showCodes(options.showTypes);
    this.offsetAt = offsets(options.timeZone);
    this.dots = build(table, this.codes, options);
    this.clock();
    this.login(options.account ?? "guest");
  }

  /** Gives a leaf its check, with fixed arguments. With none, it gets any that are handed down. */
  bind(id: Id, check: Check, ...fixed: unknown[]): void {
    this.setCheck(id, check, fixed);
  }

  /** Gives a leaf a check that needs arguments. It is dark until a refresh hands some down. */
  bindDynamic(id: Id, check: Check): void {
    this.setCheck(id, check, null);
  }

  /** The leaves that have no check, locked or not. */
  unbound(): Leaf[] {
    return [...this.leaves].flatMap(([check, leaf]) => (this.checks[check] ? [] : leaf));
  }

  /** Has the next update check every leaf at or below a dot. They keep the latest arguments. */
  refresh(dot: Address, ...args: unknown[]): void {
    const isNumber = typeof dot === "number" && dot >>> 0 === dot;
    if (isNumber && !args.length && this.dots.touch(dot)) return;
    this.dots.refresh(encode(dot), args.length ? args : undefined);
  }

  /** Runs each due check once, and tells views of what changed. Call it once a frame. */
  update(): void {
    if (this.isUpdating) return;
    this.isUpdating = true;
    try {
      this.runChecks();
      const changes = this.dots.end();
      this.save();
      if (changes) this.tell(changes);
    } finally {
      this.isUpdating = false;
    }
  }

  /** How a dot looked at the last update. One whose key is not in its list is dark. */
  state(dot: Address): State {
    return unpack(this.dots.state(encode(dot)), this.codes);
  }

  /** Calls back on each change of a dot, and at once if `immediate`. Returns a way to stop. */
  subscribe(dot: Address, listener: Listener, { immediate = false } = {}): () => void {
    if (immediate) listener(this.state(dot));
    const view = this.dots.subscribe(encode(dot));
    const own: Subscription = { listener };
    this.views.set(view, [...(this.views.get(view) ?? NONE), own]);
    return () => {
      if (!own.listener) return;
      own.listener = undefined;
      this.views.set(view, this.views.get(view)?.filter((other) => other !== own) ?? []);
      this.dots.unsubscribe(view);
    };
  }

  /** Makes a keyed list hold just these keys. Items that stay are left as they are. */
  setKeys(list: Address, keys: Iterable<Key>): void {
    this.changeKeys(list, keys, 0);
  }

  /** Adds a key to a list, unless it is there. */
  addKey(list: Address, key: Key): void {
    this.changeKeys(list, [key], 1);
  }

  /** Takes a key from a list. Its dots go dark, and keep their views and marks. */
  removeKey(list: Address, key: Key): void {
    this.changeKeys(list, [key], 2);
  }

  /** Locks or unlocks the rows that have a `function_id`. All start unlocked. */
  setLocked(functionId: Id, locked: boolean): void {
    this.dots.lock(`${functionId}`, locked);
  }

  /** Locks every feature, for a game that knows which are unlocked. */
  lockAll(): void {
    this.dots.lock(undefined, true);
  }

  /** Gives the server's answer for a dot that is its to judge. It is ignored once data has arrived. */
  serverSays(dot: Address, answer: Answer): void {
    const { count, code } = readAnswer(answer, this.codes);
    this.dots.server(encode(dot), count, code);
  }

  /** Says that a feature's data is here, so that the checks at and below a dot take over. */
  dataArrived(dot: Address): void {
    this.dots.arrived(encode(dot));
  }

  /** Keeps a dot quiet for as long as its `refresh_type` says. A live dot takes no notice. */
  seen(dot: Address): void {
    this.dots.seen(encode(dot), this.clock());
    // The page may close before the next update.
    this.save();
  }

  /**
   * Starts a session, with the account's stored marks. Login marks and the server's answers are
   * forgotten. After another account, keys and arguments go too. Checks, views and locks stay.
   */
  login(account: Id): void {
    this.dots.login(`${account}`, undefined);
    this.storageKey = `lissom-marks:${account}`;
    try {
      this.dots.login(`${account}`, this.storage.getItem(this.storageKey) || undefined);
    } catch (reason) {
      this.report("The stored marks could not be read.", reason);
    }
  }

  /** The paths from a lit dot down to what lights it, or what holds a dark one back, as text. */
  why(dot: Address): string {
    return this.dots.explain(encode(dot), 0);
  }

  /** The leaves and server's answers that light a dot, each as its id and then its keys. */
  causes(dot: Address): [Id, ...Key[]][] {
    return this.dots.explain(encode(dot), 1).split("\n").slice(0, -1).map(decode);
  }

  /** Every dot and its state, as indented text. */
  toText(): string {
    return this.dots.explain("", 2);
  }

  /** Every dot and its state, as a Mermaid flowchart. */
  toMermaid(): string {
    return this.dots.explain("", 3);
  }

  /** Frees it. Any later use throws. */
  destroy(): void {
    for (const subscription of [...this.views.values()].flat()) subscription.listener = undefined;
    this.dots.free();
  }

  private setCheck(id: Id, check: Check, fixed: unknown[] | null): void {
    if (typeof check !== "function") throw new TypeError(`The check of ${id} must be a function.`);
    const number = this.dots.bind(`${id}`);
    while (this.checks.length < number) this.checks.push(undefined);
    this.checks[number] = check;
    if (fixed?.length === 0) this.fixed.delete(number);
    else this.fixed.set(number, fixed);
  }

  private runChecks(): void {
    const { dots } = this;
    let missing: Set<number> | undefined;
    dots.begin(this.clock());
    for (let due = dots.next(); due >= 0; due = dots.next()) {
      const number = due >> 2;
      const check = this.checks[number];
      if (!check) {
        if (!this.missed.has(number)) missing = (missing ?? new Set<number>()).add(number);
        this.missed.add(number);
        continue;
      }
      try {
        const keys = due & 1 ? decode(dots.dot()).slice(1) : NONE;
        const fixed = this.fixed.get(number);
        const args = fixed ?? (due & 2 ? dots.args() : undefined);
        const isDark = fixed === null && !args;
        const answer = readAnswer(isDark ? 0 : ask(check, keys, args), this.codes);
        dots.answer(answer.count, answer.code);
      } catch (reason) {
        dots.answer(0, 0);
        this.report(`The check of the red dot ${this.names([number])} failed.`, reason);
      }
    }
    if (missing) this.report(`These red dots have no check: ${this.names(missing)}.`, "Bind them.");
  }

  private tell(changes: number): void {
    // Whoever subscribes during these calls has seen the new state already.
    const news = new Array<{ audience: readonly Subscription[]; state: State }>(changes);
    for (let change = 0; change < changes; change++) {
      const audience = this.views.get(this.dots.view(change)) ?? NONE;
      news[change] = { audience, state: unpack(this.dots.shown(change), this.codes) };
    }
    for (const { audience, state } of news) {
      for (const { listener } of audience) {
        try {
          listener?.(state);
        } catch (reason) {
          this.report("A red dot's view failed.", reason);
        }
      }
    }
  }

  private changeKeys(list: Address, keys: Iterable<Key>, action: number): void {
    const texts = Array.from(keys, (key) => {
      if (typeof key === "string" || Number.isFinite(key)) return JSON.stringify(key);
      throw new Error(`A key must be a string or a number, not ${key}.`);
    });
    const address = encode(list);
    for (const text of texts) this.dots.push(text);
    this.dots.keys(address, action);
  }

  /** Seconds since 1970. Time zones change on whole minutes, so they are looked up once in each. */
  private clock(): number {
    const time = this.options.now?.() ?? Date.now();
    const minute = Math.floor(time / 60000);
    if (minute !== this.minute) this.dots.zone(this.offsetAt(time));
    this.minute = minute;
    return Math.min(Math.max(time / 1000, 0), 2 ** 32 - 1);
  }

  private save(): void {
    if (this.dots.remark()) {
      try {
        this.storage.setItem(this.storageKey, this.dots.marks());
      } catch (reason) {
        this.report("The marks could not be stored.", reason);
      }
    }
  }

  private get leaves(): Map<number, Leaf> {
    this.known ??= new Map(
      this.dots
        .leaves()
        .split("\0")
        .slice(0, -1)
        .map((leaf) => {
          const [check, id = "", name = ""] = leaf.split("\t");
          return [Number(check), { id, name }];
        }),
    );
    return this.known;
  }

  private names(checks: Iterable<number>): string {
    const leaves = Array.from(checks, (check) => this.leaves.get(check) as Leaf);
    return leaves.map(({ id, name }) => (name ? `${id} (${name})` : id)).join(", ");
  }

  private report(what: string, cause: unknown): void {
    const error = new Error(`${what} ${(cause as Error)?.message ?? cause}`, { cause });
    (this.options.onError ?? console.error)(error);
  }
}

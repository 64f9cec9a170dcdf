import type { Address as FileAddress, WasmSource } from "../host/wasm.js";

/** A dot's or a feature's id. A number and its digits are the same id. */
export type Id = number | string;

/** Names an item of a keyed list. As in a `Map`, `7` and `"7"` differ. */
export type Key = number | string;

/** An id, or an id with a key for each keyed list that it is in, outermost first. */
export type Address = Id | readonly [Id, ...Key[]];

/** The name of a show type. */
export type Show = "dot" | "arrow" | "full" | "new" | (string & {});

/** What a view shows. */
export interface State {
  lit: boolean;
  /** How many things need attention. A leaf counts once, however many paths lead to it. */
  count: number;
  /** How it looks, if it is lit. */
  show: Show;
}

/** What a check or a server says: whether it is lit, how many, how it looks, or both of those. */
export type Answer = boolean | number | Show | { count?: number; show?: Show } | null | undefined;

/** Takes its leaf's keys, and then its arguments. */
export type Check = (...keysThenArgs: never[]) => Answer;

/** A row of a table that is written in code. */
export interface Row {
  id: Id;
  name?: string;
  parent?: Id | readonly Id[] | null;
  updateType?: 0 | 1 | "client" | "server";
  refreshType?: 0 | 1 | 2 | 3 | "live" | "login" | "day" | "week";
  functionId?: Id;
  /** Only a server reads it. */
  priority?: number;
  showType?: number | Show | "any";
  /** Whether it exists, with all below it, once for each key of a list. */
  keyed?: boolean;
}

/** A dot that has, or needs, a check. */
export interface Leaf {
  readonly id: string;
  readonly name: string;
}

/** Where marks are kept. `localStorage` is one. */
export interface MarkStorage {
  getItem(key: string): string | null | undefined;
  setItem(key: string, marks: string): void;
}

/** A day of the week. */
export type Weekday = `${"mon" | "tues" | "wednes" | "thurs" | "fri" | "satur" | "sun"}day`;

/** How red dots start. */
export interface RedDotOptions {
  /** Rows, a compiled table, or outside mini-games a compiled table's address. */
  table: readonly Row[] | Uint8Array | ArrayBuffer | FileAddress;
  /** Whose marks to load and store. The default is `guest`. */
  account?: Id;
  /** By default `localStorage`, or in a mini-game the host's storage. */
  storage?: MarkStorage;
  /** The hour at which a day begins, from 0, the default, to 23. */
  resetHour?: number;
  /** Hours ahead of UTC, or a name such as `Europe/London`. By default, the device's. */
  timeZone?: number | string;
  /** The default is `monday`. */
  firstWeekday?: Weekday;
  /** From the lowest rank to the highest. Further names with no code count on from 4. */
  showTypes?: readonly (Show | { name: string; code: number })[];
  /** Rows to make keyed, for a table that has no such column. */
  keyed?: readonly Id[];
  /** Milliseconds since 1970, such as by the server's clock. The default is `Date.now`. */
  now?(): number;
  /** Takes the faults of checks, views and storage. By default they go to the console. */
  onError?(error: Error): void;
  /** Where `reddot.wasm` is, if it has been moved or this is a mini-game. */
  wasm?: WasmSource;
}

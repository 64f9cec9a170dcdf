// Addresses, answers and states, in the forms in which they cross to the module and back.

import type { Address, Answer, Id, Key, RedDotOptions, State } from "./types.js";

const SHOW_TYPES = ["dot", "arrow", "full", "new"];
/** A state crosses as its count, plus this times its show type's code. */
const SHOW = 2 ** 32;

/** Keys go as JSON, so that they come back as the numbers or strings that they were. */
export function encode(dot: Address): string {
  if (typeof dot !== "object") return `${dot}`;
  return dot.map((part, at) => (at ? JSON.stringify(part) : part)).join("\t");
}

/** An address as `encode` was given it, but for its id, which is text. */
export function decode(dot: string): [Id, ...Key[]] {
  return dot.split("\t").map((part, at) => (at ? JSON.parse(part) : part)) as [Id, ...Key[]];
}

/** The code of each show type, from the lowest rank to the highest. */
export function showCodes(types: RedDotOptions["showTypes"] = SHOW_TYPES): Map<string, number> {
  let further = SHOW_TYPES.length;
  const codeOf = (name: string) =>
    SHOW_TYPES.includes(name) ? SHOW_TYPES.indexOf(name) : further++;
  return new Map(
    types.map((type) => (typeof type === "string" ? [type, codeOf(type)] : [type.name, type.code])),
  );
}

/** An answer's count, and its show type's code. */
export function readAnswer(answer: Answer, codes: Map<string, number>) {
  let count: unknown = answer ?? 0;
  let show = "dot";
  if (answer && typeof answer === "string") [count, show] = [1, answer];
  else if (answer && typeof answer === "object") {
    // Any other object, such as a promise or a list, is a mistake.
    count = "count" in answer || "show" in answer ? (answer.count ?? 1) : Number.NaN;
    show = answer.show ?? show;
  }
  const whole = Math.ceil(Number(count));
  const code = codes.get(show);
  if (Number.isNaN(whole) || code === undefined) {
    throw new Error(
      `${code === undefined ? show : answer} is not a boolean, a count or a show type.`,
    );
  }
  return { count: Math.min(Math.max(whole, 0), SHOW - 1), code };
}

/** A state, from the number that it crosses as. */
export function unpack(state: number, codes: Map<string, number>): State {
  const code = Math.floor(state / SHOW);
  const count = state - code * SHOW;
  let show = "dot";
  if (code > 0) for (const [name, other] of codes) if (other === code) show = name;
  return { lit: count > 0, count, show };
}

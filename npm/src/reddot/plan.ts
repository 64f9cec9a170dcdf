import { type Dots, Plan } from "../wasm/reddot.js";
import type { RedDotOptions, Row } from "./types.js";

const WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split(" ");

/** Makes the runtime's dots. */
export function build(
  table: readonly Row[] | Uint8Array,
  codes: Map<string, number>,
  { keyed = [], resetHour = 0, firstWeekday = "monday" }: RedDotOptions,
): Dots {
  const isCompiled = ArrayBuffer.isView(table);
  const plan = new Plan(isCompiled ? table : undefined);
  if (!isCompiled) for (const row of table) addRow(plan, row);
  for (const id of keyed) plan.key(`${id}`);
  for (const [name, code] of codes) plan.show(name, code);
  return plan.build(Number.isInteger(resetHour) ? resetHour : -1, WEEKDAYS.indexOf(firstWeekday));
}

function addRow(plan: Plan, row: Row): void {
  // Rows that were exported from a table keep its columns' names.
  const cell = (name: string) => {
    const cells = row as unknown as Record<string, unknown>;
    return `${cells[name] ?? cells[name.replace(/[A-Z]/, "_$&").toLowerCase()] ?? ""}`;
  };
  const types = `${cell("updateType")}\t${cell("refreshType")}`;
  const functionId = cell("functionId").replace(/^0$/, "");
  plan.row(cell("id"), cell("name"), types, functionId, cell("showType"), row.keyed === true);
  for (const parent of [row.parent ?? []].flat()) if (parent !== "") plan.parent(`${parent}`);
}

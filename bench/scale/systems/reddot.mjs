// `lissom/reddot` on three compiled tables, and on lists with as many dots.

import assert from "node:assert/strict";
import { createRedDots } from "../../../npm/dist/reddot/index.js";
import { inputs, inRounds, print } from "./jobs.mjs";

const [SIZES, BUSY, CHANGES, FEW_MARKS] = [[100, 10_000, 100_000], 100, 20_000, 50];
const HEROES = [
  { id: "menu" },
  { id: "banner", parent: "menu" },
  { id: "hero", parent: "menu", keyed: true },
  { id: "gear", parent: "hero" },
  { id: "skill", parent: "hero" },
  { id: "upgrade", parent: ["gear", "skill", "banner"] },
];
let count = 1;

/** Acts on some of a range, again and again, with another count in each lap. */
function busy(times, first, end, act) {
  for (let at = 0; at < times; at++) {
    count = 2 + Math.floor(at / BUSY);
    act(first + Math.floor(((at % BUSY) * (end - first)) / BUSY));
  }
  count = 1;
}

async function inTable(time, table, rows) {
  const firstLeaf = Math.floor((rows - 2) / Math.ceil(Math.cbrt(rows))) + 1;
  const dots = await time("ts_reddot_open", rows, "dot", async () => {
    const dots = await createRedDots({ table });
    for (let id = firstLeaf; id < rows; id++) dots.bind(id, () => count);
    dots.subscribe(0, () => {});
    dots.update();
    return dots;
  });
  assert.equal(dots.state(0).count, rows - firstLeaf);
  await time("ts_reddot_change", CHANGES, "change", () =>
    busy(CHANGES, firstLeaf, rows, (id) => {
      dots.refresh(id);
      dots.update();
    }),
  );
  await time("ts_reddot_unlock_all", rows, "dot", () => {
    dots.lockAll();
    for (let feature = 0; feature < firstLeaf; feature++) dots.setLocked(`f${feature}`, false);
    dots.update();
  });
  await time("ts_reddot_save_few_marks", FEW_MARKS, "save", () => {
    for (let id = rows - FEW_MARKS; id < rows; id++) dots.seen(id);
  });
  dots.destroy();
}

async function inList(time, heroes) {
  const dots = await createRedDots({ table: HEROES });
  dots.bind("upgrade", () => count);
  await time("ts_reddot_set_keys", heroes * 4, "dot", () => {
    dots.setKeys("hero", Array(heroes).keys());
    dots.update();
  });
  assert.equal(dots.state("menu").count, heroes);
  await time("ts_reddot_change_in_list", CHANGES, "change", () =>
    busy(CHANGES, 0, heroes, (hero) => {
      dots.refresh(["upgrade", hero]);
      dots.update();
    }),
  );
  await time("ts_reddot_remove_and_add_key", CHANGES / 10, "key", () =>
    busy(CHANGES / 10, 0, heroes, (hero) => {
      dots.removeKey("hero", hero);
      dots.update();
      dots.addKey("hero", hero);
      dots.update();
    }),
  );
  dots.destroy();
}

const tables = inputs().map((table, at) => [table, SIZES[at]]);
await inRounds(4, tables, async (time, [table, rows]) => {
  await inTable(time, table, rows);
  await inList(time, rows / 4);
});
print();

// Red dots through TypeScript. The runtime's own tests cover how states are worked out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { needsLissom } from "../atlas/harness.mjs";
import { createRedDots } from "./package.mjs";

const HOUR = 3600_000;

async function make(table, options = {}) {
  const errors = [];
  const onError = (error) => errors.push(error.message);
  return { dots: await createRedDots({ table, onError, ...options }), errors };
}

function storageIn(map) {
  return { getItem: (key) => map.get(key), setItem: (key, marks) => map.set(key, marks) };
}

test("checks run once a frame with no, fixed or dynamic arguments", async () => {
  const { dots, errors } = await make([
    { id: 100 },
    ...[1, 2, 3].map((id) => ({ id, parent: 100 })),
  ]);
  const [calls, heard] = [[], []];
  const logged =
    (id) =>
    (...args) =>
      calls.push([id, ...args]) && args.length;
  dots.bind(1, logged(1));
  dots.bind(2, logged(2), "fixed");
  dots.bindDynamic(3, logged(3));
  const stop = dots.subscribe(100, ({ count }) => heard.push(count));
  dots.update();
  assert.deepEqual(calls.splice(0), [[1], [2, "fixed"]]);

  const hero = { level: 3 };
  for (const each of [{}, hero]) dots.refresh(100, each, 5);
  dots.update();
  assert.deepEqual(calls.splice(0), [
    [1, hero, 5],
    [2, "fixed"],
    [3, hero, 5],
  ]);
  dots.refresh("3");
  dots.update();
  assert.equal(calls[0][1], hero);
  stop();
  dots.refresh(3, 1);
  dots.update();
  assert.deepEqual([heard, errors, dots.state(100).count], [[1, 5], [], 4]);
});

test("keys come and go, and reach checks as they were given", async () => {
  const table = [
    { id: "menu", showType: "any" },
    { id: "hero", parent: "menu", show_type: -1 },
    { id: "slot", parent: ["hero"], keyed: true, showType: "any" },
  ];
  const showTypes = ["dot", "new", "gift", "arrow"];
  const { dots, errors } = await make(table, { keyed: ["hero"], showTypes });
  dots.bind("slot", (hero, slot) =>
    hero === 7 && slot === "7" ? "gift" : { count: 2, show: "new" },
  );
  const heard = [];
  dots.subscribe(["hero", 7], (state) => heard.push(state.show), { immediate: true });
  dots.setKeys("hero", new Set([7, "雪\t"]));
  dots.addKey(["slot", 7], "7");
  dots.addKey(["slot", "雪\t"], 0);
  dots.update();
  assert.deepEqual(dots.state("menu"), { lit: true, count: 3, show: "gift" });
  assert.deepEqual(dots.causes("menu"), [
    ["slot", 7, "7"],
    ["slot", "雪\t", 0],
  ]);
  assert.match(dots.why("menu"), /^ {8}slot\[7\]\["7"\]: gift 1$/m);
  assert.match(dots.toMermaid(), /^flowchart/);
  dots.removeKey("hero", 7);
  dots.update();
  assert.deepEqual([heard, errors, dots.state("menu").show], [["dot", "gift", "dot"], [], "new"]);
});

test("the server's answer stands until data arrives, and a lock stops checks", async () => {
  const { dots } = await make([
    { id: "guild", updateType: "server", functionId: 9, showType: "any" },
    { id: "gift", parent: "guild" },
  ]);
  let checks = 0;
  dots.bind("gift", () => ++checks);
  const after = (step) => {
    step();
    dots.update();
    return [dots.state("guild").count, checks];
  };
  assert.deepEqual(
    after(() => dots.serverSays("guild", 5)),
    [5, 0],
  );
  assert.deepEqual(
    after(() => dots.lockAll()),
    [0, 0],
  );
  assert.deepEqual(
    after(() => dots.dataArrived("guild")),
    [0, 0],
  );
  assert.deepEqual(
    after(() => dots.setLocked(9, false)),
    [1, 1],
  );
});

test("marks persist for each account, and follow a named zone through daylight saving", async () => {
  const [stored, table] = [new Map(), [{ id: "shop", refreshType: "day" }]];
  // 05:00 in New York is 10:00 UTC on this Saturday, and 09:00 on the Sunday.
  let time = Date.UTC(2027, 2, 13, 10);
  const options = {
    storage: storageIn(stored),
    resetHour: 5,
    timeZone: "America/New_York",
    now: () => time,
  };
  const launch = async (account) => {
    const { dots, errors } = await make(table, { ...options, account });
    dots.bind("shop", () => true);
    dots.update();
    return { dots, errors, lit: dots.state("shop").lit };
  };
  (await launch("ada")).dots.seen("shop");
  time += 23 * HOUR - 1;
  assert.deepEqual([(await launch("ada")).lit, (await launch("bo")).lit], [false, true]);
  time += 1;
  assert.equal((await launch("ada")).lit, true);

  stored.set("lissom-marks:ada", "lissom-marks 1\nada\n208");
  const { lit, errors } = await launch("ada");
  assert(lit && /marks are damaged/.test(errors[0]), errors[0]);
});

test("a check or a view that fails is reported, and the rest go on", async () => {
  const ids = ["throws", "async", "typo", "nan", "eager", "unbound"];
  const table = [
    { id: "top" },
    ...ids.map((id) => ({ id, name: id.toUpperCase(), parent: "top" })),
  ];
  const { dots, errors } = await make(table);
  dots.bind("throws", () => null.unread);
  dots.bind("async", async () => true);
  dots.bind("typo", () => "arow");
  dots.bind("nan", () => Number.NaN);
  dots.bind("eager", () => {
    dots.refresh("eager");
    dots.update();
    return !dots.state("top").lit;
  });
  const heard = [];
  dots.subscribe("top", () => assert.fail("no node"));
  dots.subscribe("top", ({ count }) => heard.push(count));
  dots.update();
  const expected = [
    /throws \(THROWS\) failed/,
    /Promise/,
    /arow is not/,
    /NaN is not/,
    /no check: unbound \(UNBOUND\)/,
    /no node/,
  ];
  for (const [at, pattern] of expected.entries()) assert.match(errors[at], pattern);
  dots.refresh("unbound");
  dots.update();
  assert.deepEqual([heard, errors.length], [[1, 0], 7]);
  assert.deepEqual(dots.unbound(), [{ id: "unbound", name: "UNBOUND" }]);

  assert.throws(() => dots.refresh("nowhere"), /nowhere is not in the table/);
  assert.throws(() => dots.refresh(404), /404 is not in the table/);
  assert.throws(() => dots.bind("unbound", true), /must be a function/);
  assert.throws(() => dots.setKeys("top", [1]), /not a list/);
  await assert.rejects(make([{ id: 1, parent: 2 }]), /row 1: 1 has the parent 2/);
  await assert.rejects(make([{ id: 1, refreshType: "hourly" }]), /unknown update or refresh/);
  await assert.rejects(make(table, { resetHour: 24 }), /reset hour/);
  await assert.rejects(make(table, { firstWeekday: "mon" }), /weekday/);
  await assert.rejects(make(Buffer.from("id,parent")), /lissom reddot TABLE -o FILE/);
});

test("a table that the command compiled is loaded from its address", needsLissom, async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "lissom-reddot-"));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(
    path.join(folder, "dots.csv"),
    "id;name;parent;show_type\n1;Menü;;-1\n2;Post;1;New\n",
  );
  execFileSync(path.resolve(process.env.LISSOM_BIN), ["reddot", "dots.csv", "-o", "dots.bin"], {
    cwd: folder,
  });
  const { dots } = await make(pathToFileURL(path.join(folder, "dots.bin")));
  dots.bind(2, () => 4);
  dots.update();
  assert.equal(dots.toText(), "1 Menü: new 4\n  2 Post: new 4\n");
});

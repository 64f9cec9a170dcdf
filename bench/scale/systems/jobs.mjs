// Times jobs at three sizes, as `bench/src/scale/systems` does, whose modules state the units.

import fs from "node:fs";
import v8 from "node:v8";
import vm from "node:vm";
import { emptyCaches } from "../caches.mjs";

/** The files that the script was given. */
export const inputs = () => process.argv.slice(2).map((file) => fs.readFileSync(file));

const jobs = new Map();
v8.setFlagsFromString("--expose-gc");
const collectGarbage = vm.runInNewContext("gc");

/**
 * Calls `run(time, input)` on the three inputs in turn, and keeps each job's quickest run. Units that
 * are known only afterwards are given as a function.
 */
export async function inRounds(rounds, sizes, run) {
  for (let round = 0; round < rounds; round++) {
    for (const [size, input] of sizes.entries()) {
      await run(async (name, units, unit, work) => {
        // Or else a job would pay for what its set-up and the jobs before it have left.
        collectGarbage();
        emptyCaches();
        const start = process.cpuUsage();
        const result = await work();
        const { user, system } = process.cpuUsage(start);
        if (!jobs.has(name)) jobs.set(name, { name, unit, runs: [] });
        const { runs } = jobs.get(name);
        const seconds = Math.min((user + system) / 1e6, runs[size]?.[1] ?? Infinity);
        runs[size] = [typeof units === "function" ? units() : units, seconds];
        return result;
      }, input);
    }
  }
}

/** Prints the jobs, and any other figures. */
export function print(figures = {}) {
  console.log(JSON.stringify({ jobs: [...jobs.values()], figures }));
}

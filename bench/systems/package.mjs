// The download of the red dots' and tiers' entry points, and a red dot's change from JavaScript.

import path from "node:path";
import { pathToFileURL } from "node:url";
import { brotliKb, newProject } from "../../tests/render/harness.mjs";

const NODES = 10000;
const CHILDREN = 10;
const CHANGES = 200000;

const project = newProject();
const entry = path.join(project, "node_modules/lissom/dist/reddot/index.js");
const { createRedDots } = await import(pathToFileURL(entry));

async function changeNs() {
  const parent = (id) => (id ? Math.floor((id - 1) / CHILDREN) : undefined);
  const table = Array.from({ length: NODES }, (_, id) => ({ id, parent: parent(id) }));
  const [dots, world] = [await createRedDots({ table }), new Uint8Array(NODES)];
  const leaves = dots.unbound().map(({ id }) => Number(id));
  for (const id of leaves) dots.bind(id, () => world[id]);
  dots.subscribe(0, () => {});
  const round = () => {
    const start = process.cpuUsage();
    for (let change = 0; change < CHANGES; change++) {
      const id = leaves[(change * 7919) % leaves.length];
      world[id] ^= 1;
      dots.refresh(id);
      dots.update();
    }
    const { user, system } = process.cpuUsage(start);
    return ((user + system) * 1000) / CHANGES;
  };
  return Math.min(round(), round(), round());
}

console.log(
  JSON.stringify({
    smallest_entry_brotli_kb: await brotliKb(project, { createRedDots: "lissom/reddot" }),
    tier_entry_brotli_kb: await brotliKb(project, { detectTier: "lissom/tier" }),
    reddot_change_js_ns: await changeNs(),
  }),
);

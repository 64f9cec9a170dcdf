// Packs sizes with maxrects-packer: `node maxrects.mjs JOB.json RESULT.json`.

import fs from "node:fs";
// The package's main entry exports nothing to Node.
import { MaxRectsPacker, PACKING_LOGIC } from "maxrects-packer/dist/maxrects-packer.mjs";

/** The pages' sizes under each of the packer's two ways to choose a place. */
function pack({ sizes, max_side, padding, rotate }) {
  return [PACKING_LOGIC.MAX_EDGE, PACKING_LOGIC.MAX_AREA].map((logic) => {
    const options = { smart: true, pot: false, square: false, allowRotation: rotate, logic };
    const packer = new MaxRectsPacker(max_side, max_side, padding, options);
    packer.addArray(sizes.map(([width, height]) => ({ width, height })));
    return packer.bins.map((bin) => [bin.width, bin.height]);
  });
}

const [job, result] = process.argv.slice(2);
fs.writeFileSync(result, JSON.stringify(pack(JSON.parse(fs.readFileSync(job)))));

// Puts a rig through `lissom build` and the player, and holds its poses to the reference's.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { loadSkeleton } from "../../npm/dist/skeleton.js";
import { readJson, runLissom } from "../atlas/harness.mjs";
import { wasmFile } from "../render/modules.mjs";
import { advance, partsOf } from "./reference.mjs";

/** Builds a game without encoding its images. */
export function build(test, files) {
  const settings = '[[rule]]\nmatch = "*.png"\nskip = true';
  return runLissom(test, { ...files, "lissom.toml": settings }, "build", "--target", "web");
}

/** One sprite of a skeleton, in a scene that only notes the figure that it is given. */
export async function perform(out, source, armature) {
  let [time, shown] = [0, []];
  const pairs = (numbers) =>
    Array.from({ length: numbers.length / 2 }, (_, at) => [numbers[2 * at], numbers[2 * at + 1]]);
  const showFigure = (_sprite, parts, ...arrays) => {
    const [positions, uvs] = arrays.map(pairs);
    shown = [];
    for (let at = 4; at < parts.length; at += 5) {
      const [, count, , tint, additive] = parts.subarray(at);
      shown.push({
        positions: positions.splice(0, count),
        uvs: uvs.splice(0, count),
        tint: [24, 16, 8, 0].map((shift) => ((tint >>> shift) & 255) / 255),
        additive: additive === 1,
      });
    }
    return 0;
  };
  const stage = { time: () => time, lookFor: () => [2], showFigure };
  const scene = { stage, posers: new Set(), own: (thing) => thing, wake() {} };
  const { file } = readJson(out, "lissom-manifest.json").compiled[source];
  const compiled = (_kind, _path, read) => read(fs.readFileSync(path.join(out, file)));
  const options = { armature, wasm: wasmFile("skeleton") };
  const skeleton = await loadSkeleton(
    { scene, image: () => ({ handle: 1 }), compiled },
    source,
    options,
  );
  const sprite = { handle: 1 };
  return {
    skeleton,
    play: (name, options) => skeleton.play(sprite, name, { fade: 0, ...options }),
    after(seconds) {
      time += seconds;
      for (const update of scene.posers) update();
      return shown;
    },
  };
}

/** Returns the farthest that a vertex is from its place. */
export function assertSamePose(parts, armature, context, tolerance) {
  const isSeen = (part) => part.tint[3] > 0.01;
  const [ours, theirs] = [parts.filter(isSeen), partsOf(armature).filter(isSeen)];
  const outline = (pose) => pose.map((part) => [part.positions.length, part.additive]);
  assert.deepEqual(outline(ours), outline(theirs), `${context}: other parts`);
  const gap = (key) => {
    const [left, right] = [ours, theirs].map((pose) => pose.flatMap((part) => part[key].flat()));
    return left.reduce((most, number, at) => Math.max(most, Math.abs(number - right[at])), 0);
  };
  assert(gap("uvs") < 1e-5, `${context}: uvs are ${gap("uvs")} apart`);
  assert(gap("tint") < 0.008, `${context}: tints are ${gap("tint")} apart`);
  assert(gap("positions") < tolerance, `${context}: vertices are ${gap("positions")} apart`);
  return gap("positions");
}

/** Compares an animation through two plays and a bit. Returns the gap of each pose. */
export function compareAnimation(actor, newArmature, name, { skin, loop, tolerance }) {
  const length = actor.skeleton.animations.get(name);
  // These times fall between frames, where rounding cannot put the two on either side of a jump.
  const times = Array.from({ length: 24 }, (_, step) => length * (0.00137 + step * 0.09413));
  actor.play(name, { skin, loop });
  return times.map((time, step) => {
    const armature = newArmature();
    armature.animation.play(name, loop === undefined ? -1 : Number(!loop));
    // The reference starts a nested armature in the step that reaches its cue, so it takes each frame.
    const nests = armature
      .getSlots()
      .some((slot) => slot.rawDisplayDatas?.some((display) => display?.armature));
    const stride = nests ? 1 / armature.armatureData.frameRate + 1e-9 : Infinity;
    for (let left = time; left > 0; left -= stride) advance(armature, Math.min(left, stride));
    const pose = actor.after(time - (times[step - 1] ?? 0));
    return assertSamePose(pose, armature, `${name} at ${time} s`, tolerance);
  });
}

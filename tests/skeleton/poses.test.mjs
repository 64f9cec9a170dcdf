// Poses, from DragonBones JSON to the vertices that the scene is given, against the DragonBones runtime.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { needsLissom, readJson } from "../atlas/harness.mjs";
import { assertSamePose, build, compareAnimation, perform } from "./compare.mjs";
import { advance, Reference } from "./reference.mjs";
import { atlasFiles, randomRig } from "./rigs.mjs";

/** In the rig's pixels. Lissom works in 32 bits, and a limb at full stretch magnifies their rounding. */
const tolerance = 0.05;

function filesOf(name, rig, scale) {
  return { [`${name}_ske.json`]: JSON.stringify(rig), ...atlasFiles(name, scale) };
}

function referenceFor(files, name) {
  const read = (ending) => JSON.parse(files[`${name}_${ending}.json`]);
  return new Reference(read("ske"), [read("tex")]);
}

test("random rigs pose as the reference does, in each version and skin", needsLissom, async (t) => {
  const names = Array.from({ length: 32 }, (_, seed) => `rig${seed}`);
  const versions = ["5.5", "5.5", "5.0", "5.5", "4.5", "5.5", "4.0"];
  const each = names.map((name, seed) =>
    filesOf(name, randomRig(seed, versions[seed % 7]), seed % 3 ? 1 : 0.5),
  );
  const files = Object.assign({}, ...each);
  const out = build(t, files);
  assert.deepEqual(readJson(`${out}-report`, "report.json").warnings, []);
  for (const name of names) {
    const [actor, reference] = [await perform(out, `${name}_ske.json`), referenceFor(files, name)];
    for (const [animation, skin, loop] of [
      ["walk", "default", true],
      ["run", "other", undefined],
    ]) {
      const newArmature = () => reference.buildArmature("rig", "rig", skin);
      await t.test(
        `${name} ${animation}`,
        () => void compareAnimation(actor, newArmature, animation, { skin, loop, tolerance }),
      );
    }
  }
});

const data = path.join(process.env.LISSOM_TEST_DATA ?? "", "atlases/dragonbones");
const needsData = {
  skip: needsLissom.skip || (!fs.existsSync(data) && "LISSOM_TEST_DATA has no DragonBones rig"),
};

async function mecha(t) {
  const files = Object.fromEntries(
    fs.readdirSync(data).map((name) => [name, fs.readFileSync(path.join(data, name))]),
  );
  const reference = referenceFor(files, "mecha_1406");
  const actor = await perform(build(t, files), "mecha_1406_ske.json");
  return { actor, newArmature: () => reference.buildArmature("mecha_1406") };
}

test("a real rig poses as the reference does, in every animation", needsData, async (t) => {
  const { actor, newArmature } = await mecha(t);
  const names = [...actor.skeleton.animations.keys()];
  assert.deepEqual(names, newArmature().animation.animationNames);
  const gaps = names.flatMap((name) => compareAnimation(actor, newArmature, name, { tolerance }));
  t.diagnostic(`${gaps.length} poses, at most ${Math.max(...gaps)} px apart`);
});

test("a cross-fade blends bones as the reference does", needsData, async (t) => {
  const { actor, newArmature } = await mecha(t);
  const armature = newArmature();
  armature.animation.play("idle");
  actor.play("idle");
  advance(armature, 0.31);
  actor.after(0.31);
  // By default the reference holds both animations still while it fades.
  const fade = { animation: "walk", fadeInTime: 0.4, pauseFadeIn: false, pauseFadeOut: false };
  armature.animation.playConfig(Object.assign(armature.animation.animationConfig, fade));
  actor.play("walk", { fade: 0.4 });
  for (let step = 0; step < 12; step++) {
    advance(armature, 0.047);
    assertSamePose(actor.after(0.047), armature, `step ${step}`, tolerance);
  }
});

test("a nested armature follows its slot, and keeps its own time", needsLissom, async (t) => {
  const [inner] = randomRig(2, "5.5").armature;
  for (const animation of inner.animation) Object.assign(animation, { playTimes: 0, ffd: [] });
  const display = [{ type: "armature", name: "rig", transform: { x: 9, skX: 30, skY: 30 } }];
  const rotateFrame = [{ duration: 10, tweenEasing: 0 }, { rotate: 80 }];
  const outer = {
    name: "outer",
    bone: [{ name: "hand" }],
    slot: [{ name: "tool", parent: "hand", color: { aM: 80 } }],
    skin: [{ slot: [{ name: "tool", display }] }],
    animation: ["wave", "run"].map((name) => ({
      name,
      duration: 10,
      playTimes: 0,
      bone: [{ name: "hand", rotateFrame }],
    })),
  };
  const files = filesOf("nest", { version: "5.5", frameRate: 30, armature: [outer, inner] });
  const actor = await perform(build(t, files), "nest_ske.json");
  // The inner armature has a namesake of the second, and plays its first animation under the other.
  for (const name of ["wave", "run"]) {
    compareAnimation(actor, () => referenceFor(files, "nest").buildArmature("outer"), name, {
      tolerance,
    });
  }
});

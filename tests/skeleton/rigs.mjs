// Random rigs that use all that the importer reads.

import { PNG } from "pngjs";

const PICTURES = [
  { name: "plain", x: 2, y: 2, width: 20, height: 10 },
  { name: "turned", x: 30, y: 2, width: 12, height: 24, rotated: true },
  {
    name: "trimmed",
    x: 2,
    y: 30,
    width: 9,
    height: 14,
    frameX: -3,
    frameY: -5,
    frameWidth: 20,
    frameHeight: 22,
  },
];
const [BONES, SLOTS, FRAMES] = [10, 6, 24];

/** Three pictures in a white page, and that page. */
export function atlasFiles(name, scale = 1) {
  const page = new PNG({ width: 64, height: 48 });
  page.data.fill(255);
  const atlas = {
    imagePath: `${name}_tex.png`,
    width: 64,
    height: 48,
    scale,
    SubTexture: PICTURES,
  };
  return { [`${name}_tex.json`]: JSON.stringify(atlas), [`${name}_tex.png`]: PNG.sync.write(page) };
}

/** A skeleton's JSON. Before version 5.5, a bone or a slot has one timeline for everything. */
export function randomRig(seed, version) {
  let state = 7919 * seed + 13;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const around = (reach) => Math.round((2 * random() - 1) * reach * 100) / 100;
  const below = (count) => Math.floor(random() * count);
  const pick = (...choices) => choices[below(choices.length)];
  const list = (length, make) => Array.from({ length }, (_, index) => make(index));
  const some = (items) => items.filter(() => random() < 0.7);
  const stretch = () => 1 + around(0.3);
  const colour = () => ({ aM: 30 + below(70), rM: below(101), bM: below(101) });
  const place = (mirrors) => {
    const [skY, signs] = [around(180), mirrors ? [1, 1, 1, -1] : [1]];
    const [scX, scY] = list(2, () => stretch() * pick(...signs));
    return { x: around(40), y: around(40), skY, skX: skY + pick(0, around(20)), scX, scY };
  };
  const ease = () =>
    pick(
      {},
      { tweenEasing: null },
      { tweenEasing: 0 },
      { tweenEasing: pick(-1, -0.4, 0.6, 1, 1.5, 2) },
      { curve: [random(), around(1), random(), 1 + around(0.5)] },
      { curve: [0.1, 0.3, 0.2, 0.6, 0.3, 0.5, 0.4, 0.4, 0.5, 0.2, 0.7, 0.6, 0.8, 0.9, 0.9, 1] },
    );
  const frames = (make) => {
    const durations = pick([FRAMES], [5, 11, 8, 0], [2, 9, 13], [1, 0, 7, 15]);
    return durations.map((duration) => ({ duration, ...ease(), ...make() }));
  };

  const bone = list(BONES, (index) => ({
    name: `bone${index}`,
    // The last two are targets, which must not hang from what reaches for them.
    parent:
      index === 0
        ? undefined
        : `bone${index >= BONES - 2 ? 0 : index - 1 - below(Math.min(index, 2))}`,
    length: 20 + below(40),
    transform: place(true),
    ...Object.fromEntries(
      ["Translation", "Rotation", "Scale", "Reflection"].map((what) => [
        `inherit${what}`,
        pick(true, 1, true, 0),
      ]),
    ),
  }));
  const ik = [
    { name: "limb", bone: "bone3", target: "bone9", chain: 1, bendPositive: pick(true, "false") },
    { name: "gaze", bone: "bone6", target: "bone8", weight: pick(1, 0.6) },
  ];
  // A bone may come before its parent.
  if (seed % 2) bone.reverse();
  const mesh = (name, weighted) => {
    const bound = [1, 4, 7];
    const matrix = () => [stretch(), around(0.5), around(0.5), stretch(), around(30), around(30)];
    const weights = () => pick([1, pick(...bound), 1], [3, 7, 0.2, 1, 0.5, 4, 0.3]);
    const skinning = {
      slotPose: matrix(),
      bonePose: bound.flatMap((index) => [index, ...matrix()]),
      weights: list(5, weights).flat(),
    };
    const shape = {
      vertices: list(10, () => around(30)),
      uvs: list(10, random),
      triangles: [0, 1, 2, 2, 1, 3, 4, 0, 3],
    };
    return {
      type: "mesh",
      name,
      path: pick("plain", "turned"),
      transform: place(),
      ...shape,
      ...(weighted && skinning),
    };
  };
  const image = () => ({
    name: pick(...PICTURES).name,
    transform: place(true),
    ...pick({}, { pivot: { x: 0.2 } }),
  });
  const slot = list(SLOTS, (index) => ({
    name: `slot${index}`,
    parent: `bone${below(BONES)}`,
    displayIndex: pick(0, 0, 1),
    ...pick({}, { color: colour() }, { blendMode: "add" }),
  }));
  const skin = [
    {
      name: "",
      slot: slot.map(({ name }, index) => ({
        name,
        display: [index < 4 ? mesh(`mesh${index}`, index % 2) : image(), image(), null],
      })),
    },
    {
      name: "other",
      slot: [
        {
          name: "slot1",
          display: [{ type: "mesh", name: "twin", share: "mesh1", path: "trimmed" }],
        },
        { name: "slot5", display: [image()] },
      ],
    },
  ];

  const turns = () => pick(0, 0, 1, -1, 2);
  const boneFrames = () =>
    version === "5.5"
      ? {
          translateFrame: frames(() => ({ x: around(20), y: around(20) })),
          rotateFrame: frames(() => ({
            rotate: around(170),
            skew: around(10),
            clockwise: turns(),
          })),
          ...pick({}, { scaleFrame: frames(() => ({ x: stretch(), y: stretch() })) }),
        }
      : {
          frame: frames(() => ({ transform: place(), tweenRotate: turns() })),
          ...pick({}, { scale: 1, offset: 0.25 }, { scale: 2, offset: 0 }),
        };
  const shown = () => pick(0, 0, 0, 1, 2, -1);
  const slotFrames = () =>
    version === "5.5"
      ? {
          displayFrame: frames(() => ({ value: shown() })),
          colorFrame: frames(() => pick({}, { value: colour() })),
        }
      : { frame: frames(() => ({ displayIndex: shown(), color: colour() })) };
  const deform = () => pick({}, { offset: below(5), vertices: list(5, () => around(10)) });
  const animation = ["walk", "run"].map((name) => ({
    name,
    duration: FRAMES,
    playTimes: pick(0, 1, 2),
    bone: some(bone).map(({ name }) => ({ name, ...boneFrames() })),
    slot: some(slot).map(({ name }) => ({ name, ...slotFrames() })),
    ffd: some([0, 1, 2, 3]).map((index) => ({
      name: `mesh${index}`,
      slot: `slot${index}`,
      frame: frames(deform),
    })),
    ik: some(ik).map(({ name }) => ({
      name,
      frame: frames(() => ({ weight: random(), bendPositive: pick(true, false) })),
    })),
    zOrder: { frame: frames(() => pick({}, { zOrder: [0, 3] }, { zOrder: [1, 4, 4, -4] })) },
  }));
  return { version, frameRate: 30, armature: [{ name: "rig", bone, ik, slot, skin, animation }] };
}

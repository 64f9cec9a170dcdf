// A crowd that each runtime plays. Lissom also draws it, where the DragonBones runtime only poses it.

import { createScene } from "lissom";
import { loadAssets } from "lissom/assets";
import { loadSkeleton } from "lissom/skeleton";
import { Reference } from "/skeleton/reference.mjs";

const [CROWD, IN_VIEW, FPS, FRAME_S] = [2000, 400, 30, 1 / 60];
/** So many of the crowd start a cross-fade in each frame of a run that has them: one in 7 s each. */
const FADES = 5;

/** Every fifth stands in the view, and the rest far outside it. */
const isInView = (at) => at % (CROWD / IN_VIEW) === 0;

async function lissom(name, { shared }) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
  const scene = await createScene(document.body.appendChild(canvas), { background: 0xe8e4da });
  const assets = await loadAssets(scene, "/out/lissom-manifest.json");
  await assets.load(`${name}_tex.png`);
  const skeleton = await loadSkeleton(assets, `${name}_ske.json`, shared ? { sharedFps: FPS } : {});
  const [layer, animations] = [
    scene.addLayer("crowd", { order: "y" }),
    [...skeleton.animations.keys()],
  ];
  const crowd = Array.from({ length: CROWD }, (_, at) =>
    layer.add(
      skeleton.animation(animations[at % Math.min(2, animations.length)], {
        loop: true,
        elapsed: at / 77,
      }),
      {
        x: (isInView(at) ? 30 : 9000) + (at % 125) * 10,
        y: 50 + Math.floor(at / 125) * 44,
        scale: 0.2,
      },
    ),
  );
  scene.render();
  const picture = canvas.toDataURL();
  // Software rasterising would hide all else. Uploads stay real.
  Object.assign(canvas.getContext("webgl2"), { drawArraysInstanced() {}, clear() {} });
  canvas.style.visibility = "hidden";
  return {
    picture,
    animations,
    fade: (at, animation) => skeleton.play(crowd[at], animation, { fade: 0.2, loop: true }),
    frame: () => scene.render(FRAME_S),
  };
}

async function dragonBones(name, { shared }) {
  const read = async (ending) => (await fetch(`/source/${name}_${ending}.json`)).json();
  const [rig, atlas] = [await read("ske"), await read("tex")];
  const reference = new Reference(rig, [atlas]);
  const animations = rig.armature[0].animation.map((animation) => animation.name);
  const crowd = Array.from({ length: CROWD }, (_, at) => {
    const armature = reference.buildArmature(rig.armature[0].name);
    if (shared) armature.cacheFrameRate = FPS;
    armature.animation.gotoAndPlayByTime(
      animations[at % Math.min(2, animations.length)],
      at / 77,
      0,
    );
    return armature;
  });
  // It has no culling, so it is told which are in view.
  const seen = crowd.filter((_, at) => isInView(at));
  return {
    animations,
    fade: (at, animation) => isInView(at) && crowd[at].animation.fadeIn(animation, 0.2, 0),
    frame() {
      for (const armature of seen) armature.advanceTime(FRAME_S);
    },
  };
}

/** Sets a run up, and returns its first picture. `window.play` then runs it. */
export async function start(name, runtime, way) {
  const { picture, animations, fade, frame } = await { lissom, dragonBones }[runtime](name, way);
  let fades = 0;
  window.play = async (frames) => {
    for (let count = 1; count <= frames; count++) {
      for (let left = way.fades ? FADES : 0; left > 0; left--, fades++) {
        fade((fades * 7) % CROWD, animations[fades % Math.min(2, animations.length)]);
      }
      frame();
      if (count % 10 === 0) await scheduler.yield();
    }
  };
  return picture;
}

// A mini-game, as the manual has it. Type-checking it shows that WeChat's API fits the adapter.

import { loadAssets } from "lissom/assets";
import { astcDecoder, createScene, type SpriteSettings } from "lissom/minigame";
import { loadFont } from "lissom/text";

export interface Plan {
  folder: string;
  astc: boolean;
  sprites: Record<string, SpriteSettings>;
}

/** Gives the scene once its own loop has drawn a frame. */
export async function play({ folder, astc, sprites }: Plan) {
  const scene = await createScene({
    api: wx,
    webAssembly: WXWebAssembly,
    wasmPath: "core.wasm",
    astc,
  });
  scene.camera.zoom = 0.5;
  const decoder = astcDecoder(WXWebAssembly, "astc.wasm");
  const assets = await loadAssets(scene, `${folder}/lissom-manifest.json`, {
    astcDecoder: decoder,
  });
  for (const [path, settings] of Object.entries(sprites))
    scene.add(await assets.load(path), settings);
  const font = await loadFont(assets, "fonts/moon.fnt");
  const label = scene.add(font.text("水\ud800"), { visible: false });
  await new Promise((resolve) => scene.start(resolve));
  return { scene, labelWidth: label.width };
}

import { browserHost } from "./host/browser.js";
import type { Canvas, Host } from "./host/host.js";
import { Scene, type SceneOptions } from "./scene.js";

export * from "./api.js";
export { browserHost };

/** Makes a scene that draws on a canvas, and follows its size in the page. Any older one there is destroyed. */
export function createScene(
  canvas: Canvas,
  options: SceneOptions & { host?: Host } = {},
): Promise<Scene> {
  return Scene.create(options.host ?? browserHost(), canvas, options);
}

const DRAWS = ["drawArrays", "drawElements"].flatMap((name) => [
  name,
  `${name}Instanced`,
  `${name}InstancedANGLE`,
]);

/**
 * Counts draw calls in `calls`, and drops them unless `rasterising` is set. Software rasterising
 * would hide all else. Uploads and every other call stay real.
 */
export function countDraws() {
  const draws = { calls: 0, rasterising: false };
  const instancing = Object.getPrototypeOf(
    new OffscreenCanvas(1, 1).getContext("webgl").getExtension("ANGLE_instanced_arrays"),
  );
  const contexts = [WebGLRenderingContext.prototype, WebGL2RenderingContext.prototype];
  for (const prototype of [...contexts, instancing]) {
    for (const name of [...DRAWS, "clear"].filter((name) => Object.hasOwn(prototype, name))) {
      const draw = prototype[name];
      prototype[name] = function (...values) {
        if (name !== "clear") draws.calls++;
        if (draws.rasterising) draw.apply(this, values);
      };
    }
  }
  return draws;
}

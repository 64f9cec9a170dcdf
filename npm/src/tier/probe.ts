import type { Gl } from "./types.js";

/** A host that never answers must not hold the game up. */
const PATIENCE_MS = 500;
const RENDERER = 0x1f01;
const UNMASKED_RENDERER = 0x9246;

/** The answer to a question, unless asking fails or takes too long. */
export function ask<T>(question: () => T | PromiseLike<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), PATIENCE_MS);
    void new Promise<T>((answer) => answer(question()))
      .then(resolve, () => resolve(undefined))
      .then(() => clearTimeout(timer));
  });
}

/** The GPU's name, as far as a context tells it. */
export function gpuName(gl: Gl | null | undefined): string | undefined {
  const name = gl?.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info") ? UNMASKED_RENDERER : RENDERER,
  );
  return typeof name === "string" ? name : undefined;
}

/** Hosts give nothing, zero or less for what they hide, and some give numbers as text. */
export function positive(value: unknown): number | undefined {
  return Number(value) > 0 ? Number(value) : undefined;
}

import { ask, gpuName, positive } from "./probe.js";
import type { Facts, Gl } from "./types.js";

/** What only some browsers have. */
interface Extras {
  deviceMemory?: number;
  userAgentData?: { getHighEntropyValues(hints: string[]): Promise<{ model?: string }> };
}

function gpuOfNewContext(): string | undefined {
  const canvas = globalThis.document?.createElement("canvas") ?? new OffscreenCanvas(1, 1);
  const gl = canvas.getContext("webgl");
  const name = gpuName(gl);
  // A page may have only so many contexts.
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return name;
}

function modelIn({ userAgent = "", maxTouchPoints = 0 }: Partial<Navigator>): string | undefined {
  // An iPad says that it is a Mac, and Chrome on Android that every model is called K.
  if (/Macintosh/.test(userAgent) && maxTouchPoints > 1) return "iPad";
  const android = /Android[^;)]*;(?: [a-z]{2}[-_][a-z]{2};)? (.+?)(?: Build\/|; wv\)|\) Apple)/i;
  const model = (/\((iPhone|iPad|iPod)/.exec(userAgent) ?? android.exec(userAgent))?.[1];
  return model === "K" ? undefined : model;
}

/** What a page or a worker can find out. Browsers hide the CPU's frequency, and round memory. */
export async function probeBrowser(gl?: Gl | null): Promise<Facts> {
  const browser: Partial<Navigator & Extras> = globalThis.navigator ?? {};
  const [gpu, hints, storage] = await Promise.all([
    ask(() => (gl ? gpuName(gl) : gpuOfNewContext())),
    ask(() => browser.userAgentData?.getHighEntropyValues(["model"])),
    ask(() => browser.storage?.estimate()),
  ]);
  const { width = 0, height = 0 } = globalThis.screen ?? {};
  return {
    model: hints?.model || modelIn(browser),
    cores: positive(browser.hardwareConcurrency),
    gpu,
    memoryMb: positive((browser.deviceMemory ?? 0) * 1024),
    freeStorageMb:
      storage?.quota && Math.floor(Math.max(storage.quota - (storage.usage ?? 0), 0) / 2 ** 20),
    screenPt: positive(Math.max(width, height)),
  };
}

import { minigameApi } from "../host/global.js";
import { loadOnce } from "../host/host.js";
import { instantiator } from "../host/wasm.js";
import { connect, imports } from "../wasm/tier.js";
import { probeBrowser } from "./browser.js";
import { DeviceTier } from "./device.js";
import { probeMinigame } from "./minigame.js";
import type { Facts, TierApi, TierOptions } from "./types.js";

export { Pacer } from "../pacer.js";
export type { TestRun } from "./run.js";
export type * from "./types.js";
export type { DeviceTier };

const loadModule = /* @__PURE__ */ loadOnce(imports, connect);

/** Probes and grades the device. Whatever it hides is left out of the score. */
export function detectTier(options: TierOptions = {}): Promise<DeviceTier> {
  const { api = minigameApi<TierApi>(), gl } = options;
  return gradeFacts(api ? probeMinigame(api, gl) : probeBrowser(gl), options);
}

/** Grades the facts of any device, with no probing, as a test or a server does. */
export async function gradeFacts(
  facts: Facts | Promise<Facts>,
  options: TierOptions = {},
): Promise<DeviceTier> {
  await loadModule(instantiator(options.wasm ?? new URL("../wasm/tier.wasm", import.meta.url)));
  return new DeviceTier({ ...(await facts), ...options.facts }, options);
}

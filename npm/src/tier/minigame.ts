import { ask, gpuName, positive } from "./probe.js";
import type { Facts, Gl, TierApi } from "./types.js";

/** By WeChat's `modelLevel`. */
const HOST_TIERS = [undefined, "high", "middle", "low"] as const;

/**
 * What a mini-game can find out. Hosts hide cores, frequency and free storage. The GPU is known only
 * from `gl`: making a canvas here could take the screen from the game, since the first is that.
 */
export async function probeMinigame(api: TierApi, gl?: Gl | null): Promise<Facts> {
  const level = () =>
    new Promise<number>((resolve, reject) => {
      if (!api.getDeviceBenchmarkInfo) return reject();
      api.getDeviceBenchmarkInfo({
        success: ({ modelLevel }) => resolve(modelLevel),
        fail: reject,
      });
    });
  const [device, system, gpu, modelLevel = 0] = await Promise.all([
    ask(() => api.getDeviceInfo?.()),
    ask(() => api.getSystemInfoSync?.()),
    ask(() => gpuName(gl)),
    ask(level),
  ]);
  const model = device?.model || system?.model;
  return {
    model: model === "unknown" ? undefined : model,
    gpu,
    memoryMb: positive(device?.memorySize) ?? positive(system?.memorySize),
    screenPt: positive(Math.max(system?.screenWidth ?? 0, system?.screenHeight ?? 0)),
    hostTier: HOST_TIERS[modelLevel],
  };
}

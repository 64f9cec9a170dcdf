// Red dots and device tiers in a mini-game, with the calls that they add to the mock host.

import { wasmAt } from "lissom/minigame";
import { createRedDots } from "lissom/reddot";
import { detectTier } from "lissom/tier";

const stored = new Map<string, string>();
const getDeviceInfo = (): Partial<WechatMinigame.DeviceInfo> => ({
  model: "V2309A",
  memorySize: "11300",
});
const getDeviceBenchmarkInfo: typeof wx.getDeviceBenchmarkInfo = (options) =>
  options?.success?.({ benchmarkLevel: 38, modelLevel: 1, errMsg: "getDeviceBenchmarkInfo:ok" });
const setStorageSync: typeof wx.setStorageSync = (key, value) => stored.set(key, `${value}`);
const getStorageSync = (key: string) => stored.get(key) ?? "";

export async function play() {
  Object.assign(wx, { getDeviceInfo, getDeviceBenchmarkInfo, setStorageSync, getStorageSync });
  const wasm = wasmAt(WXWebAssembly, "tier.wasm");
  const hidden = await detectTier({ wasm });
  const shown = await detectTier({ api: wx, gl: wx.createCanvas().getContext("webgl2"), wasm });

  const launch = async () => {
    const table = [{ id: "商店", refreshType: "day" }] as const;
    const dots = await createRedDots({
      table,
      timeZone: 8,
      now: () => 1.8e12,
      wasm: wasmAt(WXWebAssembly, "reddot.wasm"),
    });
    dots.bind("商店", () => true);
    dots.update();
    dots.seen("商店");
    return dots.state("商店").lit;
  };
  return [hidden.tier, hidden.facts.memoryMb, shown.gpu.family, await launch(), await launch()];
}

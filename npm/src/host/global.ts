declare const wx: Record<string, unknown> | undefined;
declare const tt: Record<string, unknown> | undefined;

/** The mini-game host that this runs in, if any. Pages inside WeChat have a lesser `wx` too. */
export function minigameApi<Api>(): Api | undefined {
  const api = typeof wx !== "undefined" ? wx : typeof tt !== "undefined" ? tt : undefined;
  return api?.getSystemInfoSync ? (api as Api) : undefined;
}

// The switches and the costs. They are HTML, so that showing a cost does not add to it.

import type { Stats } from "lissom";
import type { Stream } from "lissom/stream";
import { detectTier } from "lissom/tier";
import { type Game, SWITCHES, type Switch } from "./game.ts";

const TIERS = ["low", "middle", "high"] as const;
const REFRESH_MS = 500;

const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

function choice(parent: string, text: string, input: object): void {
  const label = document.createElement("label");
  label.append(Object.assign(document.createElement("input"), input), text);
  document.getElementById(parent)?.append(label);
}

/** Fills the panel in. Returns what to call before each frame's update. */
export function showPanel(game: Game, stream: Stream): () => void {
  for (const force of TIERS) {
    const onchange = async () => game.setTier(await detectTier({ force }));
    choice("tiers", force, {
      type: "radio",
      name: "tier",
      checked: force === game.tier.tier,
      onchange,
    });
  }
  for (const [name, text] of Object.entries(SWITCHES) as [Switch, string][]) {
    choice("switches", text, {
      type: "checkbox",
      checked: true,
      onchange: () => game.setSwitch(name, !game.on[name]),
    });
  }

  // Reading the scene would wake it, so it is read only in its own frames.
  let [latest, drawn]: Stats[] = [game.scene.stats];
  let [frames, since] = [0, performance.now()];
  setInterval(() => {
    const perSecond = Math.round((1000 * frames) / (performance.now() - since));
    const cost = frames > 0 ? drawn : undefined;
    const costs = {
      "Frames drawn": game.scene.asleep ? "asleep" : `${perSecond} a second`,
      "Draw calls": cost?.drawCalls ?? 0,
      "Blur passes": cost?.blurPasses ?? 0,
      Quads: cost?.quads ?? 0,
      Textures: megabytes(latest?.textureBytes ?? 0),
      "Render targets": megabytes(latest?.targetBytes ?? 0),
      "Screens built": game.screens.built.length,
      "Last screen took": `${Math.round(game.counts.lastOpenMs)} ms`,
      "Effects made": game.counts.objectsMade,
      Downloaded: `${Math.round(stream.progress.downloadedBytes / 1000)} kB`,
    };
    const cell = (tag: string, text: unknown) =>
      Object.assign(document.createElement(tag), { textContent: text });
    const cells = Object.entries(costs).flatMap(([name, value]) => [
      cell("dt", name),
      cell("dd", value),
    ]);
    document.getElementById("costs")?.replaceChildren(...cells);
    [frames, since] = [0, performance.now()];
  }, REFRESH_MS);

  return () => {
    latest = game.scene.stats;
    if (latest.drawCalls > 0) [frames, drawn] = [frames + 1, latest];
  };
}

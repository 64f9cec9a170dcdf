import { Grader } from "../wasm/tier.js";
import type { Budget, Facts, Part, Tier, TierOptions, TierSettings } from "./types.js";

// All in the order in which the runtime gives and takes them.
const TIERS: readonly Tier[] = ["low", "middle", "high"];
const WEIGHTS = ["cpu", "gpu", "memory", "storage"];
const THRESHOLDS = ["middle", "high"];
const SETTINGS = [
  "frameRate",
  "effects",
  "cleanupIntervalSeconds",
  "maxPixelRatio",
  "preloadCount",
  "residentScreens",
  "poolSize",
  "textureBudgetBytes",
];
/** What a budget limits. */
export const MEASURES = ["frameMs", "drawCalls", "memoryBytes"] as const;

/** How a device was graded. */
export interface Grade {
  whole: Part;
  cpu: Part;
  gpu: Part;
  memory: Part;
  settings: TierSettings;
  budget: Budget;
}

function rank(tier: string): number {
  if (!TIERS.includes(tier as Tier)) throw new Error(`${tier} is not low, middle or high.`);
  return TIERS.indexOf(tier as Tier);
}

/** Writes the numbers that an object gives over those that have their names, from a place on. */
function overlay(
  numbers: Record<number, number>,
  from: number,
  names: readonly string[],
  given = {},
) {
  for (const [name, value] of Object.entries<number | undefined>(given)) {
    if (!names.includes(name)) throw new Error(`${name} is not one of ${names.join(", ")}.`);
    if (value === undefined) continue;
    if (!(value >= 0)) throw new Error(`${name} must be a number from zero up, not ${value}.`);
    numbers[from + names.indexOf(name)] = value;
  }
}

/** Drops the digits that the runtime's single precision has added. */
export function tidy(number: number): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(6));
}

function named<T>(names: readonly string[], numbers: number[]): T {
  return Object.fromEntries(names.map((name, at) => [name, numbers[at]])) as T;
}

function configure(grader: Grader, options: TierOptions): void {
  const scale = grader.scale();
  overlay(scale, 0, WEIGHTS, options.weights);
  overlay(scale, WEIGHTS.length, THRESHOLDS, options.thresholds);
  grader.setScale(scale);
  for (const tier of Object.keys({ ...options.settings, ...options.budgets }) as Tier[]) {
    const { assetProfile, ...settings } = options.settings?.[tier] ?? {};
    const preset = grader.preset(rank(tier));
    overlay(preset, 0, SETTINGS, settings);
    overlay(preset, SETTINGS.length, MEASURES, options.budgets?.[tier]);
    grader.setPreset(rank(tier), preset, assetProfile);
  }
  for (const [pattern, tier] of Object.entries(options.models ?? {}))
    grader.model(pattern, rank(tier));
  if (options.force) grader.force(rank(options.force));
}

/** Grades facts. The module must have been loaded. */
export function grade(facts: Facts, options: TierOptions): Grade {
  const grader = new Grader();
  try {
    configure(grader, options);
    const { cores, cpuMhz, memoryMb, freeStorageMb, screenPt, hostTier } = facts;
    const known = [cores, cpuMhz, memoryMb, freeStorageMb, screenPt, hostTier && rank(hostTier)];
    const given = Float64Array.from(known, (number) => number ?? Number.NaN);
    const numbers = Array.from(grader.grade(facts.model, facts.gpu, given), tidy);
    const part = (): Part => {
      const [tier = 0, score] = numbers.splice(0, 2);
      return { tier: TIERS[tier] as Tier, score: Number.isNaN(score) ? undefined : score };
    };
    return {
      ...{ whole: part(), cpu: part(), gpu: part(), memory: part() },
      settings: { ...named<TierSettings>(SETTINGS, numbers), assetProfile: grader.profile() },
      budget: named(MEASURES, numbers.slice(SETTINGS.length)),
    };
  } finally {
    grader.free();
  }
}

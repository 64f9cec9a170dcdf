import type { Scene } from "../scene.js";
import { Governor, gpuFamily } from "../wasm/tier.js";
import { grade } from "./grade.js";
import { TestRun } from "./run.js";
import type { Budget, Facts, Part, Tier, TierOptions, TierSettings } from "./types.js";

/** A graded device, and the governor of its frames. */
export class DeviceTier {
  /** The whole device's tier. It is middle if nothing is known. */
  readonly tier: Tier;
  /** The weighted score, from 0 to 100. */
  readonly score: number | undefined;
  readonly cpu: Part;
  /** Its `family` is such as `Adreno` or `software`, if its name is recognised. */
  readonly gpu: Part & { family: string | undefined };
  readonly memory: Part;
  /** Each limit from the part that sets it. */
  readonly budget: Budget;
  /** What it was graded on. */
  readonly facts: Facts;

  private current: Readonly<TierSettings>;
  private readonly governor: Governor;
  private readonly listeners = new Set<(settings: Readonly<TierSettings>) => void>();
  private run: TestRun | undefined;

  /** @internal */
  constructor(facts: Facts, options: TierOptions) {
    this.facts = facts;
    const { whole, cpu, gpu, memory, settings, budget } = grade(facts, options);
    this.tier = whole.tier;
    this.score = whole.score;
    this.cpu = cpu;
    this.gpu = { ...gpu, family: gpuFamily(facts.gpu ?? "") };
    this.memory = memory;
    this.budget = budget;
    this.current = settings;
    this.governor = new Governor(settings.frameRate, settings.effects);
  }

  /** What to ask of the device now. It is a new object each time that the governor steps. */
  get settings(): Readonly<TierSettings> {
    return this.current;
  }

  /** Shows the governor a frame: the time since the last and, if known, how much of it was work. */
  frame(intervalMs: number, workMs = Number.NaN): void {
    const level = this.governor.frame(intervalMs / 1000, workMs / 1000);
    if (!level) return;
    this.current = { ...this.current, frameRate: level[0] as number, effects: level[1] as number };
    for (const listener of [...this.listeners]) listener(this.current);
  }

  /** Calls back whenever the governor steps. Returns a way to stop. */
  subscribe(listener: (settings: Readonly<TierSettings>) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Has the governor forget which steps up have failed, as when the game goes to a lighter scene. */
  forget(): void {
    this.governor.forget();
  }

  /** Holds one of Lissom's scenes to the settings, and shows the governor each of its frames. */
  govern(scene: Scene): void {
    const { frameRate, maxPixelRatio, textureBudgetBytes, cleanupIntervalSeconds } = this.current;
    scene.tier = this.current;
    scene.frameRate = frameRate;
    scene.limitPixelRatio(maxPixelRatio);
    scene.setTextureBudget(textureBudgetBytes);
    scene.stage.setCleanupInterval(cleanupIntervalSeconds);
    scene.onPaced = (intervalMs, frameMs) => {
      const before = this.current;
      this.frame(intervalMs, frameMs);
      if (this.current !== before) scene.frameRate = this.current.frameRate;
      if (!this.run || scene.destroyed) return;
      const { drawCalls, textureBytes, decodedBytes } = scene.stats;
      this.run.record({ frameMs, drawCalls, memoryBytes: textureBytes + decodedBytes });
    };
  }

  /** Starts a test run. A governed scene records its frames in the latest by itself. */
  startRun(budget: Partial<Budget> = {}): TestRun {
    this.run = new TestRun({ ...this.budget, ...budget });
    return this.run;
  }
}

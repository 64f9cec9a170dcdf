import { Run } from "../wasm/tier.js";
import { MEASURES, tidy } from "./grade.js";
import type { Breach, Budget } from "./types.js";

/** The frames of a test, held to a budget. */
export class TestRun {
  private readonly run = new Run();
  private frames = 0;

  /** @internal */
  constructor(readonly budget: Budget) {}

  /** Adds a frame. What is left out counts as nothing. */
  record({ frameMs = 0, drawCalls = 0, memoryBytes = 0 }: Partial<Budget>): void {
    this.run.record(frameMs, drawCalls, memoryBytes);
    this.frames++;
  }

  /** The limits that it has gone over. */
  breaches(): Breach[] {
    const limits = Float64Array.from(MEASURES, (measure) => this.budget[measure]);
    const numbers = Array.from(this.run.breaches(limits), tidy);
    return Array.from({ length: numbers.length / 4 }, () => {
      const [measure = 0, reached = 0, allowed = 0, worstFrame = 0] = numbers.splice(0, 4);
      return { measure: MEASURES[measure] as keyof Budget, reached, allowed, worstFrame };
    });
  }

  /** Throws unless it has frames, and they are within the budget. */
  check(): void {
    if (this.frames === 0) throw new Error("The run has no frames. Record some first.");
    const lines = this.breaches().map(
      ({ measure, reached, allowed, worstFrame }) =>
        `${measure} reached ${reached}, of ${allowed} allowed. The worst frame was number ${worstFrame}.`,
    );
    if (lines.length > 0) throw new Error(lines.join("\n"));
  }
}

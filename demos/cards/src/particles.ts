import type { Sprite } from "lissom";
import type { Pool } from "lissom/screens";
import type { Game } from "./game.ts";
import type { Ui } from "./ui.ts";

interface Flight {
  sprite: Sprite;
  speedX: number;
  speedY: number;
  secondsLeft: number;
}

const SECONDS = 0.8;
/** By the tier's effects level. */
const SPARKS = [0, 5, 16, 40];

/** Sprites from a pool that fly off, fade, and go back. */
export class Particles {
  private readonly pool: Pool<Sprite>;
  private flights: Flight[] = [];

  constructor(
    ui: Ui,
    private readonly game: Game,
    make: () => Sprite,
  ) {
    const counted = () => {
      game.counts.objectsMade++;
      return make();
    };
    this.pool = ui.screen.addPool({ make: counted });
  }

  static sparks(ui: Ui, game: Game): Particles {
    return new Particles(ui, game, () =>
      ui.picture("ui/spark", { x: 0, y: 0, blend: "additive", depth: 1 }, ui.layers.labels),
    );
  }

  launch(x: number, y: number, speedX: number, speedY: number): Sprite {
    const sprite = this.pool.take();
    sprite.moveTo(x, y);
    this.flights.push({ sprite, speedX, speedY, secondsLeft: SECONDS });
    return sprite;
  }

  /** As many sparks as the device can afford. */
  burst(x: number, y: number, speed: number, tint: number): void {
    for (let count = SPARKS[this.game.effects] ?? 0; count > 0; count--) {
      const [angle, pace] = [Math.random() * 2 * Math.PI, speed * (0.3 + Math.random())];
      const spark = this.launch(x, y, pace * Math.cos(angle), pace * Math.sin(angle));
      Object.assign(spark, { tint, scale: 0.25 + 0.45 * Math.random() });
    }
  }

  update(seconds: number): void {
    this.flights = this.flights.filter((flight) => {
      const { sprite, speedX, speedY } = flight;
      flight.secondsLeft -= seconds;
      const left = Math.max(flight.secondsLeft / SECONDS, 0);
      sprite.moveTo(sprite.x + speedX * seconds * left, sprite.y + speedY * seconds * left);
      sprite.opacity = Math.min(3 * left, 1);
      if (left === 0) this.pool.giveBack(sprite);
      return left > 0;
    });
  }
}

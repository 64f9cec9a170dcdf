import type { Point, Scene } from "lissom";
import type { Assets } from "lissom/assets";
import type { RedDots } from "lissom/reddot";
import { createScreens, type ScreenEvents, type ScreenOptions, type Screens } from "lissom/screens";
import type { DeviceTier } from "lissom/tier";
import { Input } from "./input.ts";
import { type Hero, Player } from "./player.ts";
import { Speakers } from "./sound.ts";
import { type Fonts, makeFonts, Ui } from "./ui.ts";

/** The optimisations that the panel can turn off. */
export const SWITCHES = {
  idle: "Idle frames and sleep",
  cache: "Cached hero list",
  opaque: "Skip covered screens",
  frozen: "Frozen pop-up backdrops",
  snapshot: "Loading snapshots",
  resident: "Resident screens",
  pools: "Object pools",
  once: "Free large pictures",
};

export type Switch = keyof typeof SWITCHES;

/** What a built screen does. */
export interface Behaviour extends ScreenEvents {
  /** Plays a frame while it is open. Returns true to keep the loop awake though nothing has moved. */
  update?(seconds: number): unknown;
}

/** A screen: how it behaves with the switches as they are, and how to build it. */
export interface Page {
  options(game: Game): ScreenOptions;
  build(ui: Ui, game: Game): Behaviour | undefined | Promise<Behaviour | undefined>;
}

/** Scenery moves for this long after each touch, and then the game comes to rest. */
const BREEZE_SECONDS = 6;

/** What the screens share. */
export class Game {
  readonly screens: Screens;
  readonly player: Player;
  readonly input: Input;
  readonly speakers: Speakers;
  readonly fonts: Fonts;
  readonly on = Object.fromEntries(Object.keys(SWITCHES).map((name) => [name, true])) as Record<
    Switch,
    boolean
  >;
  /** The middle of each button, by name. */
  readonly buttons = new Map<string, Point>();
  readonly counts = { objectsMade: 0, lastOpenMs: 0 };
  /** The hero that a pop-up is about. */
  chosen: Hero;
  private breezeLeft = BREEZE_SECONDS;
  private readonly behaviours = new Map<string, Behaviour | undefined>();

  constructor(
    readonly scene: Scene,
    readonly assets: Assets,
    readonly dots: RedDots,
    public tier: DeviceTier,
    private readonly pages: Record<string, Page>,
  ) {
    this.screens = createScreens(scene);
    this.player = new Player(dots);
    this.chosen = this.player.hero(0);
    this.speakers = new Speakers(assets);
    this.fonts = makeFonts(scene);
    this.input = new Input(scene, scene.canvas as HTMLCanvasElement);
    this.input.onTouch = () => {
      this.stir();
      this.speakers.audio.catch(console.error);
    };
    for (const [name, page] of Object.entries(pages)) {
      this.screens.define(name, {}, async (screen) => {
        const behaviour = await page.build(new Ui(this, screen), this);
        this.behaviours.set(name, behaviour);
        screen.own(() => void this.behaviours.delete(name));
        return behaviour;
      });
    }
    this.setTier(tier);
  }

  /** How briskly scenery moves, from 1 down to 0. */
  get breeze(): number {
    return Math.min(this.breezeLeft / 2, 1);
  }

  /** From 0 to 3. */
  get effects(): number {
    return this.tier.settings.effects;
  }

  async open(name: string): Promise<void> {
    const start = performance.now();
    await this.screens.open(name);
    this.counts.lastOpenMs = performance.now() - start;
  }

  setTier(tier: DeviceTier): void {
    this.tier = tier;
    tier.govern(this.scene);
    this.apply();
  }

  setSwitch(name: Switch, isOn: boolean): void {
    this.on[name] = isOn;
    this.apply();
  }

  stir(): void {
    this.breezeLeft = BREEZE_SECONDS;
    this.scene.wake();
  }

  /** Plays a frame, and returns whether the loop must stay awake. */
  update(seconds: number): boolean {
    this.breezeLeft = Math.max(this.breezeLeft - seconds, 0);
    const busy = this.screens.stack.map((name) => this.behaviours.get(name)?.update?.(seconds));
    this.dots.update();
    return busy.includes(true);
  }

  private apply(): void {
    const { on, scene, screens } = this;
    scene.idleFrames = on.idle;
    screens.setLimits(this.tier.settings);
    if (!on.resident) screens.setLimits({ residentScreens: 0 });
    if (!on.pools) screens.setLimits({ poolSize: 0 });
    for (const [name, page] of Object.entries(this.pages))
      screens.configure(name, page.options(this));
    this.stir();
  }
}

/** The options of a screen that fills the display. */
export function fullScreen(game: Game): ScreenOptions {
  return { backdrop: game.on.opaque ? "opaque" : "none" };
}

/** The options of a pop-up. */
export function popUp(game: Game, live = false): ScreenOptions {
  return {
    backdrop: { blur: 7, tint: 0x9088b0, live: live || !game.on.frozen },
    residence: "never",
  };
}

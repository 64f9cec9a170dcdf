import type { RedDots } from "lissom/reddot";
import { KINDS, type Kind } from "./world.ts";

export interface Hero {
  id: number;
  /** Its index among the kinds, which names its pictures. */
  look: number;
  kind: Kind;
  stars: number;
  level: number;
  isFresh: boolean;
}

export const priceOf = (hero: Hero): number => 150 * hero.level;
export const powerOf = (hero: Hero): number => 37 * hero.level * (hero.stars + 2);

/** What the player has. Each change refreshes the red dots that read it, and tells the screens. */
export class Player {
  gold = 1800;
  tickets = 3;
  letters = 2;
  readonly heroes: Hero[] = Array.from({ length: 200 }, (_, id) => {
    const look = id % KINDS.length;
    const [stars, level] = [5 - Math.floor(id / 45), 4 + ((id * 17 + 5) % 37)];
    return { id, look, kind: KINDS[look] as Kind, stars, level, isFresh: false };
  });
  private summoned = 0;
  private readonly watchers = new Set<() => void>();

  constructor(private readonly dots: RedDots) {
    dots.bind("mail", () => this.letters);
    dots.bind("summon", () => this.tickets);
    dots.bind("gift", () => true);
    dots.bind("map", () => true);
    dots.bind("level", (id: number) => this.gold >= priceOf(this.hero(id)));
    dots.bind("fresh", (id: number) => this.hero(id).isFresh);
    dots.setKeys("hero", this.heroes.keys());
  }

  hero(id: number): Hero {
    return this.heroes[id] as Hero;
  }

  /** Calls back now and after each change. Returns a way to stop. */
  watch(watcher: () => void): () => void {
    watcher();
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  }

  earn(gold: number, tickets = 0): void {
    this.gold += gold;
    this.tickets += tickets;
    this.changed("level", "summon");
  }

  readLetters(): void {
    this.earn(600 * this.letters);
    this.letters = 0;
    this.changed("mail");
  }

  /** Returns whether there was gold enough. */
  levelUp(hero: Hero): boolean {
    const price = priceOf(hero);
    if (this.gold < price) return false;
    hero.level++;
    this.earn(-price);
    return true;
  }

  /** Spends a ticket if there is one: the demo never says no. */
  summon(): Hero {
    const rare = this.heroes.filter((hero) => hero.kind.isRare);
    const hero = rare[this.summoned++ % rare.length] as Hero;
    this.tickets = Math.max(this.tickets - 1, 0);
    hero.isFresh = true;
    this.changed("summon", "fresh");
    return hero;
  }

  meet(hero: Hero): void {
    hero.isFresh = false;
    this.changed("fresh");
  }

  private changed(...dots: string[]): void {
    for (const dot of dots) this.dots.refresh(dot);
    for (const watcher of this.watchers) watcher();
  }
}

import type { Group, Sprite } from "lissom";
import { fullScreen, type Game, type Page } from "../game.ts";
import { Particles } from "../particles.ts";
import { MIDDLE, type Ui } from "../ui.ts";

const TURN_SECONDS = 1.1;
/** How far through its turn a fighter strikes. */
const STRIKE = 0.3;
const BAR = { width: 72, height: 5 };
const SPEEDS = [1, 2, 3];

interface Fighter {
  group: Group;
  bar: Sprite;
  x: number;
  y: number;
  health: number;
}

function fighter(ui: Ui, look: number, x: number, y: number, tint: number): Fighter {
  const group = ui.screen.addGroup({ x, y });
  const strip = { x: -BAR.width / 2, y: 50, anchorX: 0, group };
  ui.picture(`heroes/${look}`, { x: 0, y: 0, group, scale: 1.05 });
  const [, bar] = [0x06121c, tint].map((tint) =>
    Object.assign(ui.picture("ui/white", { ...strip, tint }), {
      scaleX: BAR.width / 8,
      scaleY: BAR.height / 8,
    }),
  );
  return { group, bar: bar as Sprite, x, y, health: 1 };
}

function setHealth(fighter: Fighter, health: number): void {
  fighter.health = Math.max(health, 0);
  fighter.bar.scaleX = (fighter.health * BAR.width) / 8;
  fighter.group.tint = fighter.health > 0 ? 0xffffff : 0x40505c;
}

/** Three buttons, of which one is lit. Returns a way to read the speed. */
function speedSwitch(ui: Ui, game: Game): () => number {
  let chosen = 1;
  const buttons = SPEEDS.map((speed) =>
    ui.button(`${speed}×`, 64, { x: MIDDLE + 72 * (speed - 2), y: 592 }, () => choose(speed)),
  );
  const choose = (speed: number) => {
    chosen = speed;
    game.speakers.setSpeed(speed);
    for (const [at, button] of buttons.entries())
      button.tint = SPEEDS[at] === speed ? 0xffffff : 0x9c9484;
  };
  choose(chosen);
  return () => chosen;
}

export const battle: Page = {
  options: fullScreen,
  build(ui, game) {
    const { fonts, player, speakers } = game;
    ui.background("scenery/battle");
    ui.header("Battle");
    ui.purse();
    const line = (looks: number[], y: number, bow: number, tint: number) =>
      looks.map((look, at) => fighter(ui, look, 72 + 108 * at, y + (at === 1 ? bow : 0), tint));
    const sides = [
      line([1, 0, 4], 476, -20, 0x6fe39a),
      line([5, 2, 3], 220, 20, 0xff7a66),
    ] as const;
    const speed = speedSwitch(ui, game);
    const sparks = Particles.sparks(ui, game);
    const numbers = new Particles(ui, game, () =>
      ui.label(fonts.heading, "", { x: 0, y: 0, depth: 2 }),
    );

    let [turn, progress] = [0, 0];
    const standing = (side: number) => sides[side % 2 ? 1 : 0].filter(({ health }) => health > 0);
    const pair = () =>
      [turn, turn + 1].map((side) => standing(side)[(turn >> 1) % standing(side).length]) as [
        Fighter,
        Fighter,
      ];
    let [attacker, target] = pair();
    const strike = () => {
      const damage = (turn % 2 ? 0.17 : 0.34) + 0.1 * Math.random();
      setHealth(target, target.health - damage);
      sparks.burst(target.x, target.y, 260, turn % 2 ? 0xff9070 : 0xffe0a0);
      numbers
        .launch(target.x, target.y - 40, 0, -110)
        .show(fonts.heading.text(`−${Math.round(900 * damage)}`));
      speakers.play("hit");
    };
    const nextTurn = () => {
      [turn, progress] = [turn + 1, 0];
      if (standing(turn).length === 0) {
        player.earn(300);
        speakers.play("chime");
        for (const one of sides.flat()) setHealth(one, 1);
      }
      [attacker, target] = pair();
    };
    const update = (realSeconds: number) => {
      const [seconds, before] = [realSeconds * speed(), progress];
      progress = Math.min(progress + seconds / TURN_SECONDS, 1);
      const lunge =
        0.7 * (progress < STRIKE ? (progress / STRIKE) ** 2 : ((1 - progress) / (1 - STRIKE)) ** 3);
      attacker.group.x = attacker.x + lunge * (target.x - attacker.x);
      attacker.group.y = attacker.y + lunge * (target.y - attacker.y);
      if (before < STRIKE && progress >= STRIKE) strike();
      if (progress === 1) nextTurn();
      sparks.update(seconds);
      numbers.update(seconds);
      return true;
    };
    return { update, shown: () => speakers.setSpeed(speed()), hidden: () => speakers.setSpeed(1) };
  },
};

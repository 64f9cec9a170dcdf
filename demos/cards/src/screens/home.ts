import { fullScreen, type Game, type Page, popUp } from "../game.ts";
import { MIDDLE, MUTED, type Ui } from "../ui.ts";

/** By the tier's effects level. */
const LANTERNS = [0, 3, 12, 34];
/** Each button of the bar: its screen, its caption and its red dot. */
const BAR = [
  ["heroes", "Heroes", "hero"],
  ["summon", "Summon", "summon"],
  ["map", "Map", "map"],
  ["battle", "Battle", undefined],
] as const;

function entrance(
  ui: Ui,
  game: Game,
  name: string,
  caption: string,
  x: number,
  y: number,
  scale: number,
): void {
  ui.tappable(name, ui.picture(`ui/${name}`, { x, y, scale }), () => game.open(name));
  ui.label(game.fonts.tag, caption, { x, y: y + 28 * scale + 9 });
}

/** Lanterns that rise while there is a breeze. Returns their update. */
function skyLanterns(ui: Ui, game: Game): (seconds: number) => void {
  const share = (index: number, step: number) => (index * step + 0.37) % 1;
  const lanterns = Array.from({ length: Math.max(...LANTERNS) }, (_, index) =>
    ui.picture(
      "ui/lantern",
      { x: 0, y: 0, scale: 0.35 + 0.75 * share(index, 0.414) },
      ui.layers.panels,
    ),
  );
  let [time, shown] = [0, -1];
  return (seconds) => {
    const count = LANTERNS[game.effects] ?? 0;
    if (game.breeze === 0 && count === shown) return;
    [time, shown] = [time + seconds * game.breeze, count];
    for (const [index, lantern] of lanterns.entries()) {
      const height = (share(index, 0.618) + time * lantern.scale * 0.06) % 1;
      lantern.moveTo(
        360 * share(index * index + index, 0.2236) + 9 * Math.sin(time * 0.7 + index),
        500 - 520 * height,
      );
      lantern.opacity = Math.min(8 * height, 1);
      lantern.visible = index < count;
    }
  };
}

export const home: Page = {
  options: (game) => ({ ...fullScreen(game), residence: "always" }),
  build(ui, game) {
    const { fonts } = game;
    ui.background("scenery/home");
    const update = skyLanterns(ui, game);
    ui.purse();
    ui.label(fonts.title, "Lantern Court", { x: MIDDLE, y: 112 });
    ui.label(fonts.name, "灯 火 之 庭", { x: MIDDLE, y: 150, tint: 0xffe2c0 });
    for (const [at, [name, caption]] of [
      ["mail", "Mail"],
      ["gift", "Gift"],
    ].entries()) {
      entrance(ui, game, `${name}`, `${caption}`, 34 + 52 * at, 32, 0.72);
      ui.badge(`${name}`, 50 + 52 * at, 17);
    }
    ui.plate("dark", 340, 96, { x: MIDDLE, y: 582 });
    for (const [at, [name, caption, dot]] of BAR.entries()) {
      entrance(ui, game, name, caption, 57 + 82 * at, 573, 1);
      if (dot) ui.badge(dot, 78 + 82 * at, 552);
    }
    return { update };
  },
};

/** A pop-up with a few words and a reward. The lanterns go on rising behind it, if the device can afford that. */
function notice(title: string, icon: string, words: string, claim: (game: Game) => void): Page {
  return {
    options: (game) => popUp(game, game.effects >= 2),
    build(ui, game) {
      const top = ui.dialog(title, 330);
      ui.picture(`ui/${icon}`, { x: MIDDLE, y: top + 88 });
      ui.label(
        game.fonts.body,
        words,
        { x: MIDDLE, y: top + 192, tint: MUTED },
        { width: 252, align: "centre" },
      );
      ui.button("Claim", 150, { x: MIDDLE, y: top + 288 }, () => {
        claim(game);
        game.speakers.play("chime");
        game.screens.close(ui.screen.name);
      });
      return undefined;
    },
  };
}

export const mail = notice(
  "Letters",
  "mail",
  "The ferryman writes that the lanterns are lit all the way to Moon Gate, and sends gold for the road.\n渡口的灯已经点亮，一直照到月门。随信附上盘缠，愿你一路平安。",
  ({ player }) => player.readLetters(),
);

export const gift = notice(
  "Today's gift",
  "gift",
  "A purse and a ticket, left at your door before dawn. The dot stays dark until tomorrow.\n天亮之前，有人在门口留下了钱袋和一张召唤券。",
  ({ player, dots }) => [player.earn(500, 1), dots.seen("gift")],
);

import type { Group } from "lissom";
import { fullScreen, type Game, type Page, popUp } from "../game.ts";
import { type Hero, powerOf, priceOf } from "../player.ts";
import { MIDDLE, MUTED, type Ui } from "../ui.ts";

const ROW = 72;
const LIST = { x: 0, y: 0, width: 360, height: 532 };
const LIST_TOP = 100;
/** The share of a flick's speed that is left after a second. */
const GLIDE = 0.02;

function row(ui: Ui, game: Game, hero: Hero, group: Group): void {
  const [{ fonts }, y] = [game, ROW * (hero.id + 0.5)];
  const tap = () => {
    game.chosen = hero;
    game.speakers.play("tap");
    void game.open("hero");
  };
  game.input.on(ui.plate("row", 336, ROW - 4, { x: MIDDLE, y, group }), { tap });
  ui.picture(`heroes/${hero.look}`, { x: 47, y, group, scale: 0.7 });
  ui.stars(hero.stars, 92, y + 13, group);
  ui.label(fonts.name, `${hero.kind.name}  ${hero.kind.hanzi}`, {
    x: 86,
    y: y - 11,
    anchorX: 0,
    group,
  });
  ui.readout(fonts.name, () => `Lv ${hero.level}`, {
    x: 332,
    y: y - 11,
    anchorX: 1,
    group,
    tint: 0xffd98a,
  });
  ui.readout(fonts.body, () => `${powerOf(hero)} power`, {
    x: 332,
    y: y + 12,
    anchorX: 1,
    group,
    tint: MUTED,
  });
  ui.badge(["hero", hero.id], 72, y - 22, group);
}

export const heroes: Page = {
  options: (game) => ({ ...fullScreen(game), residence: "preloaded" }),
  build(ui, game) {
    const { fonts, player } = game;
    const list = ui.screen.addGroup({ y: LIST_TOP, clip: LIST });
    const rows = ui.screen.addGroup({ group: list });
    let [speed, pull, isHeld] = [0, 0, false];
    const scroll = (by: number) => {
      rows.y = Math.min(Math.max(rows.y + by, LIST.height - ROW * player.heroes.length), 0);
    };
    ui.background("ui/dusk", {
      drag: (_, y) => {
        [isHeld, pull] = [true, pull + y];
        scroll(y);
      },
      release: () => {
        isHeld = false;
      },
    });
    ui.header("Heroes");
    ui.purse();
    const emblem = ui.picture("ui/spark", { x: 32, y: 76, scale: 1.2, tint: 0xffd98a });
    ui.label(fonts.body, `${player.heroes.length} spirits serve the court`, {
      x: 60,
      y: 76,
      anchorX: 0,
      tint: MUTED,
    });
    for (const hero of player.heroes) row(ui, game, hero, rows);
    game.buttons.set("first hero", { x: MIDDLE, y: LIST_TOP + ROW / 2 });

    const update = (seconds: number) => {
      list.cached = game.on.cache;
      if (game.breeze > 0) emblem.rotation += seconds * game.breeze;
      if (isHeld && seconds > 0) [speed, pull] = [(speed + pull / seconds) / 2, 0];
      else if (Math.abs(speed) > 12) scroll(speed * seconds);
      speed *= GLIDE ** seconds;
    };
    return { update };
  },
};

export const hero: Page = {
  options: popUp,
  build(ui, game) {
    const { chosen, fonts, player } = game;
    const { name, hanzi } = chosen.kind;
    const top = ui.dialog(`${name}  ${hanzi}`, 420);
    ui.picture("ui/wheel", { x: MIDDLE, y: top + 128, scale: 1.45, tint: 0xf0c56a, opacity: 0.4 });
    ui.picture(`heroes/${chosen.look}`, { x: MIDDLE, y: top + 128, scale: 1.2 });
    ui.stars(chosen.stars, MIDDLE - 26, top + 214);
    ui.readout(fonts.name, () => `Level ${chosen.level}  ·  ${powerOf(chosen)} power`, {
      x: MIDDLE,
      y: top + 240,
    });
    const tale = `${name} keeps a lantern lit for every traveller still on the road.\n${hanzi}为每一位未归的旅人留着一盏灯。`;
    ui.label(
      fonts.body,
      tale,
      { x: MIDDLE, y: top + 294, tint: MUTED },
      { width: 256, align: "centre" },
    );
    ui.readout(fonts.tag, () => `${priceOf(chosen)} gold`, {
      x: MIDDLE,
      y: top + 346,
      tint: 0xffd98a,
    });
    ui.button("Level up", 150, { x: MIDDLE, y: top + 380 }, () =>
      player.levelUp(chosen) ? game.speakers.play("chime") : game.open("poor"),
    );
    player.meet(chosen);
    return undefined;
  },
};

/** A pop-up over a pop-up. */
export const poor: Page = {
  options: popUp,
  build(ui, game) {
    const top = ui.dialog("Not enough gold", 170);
    ui.label(game.fonts.body, "Win a battle, or read your mail.", {
      x: MIDDLE,
      y: top + 74,
      tint: MUTED,
    });
    ui.button(
      "Very well",
      150,
      { x: MIDDLE, y: top + 126 },
      () => game.screens.close("poor"),
      false,
    );
    return undefined;
  },
};

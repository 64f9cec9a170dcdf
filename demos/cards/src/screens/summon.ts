import { fullScreen, type Page, popUp } from "../game.ts";
import { Particles } from "../particles.ts";
import { MIDDLE, MUTED } from "../ui.ts";

const CARD_Y = 296;
const FLIP_SECONDS = 0.6;

export const summon: Page = {
  options: fullScreen,
  build(ui, game) {
    ui.background("ui/dusk");
    ui.header("Summon");
    ui.purse();
    const ring = { x: MIDDLE, y: CARD_Y, blend: "additive" } as const;
    ui.picture("ui/spark", { ...ring, scale: 22, tint: 0x7a4cc0, opacity: 0.7 });
    const wheel = ui.picture("ui/wheel", { ...ring, scale: 3.4, tint: 0xf0b060, opacity: 0.55 });
    for (const side of [-1, 1]) {
      ui.picture("cards/back", {
        x: MIDDLE + 52 * side,
        y: CARD_Y + 12,
        rotation: 0.24 * side,
        scale: 0.9,
        tint: 0xa098c0,
      });
    }
    ui.picture("cards/back", { x: MIDDLE, y: CARD_Y });
    ui.label(
      game.fonts.body,
      "Call a spirit to the court.\n唤一位灵兽入庭。",
      { x: MIDDLE, y: 508, tint: MUTED },
      { align: "centre" },
    );
    ui.button("Draw a card", 190, { x: MIDDLE, y: 572 }, () => game.open("card"));
    return {
      update: (seconds) =>
        game.breeze > 0 &&
        Object.assign(wheel, { rotation: wheel.rotation + 0.2 * seconds * game.breeze }),
    };
  },
};

/** The card that was drawn. Its large picture is held by a view, and freed when this closes. */
export const card: Page = {
  options: popUp,
  async build(ui, game) {
    const [{ assets, fonts, screens }, chosen] = [game, game.player.summon()];
    const view = ui.screen.own(assets.openView());
    await view.load(`cards/${chosen.look}.png`, { once: game.on.once });
    const close = () => screens.close("card");
    ui.background("ui/white", { tap: close }, { opacity: 0 });
    const face = ui.screen.addGroup({ x: MIDDLE, y: CARD_Y, scaleX: 0 });
    const back = ui.picture("cards/back", { x: MIDDLE, y: CARD_Y, scale: 1.76 });
    ui.picture(`cards/${chosen.look}`, { x: 0, y: 0, scale: 1.1, group: face });
    ui.label(fonts.heading, `${chosen.kind.name}  ${chosen.kind.hanzi}`, {
      x: 0,
      y: 132,
      group: face,
    });
    ui.stars(chosen.stars, -26, 158, face);
    ui.button("Welcome", 190, { x: MIDDLE, y: 572 }, close);

    const sparks = Particles.sparks(ui, game);
    let turned = 0;
    const update = (seconds: number) => {
      sparks.update(seconds);
      if (turned === 1) return;
      const before = turned;
      turned = Math.min(turned + seconds / FLIP_SECONDS, 1);
      const width = Math.cos(Math.PI * turned);
      [back.scaleX, face.scaleX] = [back.scaleY * Math.max(width, 0), Math.max(-width, 0)];
      if (before < 0.5 && turned >= 0.5) {
        sparks.burst(MIDDLE, CARD_Y, 520, 0xffd890);
        game.speakers.play("chime");
      }
    };
    return { update };
  },
};

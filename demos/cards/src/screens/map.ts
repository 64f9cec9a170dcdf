import { fullScreen, type Page } from "../game.ts";
import { MAP, PLACES, SCREEN } from "../world.ts";

/** The heaviest screen. It is never kept, and opens on a half-size snapshot while it loads again. */
export const map: Page = {
  options: (game) => ({
    ...fullScreen(game),
    residence: "never",
    snapshot: game.on.snapshot && 0.5,
  }),
  async build(ui, game) {
    const { assets, fonts, input, scene } = game;
    const view = ui.screen.own(assets.openView());
    const picture = await view.load("scenery/map.png", { once: game.on.once });
    const moveTo = (x: number, y: number) => {
      const within = (at: number, most: number) => Math.min(Math.max(at, 0), most);
      scene.camera.moveTo(
        within(x, MAP.width - SCREEN.width),
        within(y, MAP.height - SCREEN.height),
      );
    };
    const world = ui.screen.addLayer("world");
    const drag = (x: number, y: number) => moveTo(scene.camera.x - x, scene.camera.y - y);
    input.on(world.add(picture, { scale: MAP.width / picture.width }), { drag });
    for (const [at, { name, hanzi, x, y }] of PLACES.entries()) {
      input.on(ui.picture(at ? "ui/battle" : "ui/map", { x, y, scale: 0.75 }, world), {
        tap: () => void game.open("battle"),
      });
      world.add(fonts.tag.text(`${name} ${hanzi}`), { x, y: y + 32, anchor: 0.5 });
    }
    ui.header("The Seven Isles");
    moveTo(150, MAP.height);
    return { shown: () => game.dots.seen("map") };
  },
};

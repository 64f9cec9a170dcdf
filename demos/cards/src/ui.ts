import type { Group, Layer, Scene, Sprite, SpriteSettings } from "lissom";
import type { Address } from "lissom/reddot";
import { addUiLayers, type Screen, type UiLayers } from "lissom/screens";
import { type Font, systemFont, type TextOptions } from "lissom/text";
import type { Game } from "./game.ts";
import type { Handler } from "./input.ts";
import { SCREEN } from "./world.ts";

/** The art has two pixels to a screen unit. */
const ART = 0.5;
const SERIF = 'Georgia, "Noto Serif CJK SC", "Songti SC", serif';
const SANS = 'Inter, system-ui, "Noto Sans CJK SC", sans-serif';
const INK = 0x171438;
const GOLD = [0xfff6cf, 0xf0bd5e];
export const MIDDLE = SCREEN.width / 2;
export const MUTED = 0xb9b0e6;

export function makeFonts(scene: Scene) {
  const serif = { family: SERIF, weight: 700 };
  return {
    title: systemFont(scene, {
      ...serif,
      size: 36,
      colour: GOLD,
      outline: { width: 2.5, colour: INK },
    }),
    heading: systemFont(scene, {
      ...serif,
      size: 21,
      colour: GOLD,
      outline: { width: 1.5, colour: INK },
    }),
    name: systemFont(scene, { ...serif, size: 15, colour: 0xfff3dc }),
    tag: systemFont(scene, {
      family: SANS,
      weight: 700,
      size: 12,
      outline: { width: 1.8, colour: INK },
    }),
    body: systemFont(scene, { family: SANS, size: 13, lineHeight: 20 }),
    tiny: systemFont(scene, { family: SANS, weight: 700, size: 9.5 }),
  };
}

export type Fonts = ReturnType<typeof makeFonts>;

/** Where something goes: its middle, unless it has an anchor. */
type Place = SpriteSettings & { x: number; y: number };

/** The widgets of one screen. Each puts its parts on the layer for their kind. */
export class Ui {
  private made: UiLayers | undefined;

  constructor(
    private readonly game: Game,
    readonly screen: Screen,
  ) {}

  /** They are added when first used, so a screen can put a layer of its own beneath them. */
  get layers(): UiLayers {
    this.made ??= addUiLayers(this.screen);
    return this.made;
  }

  /** `name` is an image's path, without its extension. */
  picture(name: string, place: Place, layer: Layer = this.layers.pictures): Sprite {
    const scale = ART * (place.scale ?? 1);
    return layer.add(this.game.assets.image(`${name}.png`), { anchor: 0.5, ...place, scale });
  }

  plate(
    name: string,
    width: number,
    height: number,
    place: Place,
    layer = this.layers.panels,
  ): Sprite {
    const panel = this.game.assets.image(`ui/plate-${name}.png`).panel(width / ART, height / ART);
    return layer.add(panel, { anchor: 0.5, ...place, scale: ART });
  }

  /** A picture stretched over the whole screen, which keeps touches from what is beneath. */
  background(name: string, handler: Handler = {}, settings: SpriteSettings = {}): Sprite {
    const image = this.game.assets.image(`${name}.png`);
    const scale = { scaleX: SCREEN.width / image.width, scaleY: SCREEN.height / image.height };
    return this.game.input.on(this.layers.panels.add(image, { ...scale, ...settings }), handler);
  }

  label(font: Font, text: string, place: Place, options?: TextOptions): Sprite {
    return this.layers.labels.add(font.text(text, options), { anchor: 0.5, ...place });
  }

  /** A label that is kept up to date with what the player has. */
  readout(font: Font, text: () => string, place: Place): Sprite {
    const label = this.label(font, "", place);
    let shown = "";
    const refresh = () => {
      if (shown === text()) return;
      shown = text();
      label.show(font.text(shown));
    };
    this.screen.own(this.game.player.watch(refresh));
    return label;
  }

  /** Has a sprite click and act when it is tapped. */
  tappable(name: string, sprite: Sprite, act: () => unknown): Sprite {
    const { buttons, input, speakers } = this.game;
    buttons.set(name, { x: sprite.x, y: sprite.y });
    return input.on(sprite, { tap: () => [speakers.play("tap"), act()] });
  }

  button(text: string, width: number, place: Place, act: () => unknown, isMain = true): Sprite {
    this.label(this.game.fonts.name, text, { ...place, tint: isMain ? 0x4a2a10 : 0xffffff });
    return this.tappable(text, this.plate(isMain ? "gold" : "night", width, 38, place), act);
  }

  /** Shows a red dot's state: a count, an arrow, or "new". */
  badge(dot: Address, x: number, y: number, group?: Group): void {
    const { assets, dots, fonts } = this.game;
    const icon = this.picture("ui/dot", { x, y, group }, this.layers.labels);
    const text = this.label(fonts.tiny, "", { x, y, group });
    const stop = dots.subscribe(
      dot,
      ({ lit, count, show }) => {
        icon.visible = text.visible = lit;
        icon.show(assets.image(show === "arrow" ? "ui/arrow.png" : "ui/dot.png"));
        text.show(fonts.tiny.text(show === "new" ? "新" : show === "dot" ? `${count}` : ""));
      },
      { immediate: true },
    );
    this.screen.own(stop);
  }

  /** The player's gold and tickets, at the top right. */
  purse(): void {
    const { fonts, player } = this.game;
    const amounts = [
      ["coin", 236, 78, () => player.gold.toLocaleString("en")],
      ["ticket", 316, 60, () => `${player.tickets}`],
    ] as const;
    for (const [icon, x, width, text] of amounts) {
      this.plate("dark", width, 26, { x, y: 32 });
      this.picture(`ui/${icon}`, { x: x - width / 2 + 14, y: 32, scale: 0.85 });
      this.readout(fonts.tag, text, { x: x + 9, y: 32 });
    }
  }

  /** A title, and the way back. */
  header(title: string): void {
    const { fonts, screens } = this.game;
    this.tappable("back", this.picture("ui/back", { x: 32, y: 32, scale: 0.7 }), () =>
      screens.close(this.screen.name),
    );
    this.label(fonts.heading, title, { x: 60, y: 32, anchorX: 0 });
  }

  /** A pop-up's frame, in the middle of the screen. A tap outside closes it. Returns its top. */
  dialog(title: string, height: number): number {
    const { fonts, input, screens } = this.game;
    const top = (SCREEN.height - height) / 2;
    this.background("ui/white", { tap: () => screens.close(this.screen.name) }, { opacity: 0 });
    input.on(this.plate("dialog", 300, height, { x: MIDDLE, y: SCREEN.height / 2 }), {});
    this.label(fonts.heading, title, { x: MIDDLE, y: top + 32 });
    return top;
  }

  stars(count: number, x: number, y: number, group?: Group): void {
    for (let star = 0; star < 5; star++) {
      this.picture("ui/star", {
        x: x + 13 * star,
        y,
        group,
        scale: 0.85,
        opacity: star < count ? 1 : 0.18,
      });
    }
  }
}

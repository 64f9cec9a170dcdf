import type { Assets } from "./assets/index.js";
import { type Content, content, type Image, type ImageOptions } from "./content.js";
import { beside, naming } from "./host/host.js";
import { type FontStyle, lettersOf } from "./letters.js";
import type { Scene } from "./scene.js";
import { choice, merged } from "./settings.js";
import { fontPages } from "./wasm/core.js";

const ALIGNS = ["left", "centre", "right"] as const;

/** Every setting of a style, so that a misspelt one is refused. */
const NO_STYLE: Record<keyof FontStyle, unknown> = {
  family: 0,
  size: 0,
  weight: 0,
  italic: 0,
  colour: 0,
  outline: 0,
  lineHeight: 0,
  resolution: 0,
};

/** How the lines of a text line up with each other. */
export type Align = (typeof ALIGNS)[number];

/** How a text is set. */
export interface TextOptions {
  /** How its lines line up. The default is `"left"`. */
  align?: Align;
  /** The longest that a line may be. Lines break at spaces and hyphens, and between CJK letters. */
  width?: number;
}

/** A BMFont, or a font of the system's. */
class Font {
  private next: Font | undefined = undefined;

  /** @internal */
  constructor(
    /** The scene that it belongs to. */
    readonly scene: Scene,
    private readonly handle: number,
    private readonly ownPages: Image[],
  ) {}

  /** The font that later text takes the letters from that this one lacks. */
  get fallback(): Font | undefined {
    return this.next;
  }
  set fallback(font: Font | undefined) {
    this.scene.stage.setFallback(this.handle, font ? this.scene.own(font).handle : 0);
    this.next = font;
  }

  /** Something for a sprite to show: lines of text, parted by line feeds. It is as wide as the longest. */
  text(text: string, options: Align | TextOptions = "left"): Content {
    const isPlain = typeof options === "string";
    const side = choice("alignment", ALIGNS, isPlain ? options : (options.align ?? "left"));
    const width = isPlain ? Infinity : (options.width ?? Infinity);
    return content(this.scene, (stage, sprite) =>
      stage.showText(sprite, this.handle, `${text}`, side, width),
    );
  }

  /** Frees the font. Text that is set in it turns to placeholders. */
  destroy(): void {
    this.scene.stage.removeFont(this.handle);
    for (const page of this.ownPages) page.destroy();
  }
}

export type { Font, FontStyle };

/**
 * A font of the device's or the page's, in one style. Its glyphs are drawn as they are first
 * needed, at the screen's resolution. Wait for a web font to load before you use it.
 */
export function systemFont(scene: Scene, style: FontStyle = {}): Font {
  merged(NO_STYLE, style);
  const { size = 16, lineHeight = 1.3 * size, resolution = 1 } = style;
  // This puts the middle of capitals and ideographs in the middle of the line.
  const baseline = lineHeight / 2 + 0.36 * size;
  const letters = lettersOf(scene, style);
  return new Font(scene, scene.stage.addDrawnFont(letters, lineHeight, baseline, resolution), []);
}

/**
 * Loads a BMFont file, in its text or XML form, with the pages that it names: from an address if
 * given a scene, or from a path in the game's folder if given a build's assets.
 */
export async function loadFont(
  from: Scene | Assets,
  path: string,
  options: Pick<ImageOptions, "smooth"> = {},
): Promise<Font> {
  const assets = "manifest" in from ? from : undefined;
  const scene = assets?.scene ?? (from as Scene);
  const source = await (assets?.text(path) ?? naming(path, () => scene.host.fetchText(path)));
  return naming(path, async () => {
    const files = fontPages(source).split("\0").slice(0, -1);
    const load = (page: string) => assets?.load(page) ?? scene.loadImage(page, options);
    const pages = await Promise.all(files.map((file) => load(beside(path, file))));
    const handle = scene.stage.addFont(
      source,
      Float64Array.from(pages, (page) => page.handle),
    );
    return new Font(scene, handle, assets ? [] : pages);
  });
}

import type { Assets } from "./assets/index.js";
import { type Content, content, type Image, type ImageOptions } from "./content.js";
import { beside, naming } from "./host/host.js";
import type { Scene } from "./scene.js";
import { choice } from "./sprite.js";
import { fontPages } from "./wasm/core.js";

const ALIGNS = ["left", "centre", "right"] as const;

/** How the lines of a text line up with each other. */
export type Align = (typeof ALIGNS)[number];

/** A bitmap font. */
class Font {
  /** @internal */
  constructor(
    private readonly scene: Scene,
    private readonly handle: number,
    private readonly ownPages: Image[],
  ) {}

  /** Something for a sprite to show: lines of text, parted by line feeds. */
  text(text: string, align: Align = "left"): Content {
    const side = choice("alignment", ALIGNS, align);
    return content(this.scene, (stage, sprite) =>
      stage.showText(sprite, this.handle, `${text}`, side),
    );
  }

  /** Frees the font. Text that is set in it turns to placeholders. */
  destroy(): void {
    this.scene.stage.removeFont(this.handle);
    for (const page of this.ownPages) page.destroy();
  }
}

export type { Font };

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

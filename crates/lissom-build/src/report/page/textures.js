// What only some targets produce: ASTC textures, atlas pages and advice on scaling.

/** Pixels in an ASTC block such as "6x5". @param {string} block */
function blockArea(block) {
  return block.split("x").reduce((area, side) => area * Number(side), 1);
}

/** @param {BuildReport} report */
function astcSection({ files }) {
  const groups = [...groupBy(files, (file) => file.astc?.block)];
  if (groups.length === 0) return null;
  groups.sort(([a], [b]) => blockArea(a) - blockArea(b));
  const most = Math.max(...groups.map(([, images]) => images.length));
  const columns = groups.map(([block, images]) =>
    el(
      "li",
      {},
      div("column", formatCount(images.length), bar(images.length, most)),
      el("b", {}, block),
      // Every ASTC block takes 128 bits, whatever it covers.
      muted(`${(128 / blockArea(block)).toFixed(2)} bpp`),
      muted(formatBytes(sumOf(images, (image) => image.astc?.bytes ?? 0))),
    ),
  );
  const lead = "Images by block size. Larger blocks take less GPU memory.";
  return section("astc", "ASTC", lead, div("card scrolls", el("ol", {}, ...columns)));
}

/** @param {BuildReport} report */
function atlasSection({ pages }) {
  if (!pages?.length) return null;
  const list = growingList(pages, 12, (page) => {
    const { name, width, height, preview, occupancy, block } = page;
    const picture = thumbnail(preview);
    return div(
      "card picture",
      preview ? el("a", { href: preview, target: "_blank", "aria-label": name }, picture) : picture,
      el("b", { title: `${name}, in the atlas ${page.atlas}` }, name),
      muted(joinFacts(`${width}×${height}`, formatBytes(page.bytes))),
      muted(joinFacts(plural(page.sprites, "sprite"), `${formatPercent(occupancy)} full`)),
      block && muted(`ASTC ${block}`),
    );
  });
  const sprites = sumOf(pages, (page) => page.sprites);
  const lead = `${plural(sprites, "sprite")} on ${plural(pages.length, "page")}.`;
  return section("atlases", "Atlases", lead, div("gallery", list));
}

/** @param {BuildReport} report @param {Actions} actions */
function scalingSection({ suggestions }, actions) {
  if (!suggestions?.length) return null;
  const list = growingList(suggestions, 8, ({ path, scale, score }) => {
    const file = actions.find(path);
    const now = file && `${formatBytes(file.bytes_after)} now`;
    const facts = muted(joinFacts(now, `would score ${formatScore(score)}`));
    return div("suggestion", fileLink(path, actions), facts, el("code", {}, `scale = ${scale}`));
  });
  const lead = "These images would lose nothing visible at a smaller size. A rule can scale them.";
  return section("scaling", "Scaling", lead, div("card rows", list));
}

// Where the bytes are: two levels of folders at a time, sized by bytes and coloured by saving.

const TILE_TITLE_PX = 24;
const TILE_BORDER_PX = 3;
const LEAST_TILE_AREA_PX = 500;
const MOST_TILES_PER_FOLDER = 120;

/** @param {BuildReport} report @param {Actions} actions */
function treemapSection(report, actions) {
  const root = folderTree(report.game, report.files);
  /** From the root down to the folder on show. @type {TreeNode[]} */
  let trail = [root];
  /** @type {keyof Sizes} */
  let size = "bytes_after";
  /** @type {HTMLElement[]} */
  let tiles = [];

  const map = el("div", { class: "map", role: "group", "aria-label": "Folders by size" });
  const crumbs = el("nav", { class: "crumbs", "aria-label": "Folder" });
  const caption = div("caption");

  /** @param {TreeNode[]} path */
  function open(path) {
    const file = path.at(-1)?.file;
    if (file) return actions.inspect(file);
    trail = path;
    draw();
    tiles[0]?.focus({ preventScroll: true });
  }

  /** @param {TreeNode} node */
  function describe(node) {
    const count = !node.file && plural(node.files, "file");
    return joinFacts(node.file?.source || node.prefix || node.name, count, describeSizes(node));
  }

  /**
   * Fills `bounds` with the children of the path's last folder, and returns their tiles.
   * @param {TreeNode[]} path @param {Box} bounds @returns {HTMLElement[]}
   */
  function drawChildren(path, bounds) {
    const nested = path !== trail;
    const leastShare = LEAST_TILE_AREA_PX / (bounds.width * bounds.height);
    const limit = Math.ceil(Math.min(MOST_TILES_PER_FOLDER, 1 / leastShare / 4));
    const children = largestChildren(path.at(-1) ?? root, size, limit, leastShare);
    return squarify(children, (child) => child[size], bounds).map(({ item, box }) => {
      const childPath = [...path, item];
      const tile = treemapTile(item, size, box);
      const point = () => fill(caption, describe(item));
      tile.addEventListener("click", () => open(childPath));
      tile.addEventListener("pointerenter", point);
      tile.addEventListener("focus", point);
      tile.ariaLabel = describe(item);
      tile.classList.toggle("nested", nested);
      map.append(tile);
      if (!nested && item.prefix && box.width > 70 && box.height > 60) {
        tile.classList.add("parent");
        drawChildren(childPath, belowTitle(box));
      }
      return tile;
    });
  }

  function draw() {
    const folder = trail.at(-1) ?? root;
    fill(crumbs, ...trail.map((node, at) => button(node.name, () => open(trail.slice(0, at + 1)))));
    fill(caption, describe(folder));
    fill(map, folder[size] === 0 && div("empty", "Nothing here takes any space."));
    tiles = drawChildren(trail, { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight });
    // The whole map is one tab stop; the arrows move within it.
    tiles[0]?.setAttribute("tabindex", "0");
  }

  /** @param {number} by */
  const step = (by) => () => tiles[tiles.findIndex((tile) => tile.matches(":focus")) + by]?.focus();
  onKeys(map, {
    ArrowRight: step(1),
    ArrowDown: step(1),
    ArrowLeft: step(-1),
    ArrowUp: step(-1),
    Backspace: () => open(trail.slice(0, Math.max(1, trail.length - 1))),
  });
  map.addEventListener("pointerleave", () => fill(caption, describe(trail.at(-1) ?? root)));
  new ResizeObserver(draw).observe(map);

  const sides = choice("Size by", ["after", "before"], (side) => {
    size = `bytes_${side}`;
    draw();
  });
  const list = button("List these files", () =>
    actions.list(trail.findLast((node) => node.prefix)?.prefix ?? ""),
  );
  const legend = div("legend", "0%", el("i"), "100% saved", el("i", { class: "grew" }), "grew");
  return section(
    "folders",
    "Folders",
    "Area is size, colour is saving. Click to go in; Backspace goes up.",
    div("card", div("toolbar", crumbs, list, sides), map, div("toolbar", caption, legend)),
  );
}

/** @param {TreeNode} node @param {keyof Sizes} size @param {Box} box */
function treemapTile(node, size, { x, y, width, height }) {
  const saved = saving(node);
  const place = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  const style = `${place}; --saving: ${formatPercent(Math.max(0, saved))}`;
  const tile = el("button", { class: saved < 0 ? "tile grew" : "tile", tabindex: -1, style });
  const name = width > 44 && height > 22 && el("b", {}, node.name);
  fill(tile, name, width > 64 && height > 44 && el("span", {}, formatBytes(node[size])));
  return tile;
}

/** The part of a folder's tile that its children share. @param {Box} box @returns {Box} */
function belowTitle({ x, y, width, height }) {
  return {
    x: x + TILE_BORDER_PX,
    y: y + TILE_TITLE_PX,
    width: width - 2 * TILE_BORDER_PX,
    height: height - TILE_TITLE_PX - TILE_BORDER_PX,
  };
}

// The squarified treemap layout of Bruls, Huizing and van Wijk (2000).

/** @typedef {{ x: number, y: number, width: number, height: number }} Box In CSS pixels. */

/**
 * Cuts a rectangle into one box per item, each as square as a greedy choice of rows allows.
 * @template Item
 * @param {Item[]} items Largest first.
 * @param {(item: Item) => number} weight Always above zero.
 * @param {Box} bounds
 */
function squarify(items, weight, bounds) {
  let { x, y, width, height } = bounds;
  const areaPerWeight = (width * height) / sumOf(items, weight);
  /** @param {Item} item */
  const area = (item) => weight(item) * areaPerWeight;
  /** @type {{ item: Item, box: Box }[]} */
  const placed = [];

  while (placed.length < items.length) {
    const upright = width > height;
    const side = upright ? height : width;
    const start = placed.length;
    /** @param {number} end */
    const worst = (end) => worstAspect(items.slice(start, end).map(area), side);
    let end = start + 1;
    while (end < items.length && worst(end + 1) <= worst(end)) end++;

    const row = items.slice(start, end);
    const thickness = sumOf(row, area) / side;
    let offset = 0;
    for (const item of row) {
      const length = area(item) / thickness;
      const box = upright
        ? { x, y: y + offset, width: thickness, height: length }
        : { x: x + offset, y, width: length, height: thickness };
      placed.push({ item, box });
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
  }
  return placed;
}

/** The most stretched box in a row laid along `side`. @param {number[]} areas @param {number} side */
function worstAspect(areas, side) {
  const square = (sumOf(areas, (area) => area) / side) ** 2;
  return Math.max(square / Math.min(...areas), Math.max(...areas) / square);
}

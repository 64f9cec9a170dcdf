// Small operations on lists and numbers.

/** @template Item @param {Item[]} items @param {(item: Item) => number} amount */
function sumOf(items, amount) {
  return items.reduce((sum, item) => sum + amount(item), 0);
}

/**
 * Items without a key are dropped.
 * @template Item @param {Item[]} items @param {(item: Item) => string | null | undefined} keyOf
 */
function groupBy(items, keyOf) {
  /** @type {Map<string, Item[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (key && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {number} value @param {number} low @param {number} high */
function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

// Turns the flat list of files into a tree of sizes.

/**
 * @typedef {object} TreeNode
 * @property {string} name
 * @property {number} bytes_before
 * @property {number} bytes_after
 * @property {number} files
 * @property {TreeNode[]} children
 * @property {string} [prefix] What the paths below a real folder start with.
 * @property {FileEntry} [file]
 */

/** @param {string} name @param {FileEntry[]} files */
function folderTree(name, files) {
  const root = groupNode(name, []);
  const folders = new Map([["", root]]);
  for (const file of files) {
    const { source, bytes_before, bytes_after } = file;
    let parent = root;
    let start = 0;
    for (let end = source.indexOf("/"); end >= 0; end = source.indexOf("/", start)) {
      const prefix = source.slice(0, end + 1);
      let folder = folders.get(prefix);
      if (!folder) {
        folder = { ...groupNode(prefix.slice(start), []), prefix };
        folders.set(prefix, folder);
        parent.children.push(folder);
      }
      parent = folder;
      start = end + 1;
    }
    const leaf = { name: source.slice(start), bytes_before, bytes_after, files: 1 };
    parent.children.push({ ...leaf, children: [], file });
  }
  return { ...summed(root), name, prefix: "" };
}

/**
 * Adds up a folder. One that holds only another folder merges with it, which saves a click.
 * @param {TreeNode} node @returns {TreeNode}
 */
function summed(node) {
  if (node.file) return node;
  const children = node.children.map(summed);
  const [first] = children;
  if (node.prefix && children.length === 1 && first?.prefix) {
    return { ...first, name: node.name + first.name };
  }
  return { ...groupNode(node.name, children), prefix: node.prefix };
}

/** @param {string} name @param {TreeNode[]} children @returns {TreeNode} */
function groupNode(name, children) {
  return {
    name,
    children,
    files: sumOf(children, (child) => child.files),
    bytes_before: sumOf(children, (child) => child.bytes_before),
    bytes_after: sumOf(children, (child) => child.bytes_after),
  };
}

/**
 * The children of a folder, largest first. Those past `limit`, or under `leastShare` of the
 * folder, become one group, so the number of tiles never depends on the number of files.
 * @param {TreeNode} folder @param {keyof Sizes} size
 * @param {number} limit @param {number} leastShare
 */
function largestChildren(folder, size, limit, leastShare) {
  const sorted = folder.children.filter((child) => child[size] > 0);
  sorted.sort((a, b) => b[size] - a[size]);
  const least = folder[size] * leastShare;
  const shown = sorted.slice(0, limit).filter((child) => child[size] >= least);
  // Something is always shown, or opening the group would lead to the same group again.
  const count = shown.length || limit;
  const rest = sorted.slice(count);
  if (rest.length < 2) return sorted;
  return [...sorted.slice(0, count), groupNode(`${formatCount(rest.length)} more`, rest)];
}

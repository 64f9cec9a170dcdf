// Files with the same content, the most wasteful group first.

/** @param {BuildReport} report @param {Actions} actions */
function duplicatesSection({ files }, actions) {
  const groups = [...groupBy(files, (file) => file.duplicate_of)].map(([path, copies]) => {
    // A copy that shares its original's output costs players nothing.
    const sharedOutput = actions.find(path)?.output;
    const inOutput = sumOf(copies, (copy) => (copy.output === sharedOutput ? 0 : copy.bytes_after));
    return { path, copies, inOutput, inSource: sumOf(copies, (copy) => copy.bytes_before) };
  });
  if (groups.length === 0) return null;
  groups.sort((a, b) => b.inOutput - a.inOutput || b.inSource - a.inSource);

  const list = growingList(groups, 8, ({ path, copies, inOutput, inSource }) => {
    const paths = [path, ...copies.map((copy) => copy.source)];
    const facts = joinFacts(
      plural(copies.length, "copy", "copies"),
      `${formatBytes(inSource)} in the source`,
    );
    const wasted = el("b", {}, `${formatBytes(inOutput)} wasted`);
    const group = el("details", {}, el("summary", {}, pathLabel(path), muted(facts), wasted));
    const expand = () => group.append(growingList(paths, 20, (path) => fileLink(path, actions)));
    group.addEventListener("toggle", expand, { once: true });
    return group;
  });

  const copies = sumOf(groups, (group) => group.copies.length);
  const wasted = formatBytes(sumOf(groups, (group) => group.inOutput));
  const lead = `${plural(copies, "spare copy", "spare copies")}, taking ${wasted} of the output.`;
  return section("duplicates", "Duplicates", lead, div("card rows", list));
}

/** @param {string} path @param {Actions} actions */
function fileLink(path, actions) {
  const file = actions.find(path);
  if (!file) return pathLabel(path);
  return el("button", { class: "link", click: () => actions.inspect(file) }, pathLabel(path));
}

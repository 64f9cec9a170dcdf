// The headline: what the build saved, in all and by kind.

/** @param {BuildReport} report */
function summarySection({ game, target, quality, totals, kinds }) {
  const gpu = Boolean(totals.gpu_before || totals.gpu_after);
  const lead = joinFacts(plural(totals.files, "file"), `${target} target`, `quality ${quality}`);
  return el(
    "section",
    { id: "summary" },
    el("header", {}, el("h1", {}, game), muted(lead)),
    div(
      "figures",
      headlineFigure("Size", totals.bytes_before, totals.bytes_after),
      headlineFigure("Zipped", totals.zipped_before, totals.zipped_after),
      gpu && headlineFigure("GPU memory", totals.gpu_before ?? 0, totals.gpu_after ?? 0),
    ),
    kinds.length > 0 && div("card scrolls", kindTable(kinds)),
  );
}

/** @param {string} title @param {number} before @param {number} after */
function headlineFigure(title, before, after) {
  return div(
    "card figure",
    el("h3", {}, title),
    div("amount", el("b", {}, formatBytes(after)), changeLabel(before, after)),
    beforeAfterBars(before, after, Math.max(before, after)),
    muted(`was ${formatBytes(before)}`),
  );
}

/** @param {number} before @param {number} after @param {number} whole */
function beforeAfterBars(before, after, whole) {
  return div("bars", bar(before, whole, "before"), bar(after, whole));
}

/** @param {BuildReport["kinds"]} kinds */
function kindTable(kinds) {
  const largest = Math.max(...kinds.flatMap((kind) => [kind.bytes_before, kind.bytes_after]));
  const titles = ["Kind", "", "Files", "Before", "After", "Change", "Zipped"];
  const rows = kinds.map((kind) => {
    const { bytes_before: before, bytes_after: after } = kind;
    const cells = [
      beforeAfterBars(before, after, largest),
      formatCount(kind.files),
      formatBytes(before),
      el("b", {}, formatBytes(after)),
      changeLabel(before, after),
      formatBeforeAfter(kind.zipped_before, kind.zipped_after),
    ].map((cell) => el("td", {}, cell));
    return el("tr", {}, el("th", { scope: "row" }, KIND_NAMES[kind.kind]), ...cells);
  });
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...rows));
}

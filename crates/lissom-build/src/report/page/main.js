// Reads the embedded report and lays out the page.
//
// The build joins this folder's scripts into one, so they share a scope and import nothing.
// This file comes last, and is the only one that does anything as it loads.

/**
 * How one section leads to another.
 * @typedef {object} Actions
 * @property {(path: string) => FileEntry | undefined} find
 * @property {(file: FileEntry) => void} inspect Opens the viewer, or else the file's row.
 * @property {(prefix: string) => void} list Narrows the table to one folder.
 */

/** @param {BuildReport} report */
function showReport(report) {
  const byPath = new Map(report.files.map((file) => [file.source, file]));
  for (const file of report.files) file.source = file.name ?? file.source;
  const queue = reviewQueue(report.files);
  const viewer = comparisonViewer(queue);
  const table = fileTable(report, viewer.open);
  /** @type {Actions} */
  const actions = {
    find: (path) => byPath.get(path),
    inspect: (file) => (file.preview ? viewer.open(file) : table.list(file.source, file)),
    list: table.list,
  };

  const hasFiles = report.files.length > 0;
  const sections = [
    deliverySection(report, actions),
    hasFiles && treemapSection(report, actions),
    qualitySection(queue, actions),
    hasFiles && table.element,
    duplicatesSection(report, actions),
    astcSection(report),
    atlasSection(report),
    scalingSection(report, actions),
  ].flatMap((section) => section || []);
  const nothing = !hasFiles && div("card empty", "This build holds no files.");

  document.title = `${report.game} · Lissom report`;
  document.body.append(
    topBar(sections),
    el("main", {}, summarySection(report), noticeCards(report), nothing, ...sections),
    viewer.element,
  );
}

/** @param {HTMLElement[]} sections */
function topBar(sections) {
  const links = sections.map((section) =>
    el("a", { href: `#${section.id}` }, section.querySelector("h2")?.textContent),
  );
  const themes = choice("Theme", ["auto", "light", "dark"], (theme) => {
    document.documentElement.style.colorScheme = theme === "auto" ? "" : theme;
  });
  const home = el("a", { href: "#summary", class: "brand" }, "Lissom");
  return el("header", { class: "top" }, el("nav", {}, home, ...links), themes);
}

showReport(JSON.parse(document.getElementById("report")?.textContent ?? ""));

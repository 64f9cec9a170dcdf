// Every file, with the decision made about it.

/** @param {BuildReport} report @param {(file: FileEntry) => void} compare */
function fileTable({ files, kinds }, compare) {
  const outputSize = bytesColumn("After", (file) => file.bytes_after);
  const footer = div("footer");
  const grid = virtualGrid({
    label: "Files",
    rows: files,
    columns: fileColumns(files, outputSize),
    sortBy: outputSize,
    select: (file) =>
      fill(footer, file ? fileDetails(file) : muted("Pick a row to read all about its file.")),
    open: compare,
  });

  const search = el("input", {
    type: "search",
    placeholder: "Filter by path or reason",
    "aria-label": "Filter files",
    input: applyFilter,
  });
  const kindMenu = el(
    "select",
    { "aria-label": "Kind", change: applyFilter },
    new Option("All kinds", ""),
    ...kinds.map(({ kind }) => new Option(KIND_NAMES[kind], kind)),
  );
  const tally = el("output", { class: "muted" });

  function applyFilter() {
    const matches = fileMatcher(search.value);
    const kind = kindMenu.value;
    const shown = grid.filter((file) => (!kind || file.kind === kind) && matches(file));
    const sizes = describeSizes({
      bytes_before: sumOf(shown, (file) => file.bytes_before),
      bytes_after: sumOf(shown, (file) => file.bytes_after),
    });
    fill(tally, shown.length ? joinFacts(plural(shown.length, "file"), sizes) : "No file matches");
  }
  applyFilter();

  const element = section(
    "files",
    "Files",
    "Click an image, or press Enter on it, to compare before and after.",
    div("card", div("toolbar", search, kindMenu, tally), grid.element, footer),
  );

  return {
    element,
    /** @param {string} prefix @param {FileEntry} [file] Gets the cursor. */
    list(prefix, file) {
      search.value = prefix && `/${prefix}`;
      kindMenu.value = "";
      applyFilter();
      element.scrollIntoView();
      if (file) grid.moveToRow(file);
      else grid.element.focus({ preventScroll: true });
    },
  };
}

/**
 * A leading slash asks for paths that start exactly so. Otherwise every word must appear.
 * @param {string} query @returns {(file: FileEntry) => boolean}
 */
function fileMatcher(query) {
  if (query.startsWith("/")) return (file) => file.source.startsWith(query.slice(1));
  // macOS stores accents and kana marks decomposed, but people type them composed.
  const words = query.normalize().toLowerCase().match(/\S+/g);
  if (!words) return () => true;
  return ({ source, reason, atlas, astc }) => {
    const text = `${source} ${reason} ${atlas ?? ""} ${astc?.block ?? ""}`;
    const folded = text.normalize().toLowerCase();
    return words.every((word) => folded.includes(word));
  };
}

/**
 * @param {FileEntry[]} files @param {Column<FileEntry>} outputSize
 * @returns {Column<FileEntry>[]}
 */
function fileColumns(files, outputSize) {
  /** @type {Column<FileEntry>[]} */
  const columns = [
    {
      title: "Path",
      width: "minmax(14rem, 3fr)",
      key: (file) => file.source,
      cell: (file) => pathLabel(file.source),
    },
    bytesColumn("Before", (file) => file.bytes_before),
    outputSize,
    {
      ...numberColumn("Change", saving),
      cell: (file) => changeLabel(file.bytes_before, file.bytes_after),
    },
    bytesColumn("Saved", (file) => Math.max(0, file.bytes_before - file.bytes_after)),
    {
      ...numberColumn("Score", (file) => file.score),
      descending: false,
      cell: (file) => formatScore(file.score),
    },
    bytesColumn("GPU", (file) => file.gpu_after || null),
    {
      ...numberColumn("ASTC", (file) => file.astc && blockArea(file.astc.block)),
      cell: (file) => file.astc?.block ?? "–",
    },
    {
      title: "Reason",
      width: "minmax(10rem, 2fr)",
      key: (file) => file.reason,
      cell: (file) => el("span", { class: "muted", title: file.reason }, file.reason),
    },
  ];
  return columns.filter(({ key }) => files.some((file) => (key(file) ?? null) !== null));
}

/** @param {string} title @param {(file: FileEntry) => number | null | undefined} key */
function numberColumn(title, key) {
  return { title, key, width: "5.5rem", numeric: true, descending: true };
}

/**
 * @param {string} title @param {(file: FileEntry) => number | null} bytesOf
 * @returns {Column<FileEntry>}
 */
function bytesColumn(title, bytesOf) {
  return {
    ...numberColumn(title, bytesOf),
    cell(file) {
      const bytes = bytesOf(file);
      return bytes === null ? "–" : formatBytes(bytes);
    },
  };
}

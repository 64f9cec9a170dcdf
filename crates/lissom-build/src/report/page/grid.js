// A sortable table that holds elements only for the rows in view.

const ROW_PX = 32;
const ROWS_IN_VIEW = 16;
const SPARE_ROWS = 8;
const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} width A CSS grid track.
 * @property {(row: Row) => string | number | null | undefined} key Rows without one sort last.
 * @property {(row: Row) => Child} cell
 * @property {boolean} [numeric] Set flush right.
 * @property {boolean} [descending] Largest first on the first click.
 */

/**
 * @template Row
 * @param {object} options
 * @param {string} options.label
 * @param {Row[]} options.rows
 * @param {Column<Row>[]} options.columns
 * @param {Column<Row>} options.sortBy
 * @param {(row: Row | undefined) => void} options.select Told of the row under the cursor.
 * @param {(row: Row) => void} options.open Told of a click, or of Enter.
 */
function virtualGrid({ label, rows, columns, sortBy, select, open }) {
  let descending = Boolean(sortBy.descending);
  let sorted = sortedRows(rows, sortBy, descending);
  let shown = sorted;
  let cursor = -1;
  /** @type {(row: Row) => boolean} */
  let keep = () => true;

  const headers = columns.map((column) => {
    const sort = button(column.title, () => {
      descending = column === sortBy ? !descending : Boolean(column.descending);
      sortBy = column;
      sorted = sortedRows(rows, sortBy, descending);
      refresh();
    });
    return gridCell("columnheader", column.numeric, sort);
  });
  const body = el("div", { role: "rowgroup" });
  const tracks = columns.map((column) => column.width).join(" ");
  const style = `--tracks: ${tracks}; --row: ${ROW_PX}px; --rows: ${ROWS_IN_VIEW}`;
  const element = el(
    "div",
    { role: "grid", "aria-label": label, tabindex: 0, style, scroll: draw },
    el("div", { role: "row", "aria-rowindex": 1 }, ...headers),
    body,
  );

  /** @param {Row} row @param {number} index */
  function drawRow(row, index) {
    const attributes = {
      role: "row",
      id: `${label}-${index}`,
      "aria-rowindex": index + 2,
      "aria-selected": String(index === cursor),
      style: `top: ${index * ROW_PX}px`,
      click() {
        moveTo(index);
        open(row);
      },
    };
    const cells = columns.map(({ numeric, cell }) => gridCell("gridcell", numeric, cell(row)));
    return el("div", attributes, ...cells);
  }

  function draw() {
    const first = Math.max(0, Math.floor(element.scrollTop / ROW_PX) - SPARE_ROWS);
    const inView = shown.slice(first, first + ROWS_IN_VIEW + 2 * SPARE_ROWS);
    fill(body, ...inView.map((row, offset) => drawRow(row, first + offset)));
    element.setAttribute("aria-activedescendant", cursor < 0 ? "" : `${label}-${cursor}`);
  }

  function refresh() {
    shown = sorted.filter(keep);
    headers.forEach((header, at) => {
      header.ariaSort = columns[at] !== sortBy ? null : descending ? "descending" : "ascending";
    });
    element.ariaRowCount = String(shown.length + 1);
    body.style.height = `${shown.length * ROW_PX}px`;
    element.scrollTop = 0;
    cursor = -1;
    select(undefined);
    draw();
  }

  /** @param {number} index */
  function moveTo(index) {
    cursor = clamp(index, 0, shown.length - 1);
    const top = cursor * ROW_PX;
    // Two rows' room: the sticky header's and the row's own.
    element.scrollTop = clamp(element.scrollTop, top + 2 * ROW_PX - element.clientHeight, top);
    element.focus({ preventScroll: true });
    select(shown[cursor]);
    draw();
  }

  onKeys(element, {
    ArrowDown: () => moveTo(cursor + 1),
    ArrowUp: () => moveTo(cursor - 1),
    PageDown: () => moveTo(cursor + ROWS_IN_VIEW),
    PageUp: () => moveTo(cursor - ROWS_IN_VIEW),
    Home: () => moveTo(0),
    End: () => moveTo(shown.length - 1),
  });
  element.addEventListener("keydown", (event) => {
    const row = shown[cursor];
    // Enter on a header belongs to its button.
    if (event.key !== "Enter" || event.target !== element || !row) return;
    event.preventDefault();
    open(row);
  });

  return {
    element,
    /** Shows the rows that pass, and returns them. @param {(row: Row) => boolean} test */
    filter(test) {
      keep = test;
      refresh();
      return shown;
    },
    /** @param {Row} row */
    moveToRow: (row) => moveTo(shown.indexOf(row)),
  };
}

/** @param {string} role @param {boolean | undefined} numeric @param {Child} content */
function gridCell(role, numeric, content) {
  return el("div", { role, class: numeric ? "numeric" : undefined }, content);
}

/** @template Row @param {Row[]} rows @param {Column<Row>} column @param {boolean} descending */
function sortedRows(rows, column, descending) {
  const keyed = rows.map((row) => ({ row, key: column.key(row) ?? null }));
  keyed.sort(({ key: a }, { key: b }) => {
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" ? a - Number(b) : NATURAL_ORDER.compare(a, String(b));
    return descending ? -order : order;
  });
  return keyed.map(({ row }) => row);
}

// How numbers and files are put into words.

/** @type {Record<Kind, string>} */
const KIND_NAMES = {
  image: "Images",
  audio: "Audio",
  json: "JSON",
  font: "Fonts",
  script: "Scripts",
  other: "Other",
};

const COUNT_FORMAT = new Intl.NumberFormat("en");

/** @param {number} count */
function formatCount(count) {
  return COUNT_FORMAT.format(count);
}

/** @param {number} count @param {string} one @param {string} [many] */
function plural(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** Three significant digits, in decimal units. @param {number} bytes */
function formatBytes(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  // Rounding comes first, so that 999,900 is 1.00 MB and not 1000 kB.
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.floor(Math.log10(rounded) / 3);
  return `${(rounded / 1000 ** power).toPrecision(3)} ${" kMGTP"[power]}B`;
}

/** @param {number} share */
function formatPercent(share) {
  return `${Math.round(share * 100)}%`;
}

/** @param {number} before @param {number} after */
function formatChange(before, after) {
  if (before === after) return "0%";
  if (before === 0) return "new";
  const share = Math.abs(after - before) / before;
  // A decimal tells a tiny change from none, and a tiny remainder from nothing.
  const decimals = share < 0.005 || (share >= 0.995 && share < 1) ? 1 : 0;
  return `${after < before ? "−" : "+"}${(share * 100).toFixed(decimals)}%`;
}

/** @param {number} before @param {number} after */
function formatBeforeAfter(before, after) {
  return `${formatBytes(before)} → ${formatBytes(after)}`;
}

/** @param {Sizes} sizes */
function describeSizes({ bytes_before: before, bytes_after: after }) {
  return `${formatBeforeAfter(before, after)} (${formatChange(before, after)})`;
}

/** @param {number | null} [score] */
function formatScore(score) {
  if (typeof score !== "number") return "–";
  return score >= 100 ? "exact" : score.toFixed(1);
}

/** @param {number} before @param {number} after */
function changeLabel(before, after) {
  const tone = after < before ? "good" : after > before ? "bad" : "muted";
  return el("span", { class: tone }, formatChange(before, after));
}

/** The share of bytes saved: negative for growth. @param {Sizes} sizes */
function saving({ bytes_before: before, bytes_after: after }) {
  return (before - after) / Math.max(before, 1);
}

/** Joins the facts that apply. @param {(string | number | false | null | undefined)[]} facts */
function joinFacts(...facts) {
  return facts.filter(Boolean).join(" · ");
}

/** All that the report knows about one file. @param {FileEntry} file */
function fileDetails(file) {
  const { astc, scale } = file;
  const facts = joinFacts(
    describeSizes(file),
    typeof file.score === "number" && `score ${formatScore(file.score)}`,
    file.width && `${file.width}×${file.height} px`,
    scale && scale !== 1 && `scaled to ${formatPercent(scale)}`,
    `zipped ${formatBeforeAfter(file.zipped_before, file.zipped_after)}`,
    file.brotli_bytes && `Brotli ${formatBytes(file.brotli_bytes)}`,
    file.gpu_after && `GPU ${formatBeforeAfter(file.gpu_before ?? 0, file.gpu_after)}`,
    astc && `ASTC ${astc.block}, ${formatBytes(astc.bytes)}, score ${formatScore(astc.score)}`,
    file.atlas && `on page ${file.atlas}`,
    file.output !== file.source && file.output && `written as ${file.output}`,
    file.duplicate_of && `same as ${file.duplicate_of}`,
  );
  return div("details", el("b", {}, file.source), el("span", {}, facts), muted(file.reason));
}

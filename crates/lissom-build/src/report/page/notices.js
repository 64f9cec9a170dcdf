// What the build has to say in words: warnings, notes, and the files that it left out.

/** @param {BuildReport} report */
function noticeCards({ warnings, notes, left_out }) {
  const leftOut = left_out?.map(({ path, reason }) => `${path}: ${reason}`);
  return div(
    "notices",
    noticeCard("warnings", "Warnings", warnings, true),
    noticeCard("notes", "Notes", notes, true),
    noticeCard("left-out", "Left out", leftOut, false),
  );
}

/**
 * @param {string} id @param {string} title
 * @param {string[] | null | undefined} lines @param {boolean} startsOpen
 */
function noticeCard(id, title, lines, startsOpen) {
  if (!lines?.length) return null;
  return el(
    "details",
    { id, class: "card", open: startsOpen ? "" : undefined },
    el("summary", {}, el("b", {}, title), " ", muted(formatCount(lines.length))),
    growingList(lines, 4, (line) => line),
  );
}

// Checking quality by eye: a strip of the lowest scores, and the viewer that steps through all.

const PAN_STEP_PX = 60;

/** The files that can be compared, lowest score first. @param {FileEntry[]} files */
function reviewQueue(files) {
  // A file without a score was copied, so it is even safer than an exact one.
  const scoreOf = (/** @type {FileEntry} */ file) => file.score ?? 101;
  return files.filter((file) => file.preview).sort((a, b) => scoreOf(a) - scoreOf(b));
}

/** @param {FileEntry[]} queue @param {Actions} actions */
function qualitySection(queue, actions) {
  if (queue.length === 0) return null;
  const list = growingList(queue, 6, (file) =>
    el(
      "button",
      { class: "card picture", click: () => actions.inspect(file) },
      thumbnail(file.preview?.after),
      pathLabel(file.source),
      el(
        "span",
        {},
        el("b", {}, `Score ${formatScore(file.score)}`),
        " ",
        muted(formatBytes(file.bytes_after)),
      ),
    ),
  );
  const lead = "Lowest SSIMULACRA2 scores first. Click one to compare before and after.";
  return section("quality", "Quality", lead, div("gallery", list));
}

/** @param {FileEntry[]} queue */
function comparisonViewer(queue) {
  let position = 0;
  const counter = el("output", { class: "counter" });
  const zoomLevel = el("span", { class: "zoom" });
  const footer = div("footer");
  const stage = comparisonStage((zoom) => fill(zoomLevel, formatPercent(zoom)));

  /** Wraps around at both ends. @param {number} index */
  function goTo(index) {
    position = (index + queue.length) % queue.length;
    const file = queue[position];
    if (!file) return;
    fill(counter, `${formatCount(position + 1)} of ${formatCount(queue.length)}`);
    fill(footer, fileDetails(file));
    stage.show(file);
  }

  const previous = () => goTo(position - 1);
  const next = () => goTo(position + 1);
  const zoomIn = () => stage.zoomBy(2);
  const zoomOut = () => stage.zoomBy(1 / 2);
  const backdrops = choice("Background", ["checker", "dark", "light"], (backdrop) => {
    stage.element.dataset.backdrop = backdrop;
  });
  const element = el(
    "dialog",
    { "aria-label": "Before and after" },
    div(
      "toolbar",
      div("cluster", button("←", previous, "Previous"), counter, button("→", next, "Next")),
      div(
        "cluster",
        button("−", zoomOut, "Zoom out"),
        zoomLevel,
        button("+", zoomIn, "Zoom in"),
        button("Fit", stage.fit),
        button("1:1", stage.actualSize),
      ),
      backdrops,
      button("Close", () => element.close()),
    ),
    stage.element,
    footer,
    div(
      "keys muted",
      "Step: ← → · Zoom: wheel, + − · Pan: drag, Shift+arrows · Fit: 0 · Actual size: 1",
    ),
  );
  onKeys(element, {
    ArrowLeft: previous,
    ArrowRight: next,
    PageUp: previous,
    PageDown: next,
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: stage.fit,
    1: stage.actualSize,
    "Shift+ArrowLeft": () => stage.pan(PAN_STEP_PX, 0),
    "Shift+ArrowRight": () => stage.pan(-PAN_STEP_PX, 0),
    "Shift+ArrowUp": () => stage.pan(0, PAN_STEP_PX),
    "Shift+ArrowDown": () => stage.pan(0, -PAN_STEP_PX),
  });

  return {
    element,
    /** Does nothing for a file without pictures. @param {FileEntry} file */
    open(file) {
      if (!file.preview) return;
      element.showModal();
      goTo(queue.indexOf(file));
    },
  };
}

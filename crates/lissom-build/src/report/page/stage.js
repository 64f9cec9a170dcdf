// Two pictures under one camera, with a divider that wipes from one to the other.

const LEAST_ZOOM = 1 / 64;
const MOST_ZOOM = 64;
/** Fitting stops here, or an icon would open as a wall of squares. */
const MOST_FITTED_ZOOM = 8;

/** @param {(zoom: number) => void} onZoom */
function comparisonStage(onZoom) {
  /** The picture's logical size. */
  let [width, height] = [1, 1];
  /** From the middle of the stage to the middle of the picture, in CSS pixels. */
  let [x, y] = [0, 0];
  let zoom = 1;

  const layers = { before: div("layer before"), after: div("layer after") };
  // The slider is unseen: it holds the value, and serves keyboards and screen readers.
  const slider = el("input", { type: "range", step: "any", "aria-label": "Divider", input: draw });
  const divider = div("divider");
  const problems = el("div", { class: "problems", role: "alert" });
  const element = div("stage checker", layers.before, layers.after, slider, divider, problems);

  function draw() {
    const { clientWidth, clientHeight } = element;
    // Some of the picture always stays in view.
    const reachX = Math.max(0, (width * zoom + clientWidth) / 2 - 32);
    const reachY = Math.max(0, (height * zoom + clientHeight) / 2 - 32);
    [x, y] = [clamp(x, -reachX, reachX), clamp(y, -reachY, reachY)];
    // Whole pixels, so that 100% shows the picture without resampling.
    const left = Math.round((clientWidth - width * zoom) / 2 + x);
    const top = Math.round((clientHeight - height * zoom) / 2 + y);
    element.style.cssText = `--width: ${width}px; --height: ${height}px; --split: ${slider.value}%;
      --camera: translate(${left}px, ${top}px) scale(${zoom})`;
    element.classList.toggle("magnified", zoom > 1);
    onZoom(zoom);
  }

  /** @param {number} dx @param {number} dy */
  function pan(dx, dy) {
    [x, y] = [x + dx, y + dy];
    draw();
  }

  /** Keeps one point still, given from the middle of the stage. @param {number} factor */
  function zoomBy(factor, stillX = 0, stillY = 0) {
    const applied = clamp(zoom * factor, LEAST_ZOOM, MOST_ZOOM) / zoom;
    zoom *= applied;
    pan((x - stillX) * (applied - 1), (y - stillY) * (applied - 1));
  }

  function fit() {
    const room = Math.min(element.clientWidth / width, element.clientHeight / height);
    // Whole steps keep magnified pixels equal in size.
    zoom = room > 1 ? Math.min(Math.floor(room), MOST_FITTED_ZOOM) : room;
    pan(-x, -y);
  }

  /** @param {FileEntry} file */
  function show(file) {
    [width, height] = [file.width ?? 1, file.height ?? 1];
    fill(problems);
    for (const side of /** @type {const} */ (["before", "after"])) {
      const src = file.preview?.[side];
      // A picture that the user has already left may still finish loading.
      const picture = el("img", {
        alt: `${file.source}, ${side}`,
        draggable: "false",
        load() {
          if (!picture.isConnected || file.width || side === "after") return;
          [width, height] = [picture.naturalWidth, picture.naturalHeight];
          fit();
        },
        error() {
          if (!picture.isConnected) return;
          picture.remove();
          problems.append(missingPicture(side, src));
        },
        src,
      });
      fill(layers[side], picture, div("badge", `${side} · ${formatBytes(file[`bytes_${side}`])}`));
    }
    fit();
  }

  element.addEventListener("pointerdown", ({ target, button, pointerId }) => {
    if (button === 0) (target === divider ? divider : element).setPointerCapture(pointerId);
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, movementX, movementY }) => {
    if (element.hasPointerCapture(pointerId)) pan(movementX, movementY);
    if (!divider.hasPointerCapture(pointerId)) return;
    const box = element.getBoundingClientRect();
    slider.valueAsNumber = (100 * (clientX - box.x)) / box.width;
    draw();
  });
  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const box = element.getBoundingClientRect();
    const fromMiddleX = event.clientX - box.x - box.width / 2;
    const fromMiddleY = event.clientY - box.y - box.height / 2;
    zoomBy(2 ** (-event.deltaY / 300), fromMiddleX, fromMiddleY);
  });
  new ResizeObserver(draw).observe(element);

  return { element, show, pan, zoomBy, fit, actualSize: () => zoomBy(1 / zoom) };
}

/** @param {Side} side @param {string | undefined} url */
function missingPicture(side, url) {
  return div(
    "card",
    el("b", {}, `The ${side} picture could not be loaded.`),
    el("code", {}, url),
    "The file or this report has moved since the build, or this browser cannot show the format.",
  );
}

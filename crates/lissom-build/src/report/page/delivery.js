// The split: what is in the first package, and whether the rest arrives before it is needed.

/** @param {number} ms */
function formatDuration(ms) {
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** @param {Forecast} forecast */
function formatBandwidth({ bytes_per_second }) {
  return `${Number((bytes_per_second / 125_000).toPrecision(3))} Mbit/s`;
}

/** @param {BuildReport} report @param {Actions} actions */
function deliverySection({ delivery }, actions) {
  if (!delivery) return null;
  const { first_package_bytes: first, limit_bytes: limit, priority, background } = delivery;
  const whole = Math.max(limit, priority.bytes, background.bytes);
  /** @param {string} title @param {number} bytes @param {string} note @param {Child} [behind] */
  const figure = (title, bytes, note, behind) =>
    div(
      "card figure",
      el("h3", {}, title),
      div("amount", el("b", {}, formatBytes(bytes))),
      div("bars", behind, bar(bytes, whole)),
      muted(note),
    );
  const room = `of ${formatBytes(limit)}, ${delivery.counted}`;
  const figures = div(
    "figures",
    figure("First package", first, room, bar(limit, whole, "before")),
    figure("Priority queue", priority.bytes, `${plural(priority.files, "file")}, in trace order`),
    figure("Background", background.bytes, plural(background.files, "file")),
  );
  const lead = "What ships first, and what follows while the player plays.";
  return section("delivery", "Delivery", lead, figures, forecastCard(delivery, actions));
}

/** @param {Delivery} delivery @param {Actions} actions */
function forecastCard({ timeline, forecasts }, actions) {
  const [asked] = forecasts;
  if (!asked)
    return div("card empty", "Stalls are predicted from a recorded trace, which has times.");
  const [verdict, body] = [el("b"), div("rows")];
  /** @param {Forecast} forecast */
  const show = (forecast) => {
    const { stalls, stalled_ms } = forecast;
    verdict.className = stalls.length > 0 ? "bad" : "good";
    verdict.textContent =
      stalls.length > 0
        ? `${plural(stalls.length, "stall")}, ${formatDuration(stalled_ms)} in all`
        : "No stalls";
    const list = growingList(stalls, 5, ({ at_ms, ms, path }) =>
      div(
        "suggestion",
        fileLink(path, actions),
        muted(`at ${formatDuration(at_ms)}`),
        el("b", {}, formatDuration(ms)),
      ),
    );
    fill(body, timelineChart(timeline, forecast), stalls.length > 0 && list);
  };
  const sorted = [...forecasts].sort((a, b) => a.bytes_per_second - b.bytes_per_second);
  const names = sorted.map(formatBandwidth);
  const picker = choice("Bandwidth", names, (name) => show(sorted[names.indexOf(name)] ?? asked));
  picker.querySelectorAll("input")[sorted.indexOf(asked)]?.click();
  show(asked);
  return div("card", div("toolbar", verdict, picker), body);
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svg(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  return element;
}

/**
 * Bytes needed and bytes arrived, against the clock. Play stalls where the two meet.
 * @param {Delivery["timeline"]} timeline @param {Forecast} forecast
 */
function timelineChart(timeline, { bytes_per_second, stalls, stalled_ms }) {
  const total = sumOf(timeline, (use) => use.bytes) || 1;
  const first = sumOf(timeline, (use) => (use.tier === "required" ? use.bytes : 0));
  const endMs = ((timeline.at(-1)?.at_ms ?? 0) + stalled_ms) * 1.03 || 1;
  const x = (/** @type {number} */ ms) => (1000 * ms) / endMs;
  const y = (/** @type {number} */ bytes) => 100 - (98 * bytes) / total;

  const chart = svg("svg", { viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img" });
  chart.ariaLabel = "Bytes needed and bytes arrived, over time";
  let [needed, bytes, waitedMs, passed] = [`M0 100V${y(first)}`, first, 0, 0];
  for (const use of timeline.filter(({ tier }) => tier === "priority")) {
    const stall = stalls[passed];
    if (stall && stall.at_ms <= use.at_ms) {
      const [left, width] = [x(stall.at_ms + waitedMs), Math.max(x(stall.ms), 1)];
      chart.append(svg("rect", { class: "stall", x: left, width, height: 100 }));
      [waitedMs, passed] = [waitedMs + stall.ms, passed + 1];
    }
    bytes += use.bytes;
    needed += `H${x(use.at_ms + waitedMs).toFixed(1)}V${y(bytes).toFixed(2)}`;
  }
  const doneX = x((1000 * (total - first)) / bytes_per_second);
  chart.append(
    svg("path", { class: "needed", d: `${needed}H1000V100Z` }),
    svg("rect", { class: "first", y: y(first), width: 1000, height: 100 - y(first) }),
    svg("path", { class: "arrived", d: `M0 ${y(first)}L${doneX} ${y(total)}h1000` }),
  );

  const keys = { first: "First package", needed: "Needed", arrived: "Arrived", stall: "Stall" };
  const legend = Object.entries(keys).map(([name, text]) => el("span", { class: name }, text));
  const ticks = [0, 1, 2, 3, 4].map((step) => muted(formatDuration((endMs * step) / 4)));
  const top = div("cluster", muted(formatBytes(total)), div("cluster legend", ...legend));
  return div("timeline", top, chart, div("cluster", ...ticks));
}

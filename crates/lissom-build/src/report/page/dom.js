// Builds elements. Strings only ever become text nodes, so no file name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child Empty children are skipped. */
/** @typedef {Record<string, string | number | (() => void) | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} parent @param {Child[]} children */
function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => child || []));
}

/** @param {string} className @param {Child[]} children */
function div(className, ...children) {
  return el("div", { class: className }, ...children);
}

/** @param {Child[]} children */
function muted(...children) {
  return el("span", { class: "muted" }, ...children);
}

/** @param {string} text @param {() => void} click @param {string} [label] Spells out a symbol. */
function button(text, click, label) {
  return el("button", { click, "aria-label": label, title: label }, text);
}

/** @param {string} id @param {string} title @param {string} lead @param {Child[]} children */
function section(id, title, lead, ...children) {
  const heading = el("header", {}, el("h2", {}, title), muted(lead));
  return el("section", { id }, heading, ...children);
}

/** A path whose folder is cut short before its name is. @param {string} path */
function pathLabel(path) {
  const cut = path.lastIndexOf("/") + 1;
  const name = el("span", {}, path.slice(cut));
  return el("span", { class: "path", title: path }, muted(path.slice(0, cut)), name);
}

/** @param {number} part @param {number} whole @param {string} [className] */
function bar(part, whole, className = "") {
  return el("span", { class: `bar ${className}`, style: `--share: ${part / whole || 0}` });
}

/** A lazily loaded picture that says so when it is missing. @param {string | null} [src] */
function thumbnail(src) {
  const frame = el("span", { class: "thumbnail checker" });
  const error = () => fill(frame, muted("No picture"));
  if (src) fill(frame, el("img", { loading: "lazy", alt: "", error, src }));
  else error();
  return frame;
}

/**
 * Radio buttons drawn as one switch. The first value starts chosen.
 * @template {string} Value
 * @param {string} label @param {Value[]} values @param {(value: Value) => void} choose
 */
function choice(label, values, choose) {
  const options = values.map((value, index) => {
    const radio = el("input", { type: "radio", name: label, change: () => choose(value) });
    radio.checked = index === 0;
    return el("label", {}, radio, value);
  });
  return el("div", { class: "choice", role: "radiogroup", "aria-label": label }, ...options);
}

/**
 * A list that grows on request, since any list in a report may hold thousands of items.
 * @template Item
 * @param {Item[]} items @param {number} firstCount @param {(item: Item) => Child} render
 */
function growingList(items, firstCount, render) {
  const list = el("ul");
  const more = button("", () => grow(100));
  /** @param {number} count */
  function grow(count) {
    const batch = items.slice(list.children.length, list.children.length + count);
    list.append(...batch.map((item) => el("li", {}, render(item))));
    const left = items.length - list.children.length;
    more.textContent = `Show more (${formatCount(left)} left)`;
    more.hidden = left === 0;
  }
  grow(firstCount);
  return div("list", list, more);
}

/**
 * Handles plain key presses, leaving the browser's own shortcuts alone.
 * @param {HTMLElement} element @param {Record<string, () => void>} actions By key, as "Shift+ArrowUp".
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = (event.shiftKey && actions[`Shift+${event.key}`]) || actions[event.key];
    const inControl = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
    if (!action || inControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

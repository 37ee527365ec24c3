// Builds elements. Strings become text nodes, so a caller's text is never parsed as HTML.

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== ""));
  return node;
}

/**
 * Names an element, so that {@link show} knows it again wherever it stands among its siblings.
 *
 * @param {string} key
 * @param {HTMLElement} node
 */
export function keyed(key, node) {
  node.dataset.key = key;
  return node;
}

/**
 * Gives an element this content, and touches only what differs. So a selection lasts while its own text does.
 *
 * @param {string} id
 * @param {...(Node | string)} children
 */
export function show(id, ...children) {
  patchChildren(document.getElementById(id), element("div", "", ...children));
}

/** @param {Node} node */
function isSelected(node) {
  const selection = getSelection();
  return !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(node);
}

/** The children by their keys. One without a key is known by its tag and its place among such siblings. */
function childrenByKey(parent) {
  const counts = {};
  const place = ({ nodeName }) => `${nodeName} ${(counts[nodeName] = (counts[nodeName] ?? 0) + 1)}`;
  return new Map([...parent.childNodes].map((node) => [node.dataset?.key ? `key ${node.dataset.key}` : place(node), node]));
}

function patchChildren(parent, model) {
  const present = childrenByKey(parent);
  const wanted = childrenByKey(model);
  const kept = new Set([...wanted.keys()].map((key) => present.get(key)));
  for (const node of [...parent.childNodes]) {
    // What is final can never become untrue, so it may stay while it is being copied.
    if (!kept.has(node) && !(node.classList?.contains("final") && isSelected(node))) node.remove();
  }
  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    while (next && !kept.has(next)) next = next.nextSibling;
    const node = present.get(key);
    if (node) patch(node, fresh);
    // Moving a node would end the selection in it, so those before it move instead.
    if (node && next && isSelected(node) && next.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING) next = node;
    if (node && node === next) next = next.nextSibling;
    else parent.insertBefore(node ?? fresh, next);
  }
}

function patch(node, fresh) {
  if (node.nodeType === Node.TEXT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
  } else if (!node.isEqualNode(fresh)) {
    for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
      // The content security policy lets a script set styles only through the style object.
      if (name === "style") node.style.cssText = fresh.style.cssText;
      else if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
      // Only the reader folds and unfolds.
      else if (name !== "open") node.removeAttribute(name);
    }
    patchChildren(node, fresh);
  }
}

/**
 * @param {string} title what a pointer or a tap reveals
 * @param {HTMLElement} node
 */
export const titled = (title, node) => Object.assign(node, { title });

/** @param {string} text */
export const quiet = (text) => element("p", "quiet", text);

/**
 * @param {string[]} headings
 * @param {(Node | string | number)[][]} rows
 */
export function table(headings, rows) {
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  return element("table", "", row("th", headings), ...rows.map((cells) => row("td", cells)));
}

/** @param {[string, number][]} parts the class of each coloured part, and its share of the whole width */
export function meter(parts) {
  const segments = parts.map(([name, share]) => {
    const segment = element("span", name);
    segment.style.width = percent(share);
    return segment;
  });
  return element("div", "meter", ...segments);
}

/**
 * @param {string} colour a class
 * @param {string} label
 */
export const swatch = (colour, label) => element("span", "", element("i", colour), label);

/** @param {number} share */
export const percent = (share) => `${100 * share}%`;

/** @param {number} count */
export function bytes(count) {
  if (count === 0) return "0";
  return count >= 2 ** 30 ? `${(count / 2 ** 30).toFixed(1)} GiB` : `${Math.ceil(count / 2 ** 20)} MiB`;
}

/**
 * The reader's local time, with the date unless it is today's.
 *
 * @param {Date} time
 */
export const clock = (time) =>
  time.toDateString() === new Date().toDateString() ? time.toLocaleTimeString() : time.toLocaleString();

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

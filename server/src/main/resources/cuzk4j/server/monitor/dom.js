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
  node.append(...children);
  return node;
}

/**
 * @param {string} id
 * @param {...(Node | string)} children
 */
export function show(id, ...children) {
  document.getElementById(id).replaceChildren(...children);
}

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
export const bytes = (count) =>
  count >= 2 ** 30 ? `${(count / 2 ** 30).toFixed(1)} GiB` : `${Math.ceil(count / 2 ** 20)} MiB`;

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

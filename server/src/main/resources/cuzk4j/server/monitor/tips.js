// Shows an element's title at a tap or a click, since a phone has no pointer to hover with.

const tip = document.getElementById("tip");

/** @param {string} text shown until the next tap */
export function say(text) {
  tip.textContent = text;
  tip.hidden = text === "";
}

/** A bar can be far thinner than a finger, so a tap anywhere in its row picks the nearest. */
function nearest(row, x) {
  const distance = (node) => {
    const { left, right } = node.getBoundingClientRect();
    return Math.max(left - x, x - right, 0);
  };
  return [...row.children].sort((a, b) => distance(a) - distance(b))[0];
}

document.addEventListener(
  "click",
  ({ target, clientX }) => {
    if (tip.contains(target)) return;
    const picked = target.matches(".track") ? nearest(target, clientX) : target.closest("main [title], #capabilities [title]");
    say(picked?.title ?? "");
  },
  { capture: true },
);

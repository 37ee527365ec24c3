// Draws what is wrong, and the lists of damaged sectors that problems and jobs share.

import { clock, element, keyed, show } from "./dom.js";
import { say } from "./tips.js";

/**
 * @typedef {object} Problem
 * @property {boolean} critical
 * @property {string} title
 * @property {string} reason
 * @property {string} remedy
 * @property {string} [since]
 * @property {?string} [miner]
 * @property {string[]} [damaged_sectors]
 */

const UNFOLDED_PROBLEMS = 4;
const UNFOLDED_SECTORS = 10;
const LONG_LIST = new RegExp(`\\b\\d+(?:, \\d+){${UNFOLDED_SECTORS},}`, "g");

/** @param {Problem[]} problems the worst first */
export function drawProblems(problems) {
  const boxes = problems.map(box);
  const rest = boxes.length > UNFOLDED_PROBLEMS + 1 ? boxes.splice(UNFOLDED_PROBLEMS) : [];
  const folded = element("details", "", element("summary", "", `${rest.length} more problems`), ...rest);
  show("problems", ...boxes, rest.length ? folded : "");
}

/** @param {Problem} problem */
function box({ critical, title, reason, remedy, since, miner, damaged_sectors: sectors }) {
  const facts = [miner && `miner f0${miner}`, since && `since ${clock(new Date(since))}`].filter(Boolean);
  const [, advice, command] = /^(.*?: )((?:cuzk4j|systemctl|nvidia-smi)\b.*)$/.exec(remedy) ?? [remedy, remedy, ""];
  return keyed(
    title + reason,
    element(
      "div",
      `problem ${critical ? "critical" : "warning"}`,
      element("div", "heading", element("strong", "", title), element("span", "quiet", facts.join(", "))),
      element("p", "", element("bdi", "", abridged(reason))),
      damagedSectors(miner, sectors),
      element("p", "remedy", advice, command && element("code", "", command)),
    ),
  );
}

/** @param {string} reason with each long list of numbers cut short; {@link damagedSectors} has them all */
export const abridged = (reason) =>
  reason.replace(LONG_LIST, (list) => {
    const numbers = list.split(", ");
    return `${numbers.slice(0, UNFOLDED_SECTORS).join(", ")} and ${numbers.length - UNFOLDED_SECTORS} more`;
  });

/**
 * @param {?string} miner
 * @param {string[]} [sectors]
 */
export function damagedSectors(miner, sectors) {
  if (!sectors?.length) return "";
  const copy = (label, prefix) => {
    const button = element("button", "", label);
    button.dataset.prefix = prefix;
    return button;
  };
  const count = `${sectors.length} damaged sector${sectors.length > 1 ? "s" : ""}`;
  const all = element("details", "", element("summary", "", count), element("p", "", sectors.join(", ")));
  return element("div", "sectors", all, element("div", "", copy("Copy numbers", ""), copy("Copy file names", `s-t0${miner ?? 0}-`)));
}

// navigator.clipboard does not exist on a page that came over plain HTTP from another host.
document.addEventListener("click", ({ target }) => {
  const { prefix } = target.dataset;
  if (prefix === undefined) return;
  const lines = target.closest(".sectors").querySelector("p").textContent.split(", ").map((sector) => `${prefix}${sector}\n`);
  const fill = (event) => {
    event.clipboardData.setData("text/plain", lines.join(""));
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  say(document.execCommand("copy") ? `Copied ${lines.length}, one to a line.` : "The browser refused. Unfold the list and select it.");
  document.removeEventListener("copy", fill);
});

// Draws /timeline: a row for each partition, grouped by job with the newest on top, and time running to the right.

import { duration, element, keyed, percent, quiet, show, swatch } from "./dom.js";

/**
 * @typedef {object} Span
 * @property {string} job_id
 * @property {string} proof_kind
 * @property {string} stage
 * @property {number} partition -1 for the whole job
 * @property {number} card -1 on the host
 * @property {number} shared
 * @property {number} start
 * @property {?number} end
 * @property {Object<string, number>} device the card's own seconds, by stage
 */

const STAGES = {
  decode: "decoding the request and checking its vanilla proofs",
  load: "loading parameters",
  witness: "making the witness",
  wait: "waiting for a card",
  quotient: "on the card: constraints, NTTs and H",
  sums: "on the card: L, A and B",
  verify: "verifying the proof",
};
const TICKS = 4;

show("legend", ...Object.entries(STAGES).map(([stage, title]) => Object.assign(swatch(stage, stage), { title })));

/**
 * Shows the given number of seconds up to now, or up to the last work if the daemon is idle.
 *
 * @param {{now: number, spans: Span[]}} timeline
 * @param {number} seconds
 */
export function drawWaterfall({ now, spans }, seconds) {
  if (spans.length === 0) {
    show("waterfall", quiet(seconds === Infinity ? "No bars are kept of this job." : "No work yet."));
    return;
  }
  const to = Math.max(...spans.map((span) => span.end ?? now));
  const visible = spans.filter((span) => (span.end ?? now) > to - seconds).sort((a, b) => a.start - b.start);
  const from = Math.max(to - seconds, visible[0].start);
  const scale = { from, to, at: (time) => (Math.max(time ?? to, from) - from) / (to - from || 1) };
  const jobs = Map.groupBy(visible, (span) => span.job_id);
  show("waterfall", axis(scale, now), ...[...jobs].reverse().map(([id, own]) => job(id, own, scale)));
}

function axis({ from, to }, now) {
  const earlier = Array.from({ length: TICKS }, (_, tick) => `−${duration((to - from) * (1 - tick / TICKS))}`);
  const ticks = [...earlier, to < now ? `idle for ${duration(now - to)}` : "now"].map((label) => element("span", "", label));
  return element("div", "job", element("div", "corner"), element("div", "axis quiet", ...ticks));
}

function job(id, spans, scale) {
  const kind = spans[0].stage === "load" ? "parameters" : spans[0].proof_kind;
  const name = element("div", "name", element("span", "quiet", kind), " ", element("bdi", "", id));
  name.title = id;
  // Decoding ends before any partition starts, so it shares the first row. Each card loads on its own.
  const rows = Map.groupBy(spans, (span) => (span.stage === "load" ? span.card : Math.max(span.partition, 0)));
  const tracks = [...rows]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => element("div", "track", ...own.map((span) => bar(span, scale))));
  return keyed(id, element("div", "job", name, element("div", "tracks", ...tracks)));
}

function bar(span, scale) {
  const node = element("span", span.stage);
  node.style.left = percent(scale.at(span.start));
  node.style.width = percent(scale.at(span.end) - scale.at(span.start));
  node.title = [
    `${span.stage}: ${span.end === null ? "running" : duration(span.end - span.start)}`,
    STAGES[span.stage],
    span.partition >= 0 && `partition ${span.partition}`,
    span.card >= 0 && `card ${span.card}`,
    span.shared > 1 && `one pass for ${span.shared} partitions`,
    ...Object.entries(span.device).map(([stage, seconds]) => `${stage}: ${duration(seconds)}`),
  ]
    .filter(Boolean)
    .join("\n");
  return node;
}

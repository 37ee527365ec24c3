// Draws /timeline: a row for each partition, grouped by attempt with the newest on top, and time running to the right.

import { clock, duration, element, keyed, percent, quiet, show, swatch, titled } from "./dom.js";

/**
 * @typedef {object} Span
 * @property {number} serial of the attempt; 0 for a load
 * @property {string} job_id
 * @property {string} proof_kind
 * @property {string} stage
 * @property {number} partition -1 for the whole job
 * @property {number} card its place in the timeline's cards; -1 on the host
 * @property {number} shared
 * @property {number} start
 * @property {?number} end
 * @property {Object<string, number>} device the card's own seconds, by stage
 */

/** @typedef {{now: number, time: string, cards: string[], spans: Span[]}} Timeline */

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

show("legend", ...Object.entries(STAGES).map(([stage, title]) => titled(title, swatch(stage, stage))));

/**
 * Shows the given number of seconds up to now, or up to the last work if the daemon is idle.
 *
 * @param {Timeline} timeline
 * @param {number} seconds
 */
export function drawWaterfall(timeline, seconds) {
  const { now, spans } = timeline;
  if (spans.length === 0) {
    show("waterfall", quiet("No work since the start."));
    return;
  }
  draw(timeline, seconds, (share, { from, to }) =>
    share < 1 ? `−${duration((to - from) * (1 - share))}` : to < now ? `idle for ${duration(now - to)}` : "now",
  );
}

/**
 * Shows one attempt, with time counted from its first bar. The history keeps its times for longer than its bars are kept.
 *
 * @param {Timeline} timeline
 * @param {{job_id?: string, times?: Object<string, number>}} job
 */
export function drawAttempt(timeline, job) {
  if (timeline.spans.length > 0) {
    draw(timeline, Infinity, (share, { from, to }) => (share ? `+${duration((to - from) * share)}` : "0"));
    return;
  }
  const times = Object.entries(job.times ?? {}).map(([stage, seconds]) => `${stage.replace("_", " ")} ${duration(seconds)}`);
  show("waterfall", element("p", "", element("bdi", "", job.job_id ?? "This job"), " has no bars."), quiet(times.join(", ")));
}

function draw({ now, time, cards, spans }, seconds, tick) {
  const to = Math.max(...spans.map((span) => span.end ?? now));
  const visible = spans.filter((span) => (span.end ?? now) > to - seconds).sort((a, b) => a.start - b.start);
  const from = Math.max(to - seconds, visible[0].start);
  const view = {
    cards,
    at: (instant) => (Math.max(instant ?? to, from) - from) / (to - from || 1),
    clock: (instant) => clock(new Date(Date.parse(time) - 1000 * (now - instant))),
  };
  const ticks = Array.from({ length: TICKS + 1 }, (_, index) => element("span", "", tick(index / TICKS, { from, to })));
  const axis = element("div", "job", element("div", "corner"), element("div", "axis quiet", ...ticks));
  const attempts = Map.groupBy(visible, (span) => `${span.serial} ${span.job_id}`);
  show("waterfall", axis, ...[...attempts].reverse().map(([key, own]) => keyed(key, attempt(own, view))));
}

function attempt(spans, view) {
  const [{ stage, proof_kind, job_id, start }] = spans;
  const kind = stage === "load" ? "parameters" : proof_kind;
  const name = element("div", "name", element("span", "quiet", `${view.clock(start)} ${kind} `), element("bdi", "", job_id));
  // Decoding ends before any partition starts, so it shares the first row. Each card loads on its own.
  const rows = Map.groupBy(spans, (span) => (span.stage === "load" ? span.card : Math.max(span.partition, 0)));
  const tracks = [...rows]
    .sort(([a], [b]) => a - b)
    .map(([, own]) => element("div", "track", ...own.map((span) => bar(span, view))));
  return element("div", "job", titled(job_id, name), element("div", "tracks", ...tracks));
}

function bar(span, view) {
  const node = element("span", span.stage);
  node.style.left = percent(view.at(span.start));
  node.style.width = percent(view.at(span.end) - view.at(span.start));
  const lines = [
    `${span.stage}: ${span.end === null ? "running" : duration(span.end - span.start)}, from ${view.clock(span.start)}`,
    STAGES[span.stage],
    span.partition >= 0 && `partition ${span.partition}`,
    span.card >= 0 && `card ${view.cards[span.card]}`,
    span.shared > 1 && `one pass for ${span.shared} partitions`,
    ...Object.entries(span.device).map(([stage, seconds]) => `${stage}: ${duration(seconds)}`),
  ];
  return titled(lines.filter(Boolean).join("\n"), node);
}

// Draws /jobs: the table, how many of the same jobs ended in each quarter of an hour, and their totals.

import { clock, duration, element, keyed, meter, percent, quiet, show, swatch, table, titled } from "./dom.js";
import { abridged, damagedSectors } from "./problems.js";

const HEADINGS = ["state", "kind", "miner", "sector", "request id", "arrived", "time", "ends", ""];
const OUTCOMES = ["failed", "interrupted", "refused", "cancelled", "completed"];
const QUARTER_SECONDS = 900;
const QUARTERS_A_DAY = 96;

export function drawJobs({ jobs, matching }) {
  const head = element("tr", "", ...HEADINGS.map((heading) => element("th", "", heading)));
  show("jobs", jobs.length ? element("table", "", element("thead", "", head), ...jobs.map(row)) : "");
  show("matching", matching === 0 ? "No such job." : matching ? `${jobs.length} of ${matching}` : "");
}

/** A phone has no headings, so there each value has its own. */
const labelled = (label, value) => element("span", "", element("span", "label", `${label} `), value);

/** A job is a group of two rows, so that its remarks have the whole width. */
function row(job) {
  const bars = element("button", "", "waterfall");
  bars.dataset.serial = job.serial;
  const partition = job.partition === undefined ? "" : `partition ${job.partition}`;
  // Nobody saw the end of an interrupted job.
  const timed = job.state !== "interrupted";
  const cells = {
    state: element("span", `state ${job.state}`, job.state),
    kind: job.circuit ?? job.proof_kind,
    miner: job.miner === "0" ? "" : `f0${job.miner}`,
    sector: job.sector === undefined ? partition : labelled("sector", job.sector),
    id: element("bdi", "", job.job_id),
    arrived: labelled("arrived", clock(new Date(job.arrived))),
    time: timed ? labelled(job.ended ? "took" : "so far", duration(job.secs)) : "",
    ends: job.ended ? (timed ? labelled("ended", clock(new Date(job.ended))) : "") : expectation(job),
    bars: job.state === "refused" ? "" : bars,
  };
  const remarks = abridged(job.remarks.join("\n"));
  const reason = element("td", job.message ? "reason" : "reason quiet", element("bdi", "", remarks), damagedSectors(job.miner, job.damaged_sectors));
  reason.colSpan = HEADINGS.length;
  return keyed(
    String(job.serial),
    element(
      "tbody",
      job.ended ? "final" : "",
      element("tr", "", ...Object.entries(cells).map(([name, content]) => element("td", name, content))),
      remarks ? element("tr", "", reason) : "",
    ),
  );
}

function expectation({ state, place, priority, progress, expected_in_secs: left }) {
  const turn = state === "waiting" ? element("span", "quiet", `place ${place}, ${priority} priority`) : meter([["quotient", progress]]);
  return element("div", "progress", turn, left === null ? "" : labelled("ends", `in about ${duration(Math.max(1, left))}`));
}

/** @param {{miner: string, proof_kind: string, jobs: number, failed: number, card_secs: number}[]} groups */
export function drawSummary(groups) {
  const rows = groups.map((group) => [`f0${group.miner}`, group.proof_kind, group.jobs, group.failed, duration(group.card_secs)]);
  show("totals", rows.length ? table(["miner", "kind", "jobs", "failed", "card time"], rows) : "");
}

/** @param {{unix_start: number}[]} quarters oldest first, each with a count for the outcomes that it had */
export function drawHistory(quarters) {
  if (quarters.length === 0) {
    show("history");
    return;
  }
  const last = Math.max(quarters.at(-1).unix_start, Math.floor(Date.now() / 1000 / QUARTER_SECONDS) * QUARTER_SECONDS);
  const byStart = new Map(quarters.map((quarter) => [quarter.unix_start, quarter]));
  const day = Array.from({ length: QUARTERS_A_DAY }, (_, index) => {
    const start = last - (QUARTERS_A_DAY - 1 - index) * QUARTER_SECONDS;
    return byStart.get(start) ?? { unix_start: start };
  });
  const most = Math.max(1, ...day.map((quarter) => OUTCOMES.reduce((sum, outcome) => sum + (quarter[outcome] ?? 0), 0)));
  show(
    "history",
    element("div", "columns", ...day.map((quarter) => column(quarter, most))),
    element(
      "div",
      "legend",
      quiet(`The last 24 hours: up to ${most} in a quarter of an hour`),
      ...OUTCOMES.map((outcome) => swatch(outcome, outcome)),
    ),
  );
}

function column(quarter, most) {
  const outcomes = OUTCOMES.filter((outcome) => quarter[outcome] > 0);
  const parts = outcomes.map((outcome) => {
    const part = element("span", outcome);
    part.style.height = percent(quarter[outcome] / most);
    return part;
  });
  const counts = outcomes.map((outcome) => `${quarter[outcome]} ${outcome}`);
  return titled([clock(new Date(1000 * quarter.unix_start)), ...counts].join("\n"), element("div", "", ...parts));
}

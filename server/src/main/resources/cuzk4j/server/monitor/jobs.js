// Draws /jobs: the table, and under it how many of the same jobs ended in each quarter of an hour.

import { clock, duration, element, keyed, meter, percent, quiet, show, swatch } from "./dom.js";

const HEADINGS = ["state", "kind", "miner", "sector", "request id", "time", "ends", ""];
const WAITING_FOR = {
  pause: "for the pause to end",
  parameters: "for its parameters",
  card_memory: "for card memory",
  circuit: "for its circuit",
  diagnosis: "for a check of its parameter file",
};
const OUTCOMES = ["failed", "refused", "cancelled", "completed"];
const QUARTER_SECONDS = 900;
const QUARTERS_A_DAY = 96;

export function drawJobs({ jobs, matching }) {
  const head = element("tr", "", ...HEADINGS.map((heading) => element("th", "", heading)));
  show("jobs", jobs.length ? element("table", "", element("thead", "", head), ...jobs.map(row)) : "");
  show("matching", matching ? `${jobs.length} of ${matching}` : "No such job.");
}

/** A job is a group of two rows, so that its reason has the whole width. */
function row(job) {
  const bars = element("button", "", "waterfall");
  bars.dataset.job = job.job_id;
  const cells = {
    state: element("span", `state ${job.state}`, job.state),
    kind: job.circuit ?? job.proof_kind,
    miner: `f0${job.miner}`,
    sector: job.sector ?? (job.partition === undefined ? "" : `partition ${job.partition}`),
    id: element("bdi", "", job.job_id),
    time: duration(job.secs),
    ends: job.ended ? clock(new Date(job.ended)) : expectation(job),
    bars: job.state === "refused" ? "" : bars,
  };
  const reason = element("td", job.message ? "reason" : "reason quiet", element("bdi", "", remarks(job)));
  reason.colSpan = HEADINGS.length;
  return keyed(
    job.ended ? `ended ${job.serial} ${job.ended}` : `unfinished ${job.job_id}`,
    element(
      "tbody",
      "",
      element("tr", "", ...Object.entries(cells).map(([name, content]) => element("td", name, content))),
      remarks(job) ? element("tr", "", reason) : "",
    ),
  );
}

function expectation(job) {
  const words = job.expected_in_secs === null ? "" : `in about ${duration(Math.max(1, job.expected_in_secs))}`;
  return element("div", "progress", meter([["quotient", job.progress]]), element("span", "", words));
}

function remarks(job) {
  return [
    job.waiting_for && job.waiting_for !== "turn" && `Waits ${WAITING_FOR[job.waiting_for]}.`,
    job.state === "failed" ? `${job.cause}: ${job.message}` : job.message,
    // The message names only the first of many.
    job.damaged_sectors?.length > 1 && `All damaged sectors: ${job.damaged_sectors.join(", ")}`,
    job.retries > 0 && `Partitions made again: ${job.retries}`,
    job.request_id && job.request_id !== job.job_id && `Sent as ${job.request_id}`,
  ]
    .filter(Boolean)
    .join("\n");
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
  const node = element("div", "", ...parts);
  const counts = outcomes.map((outcome) => `${quarter[outcome]} ${outcome}`);
  node.title = [clock(new Date(1000 * quarter.unix_start)), ...counts].join("\n");
  return node;
}

// Polls the daemon once a second and redraws each panel from /status.

import { bytes, duration, element, meter, quiet, show, swatch, table } from "./dom.js";
import { drawWaterfall } from "./waterfall.js";

const POLL_MS = 1000;
const BUSY_SAMPLES = 30;

/** The latest answers, oldest first. A card's busy share is measured over them. */
let history = [];

/** @param {string} path */
async function get(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.json();
}

/** @param {string} phase */
function drawPhase(phase) {
  show("phase", phase);
  document.body.dataset.phase = phase;
}

function busyShare(card, status) {
  const before = history.length > 1 ? history[0] : { uptime_secs: 0, gpu_workers: [] };
  const busy = (card.total_busy_secs ?? 0) - (before.gpu_workers[card.worker_id]?.total_busy_secs ?? 0);
  const seconds = status.uptime_secs - before.uptime_secs;
  return { share: Math.min(1, busy / seconds), seconds };
}

function drawCard(card, status) {
  const { share, seconds } = busyShare(card, status);
  const memory = card.total_bytes ? `; ${bytes(card.reserved_bytes)} of ${bytes(card.total_bytes)} held` : "";
  const doing = card.current_job ? `proving ${card.current_job}` : card.card_state;
  return element(
    "div",
    "card",
    element("strong", "", `${card.worker_id}: ${card.name ?? "opening"}`),
    meter([["quotient", share]]),
    element("p", "", `${Math.round(100 * share)}% busy over ${duration(seconds)}${memory}`),
    card.problem ? element("p", "bad", `Out of service: ${card.problem}`) : element("p", "quiet name", doing),
    card.faults > 0 ? element("p", "bad", `Faults: ${card.faults}`) : "",
  );
}

function drawQueue({ queues, uploads }) {
  const rows = queues.map((kind) => [
    kind.proof_kind,
    kind.pending,
    kind.running,
    kind.completed,
    kind.failed > 0 ? element("span", "bad", kind.failed) : 0,
  ]);
  const waiting = uploads.waiting > 0 ? quiet(`Calls waiting to send: ${uploads.waiting}`) : "";
  show("queue", table(["kind", "queued", "running", "done", "failed"], rows), waiting);
}

function drawMemory({ memory }) {
  const uses = [
    ["wait", "runtime and transport", memory.reserved_bytes],
    ["decode", "queued jobs", memory.queued_bytes],
    ["witness", "witnesses", memory.witness_bytes],
    ["load", "parameters", memory.parameter_bytes],
  ];
  show(
    "memory",
    element("strong", "", `${bytes(memory.used_bytes)} of a budget of ${bytes(memory.total_bytes)}`),
    meter(uses.map(([colour, , count]) => [colour, count / memory.total_bytes])),
    element("div", "legend column", ...uses.map(([colour, use, count]) => swatch(colour, `${use}: ${bytes(count)}`))),
  );
}

function drawParameters({ allocations, unavailable }) {
  const rows = allocations.srs.map((srs) => [
    srs.progress < 1 ? `${srs.circuit_id} (${Math.floor(100 * srs.progress)}%)` : srs.circuit_id,
    bytes(srs.card_bytes),
    bytes(srs.host_bytes),
  ]);
  const missing = Object.entries(unavailable).map(([circuit, reason]) => {
    const line = element("p", "bad name", `${circuit} cannot be served: ${reason}`);
    line.title = reason;
    return line;
  });
  show("parameters", rows.length ? table(["circuit", "on cards", "on host"], rows) : quiet("None loaded."), ...missing);
}

function drawFailures({ failures }) {
  const rows = failures.map((failure) => [
    duration(failure.secs_ago),
    failure.proof_kind,
    element("bdi", "", failure.job_id),
    element("span", "bad", failure.cause),
    failure.message,
  ]);
  show("failures", rows.length ? table(["ago", "kind", "job", "cause", "message"], rows) : quiet("None."));
}

function draw(status, timeline) {
  const restarted = history.at(-1)?.uptime_secs > status.uptime_secs;
  history = restarted ? [status] : [...history.slice(-BUSY_SAMPLES), status];
  drawPhase(status.phase);
  show("uptime", `up ${duration(status.uptime_secs)}`);
  show("cards", ...status.gpu_workers.map((card) => drawCard(card, status)));
  drawQueue(status);
  drawMemory(status);
  drawParameters(status);
  drawFailures(status);
  drawWaterfall(timeline, Number(document.getElementById("window").value));
}

async function poll() {
  if (!document.getElementById("pause").checked) {
    await Promise.all([get("status"), get("timeline")]).then(
      ([status, timeline]) => draw(status, timeline),
      () => drawPhase("unreachable"),
    );
  }
  setTimeout(poll, POLL_MS);
}

poll();

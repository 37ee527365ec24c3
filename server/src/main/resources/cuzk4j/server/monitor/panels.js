// Draws /status: what can be proved, and a panel each for the cards, the counts, the memory and the parameters.

import { bytes, duration, element, meter, quiet, show, swatch, table, titled } from "./dom.js";

const BUSY_SAMPLES = 30;
const WAITS = ["copy-wait", "disk-wait", "witness-wait"];

/** The latest answers, oldest first. A card's shares of time are measured over them. */
let history = [];

export function drawPanels(status) {
  const restarted = history.at(-1)?.uptime_secs > status.uptime_secs;
  history = restarted ? [status] : [...history.slice(-BUSY_SAMPLES), status];
  show("cards", ...status.gpu_workers.map((card) => drawCard(card, status)));
  drawCapabilities(status);
  drawCounts(status);
  drawMemory(status);
  drawParameters(status);
}

/** Sector sizes that are alike share a line. A size that the daemon is not set up for has none. */
function drawCapabilities({ capabilities }) {
  const sizes = Map.groupBy(capabilities, ({ circuit }) => circuit.split("-")[1]);
  const served = [...sizes].filter(([, kinds]) => kinds.some((kind) => kind.configured));
  const alike = Map.groupBy(served, ([, kinds]) => kinds.map(({ state, reason }) => state + reason).join());
  const lines = [...alike.values()].map((group) => {
    const names = group.map(([size]) => size.toUpperCase().replace(/\D/, " $&iB"));
    return element("div", "", element("span", "quiet", `Proofs at ${names.join(", ")}`), ...group[0][1].map(capability));
  });
  show("capabilities", ...(lines.length ? lines : [element("p", "bad", "Can prove nothing")]));
}

function capability({ circuit, configured, ready, state, reason }) {
  const kind = circuit.split("-")[0];
  const [colour, words] = ready
    ? ["yes", `✓ ${kind}`]
    : configured
      ? [state === "unavailable" ? "no" : "later", `✗ ${kind}: ${state}`]
      : ["off", `✗ ${kind}: off`];
  return titled(reason, element("span", `chip ${colour}`, words));
}

function drawCard(card, status) {
  const before = history.length > 1 ? history[0] : { uptime_secs: 0, gpu_workers: [] };
  const seconds = status.uptime_secs - before.uptime_secs;
  const share = (read) => Math.min(1, ((read(card) ?? 0) - (read(before.gpu_workers[card.worker_id]) ?? 0)) / seconds);
  const rounded = (value) => `${Math.round(100 * value)}%`;
  const busy = share((then) => then?.total_busy_secs);
  const waits = WAITS.map((stage) => [stage, share((then) => then?.stage_secs[stage])])
    .filter(([, value]) => value >= 0.005)
    .map(([stage, value]) => `, ${rounded(value)} ${stage}`);
  const memory = `${bytes(card.reserved_bytes)} ours and ${bytes(card.free_bytes)} free, of ${bytes(card.total_bytes)}`;
  const doing = card.current_job ? element("bdi", "", `proving ${card.current_job}`) : card.card_state;
  return element(
    "div",
    "card",
    element("strong", "", card.name ?? "opening"),
    quiet(`card ${card.label}`),
    meter([["quotient", busy]]),
    element("p", "", `${rounded(busy)} busy${waits.join("")} over ${duration(seconds)}`),
    element("p", "", card.total_bytes ? memory : ""),
    card.problem ? element("p", "bad", "out of service") : element("p", "quiet name", doing),
    element("p", "bad", card.faults > 0 ? `faults: ${card.faults}` : ""),
  );
}

function drawCounts({ queues, uploads }) {
  const counts = { queued: "pending", running: "running", completed: "completed", failed: "failed", refused: "refused", cancelled: "cancelled" };
  const cell = (key, count) => element("span", count > 0 && (key === "failed" || key === "refused") ? "bad" : "", count);
  const rows = Object.entries(counts).map(([label, key]) => [label, ...queues.map((kind) => cell(key, kind[key]))]);
  const kinds = queues.map((kind) => kind.proof_kind.split("-")[0]);
  show("queue", table(["", ...kinds], rows), quiet(uploads.waiting > 0 ? `Calls waiting to send: ${uploads.waiting}` : ""));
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
    quiet(`Budget: ${memory.budget_origin}`),
  );
}

function drawParameters({ allocations }) {
  const rows = allocations.srs.map((srs) => [
    element(
      "div",
      "",
      srs.circuit_id,
      element("small", "quiet", srs.progress < 1 ? `loading, ${Math.floor(100 * srs.progress)}%` : srs.key_form),
    ),
    bytes(srs.card_bytes),
    bytes(srs.host_bytes),
    bytes(srs.file_bytes),
  ]);
  show("parameters", rows.length ? table(["", "cards", "host", "file"], rows) : quiet("None loaded."));
}

// Polls the daemon once a second, and hands each answer to what draws it.

import { duration, element, show } from "./dom.js";
import { drawHistory, drawJobs } from "./jobs.js";
import { drawPanels, drawProblems } from "./panels.js";
import { drawWaterfall } from "./waterfall.js";

const POLL_MS = 1000;
const TIMEOUT_MS = 5000;
const FIRST_JOBS = 10;
const MOST_JOBS = 1000;

const [freeze, search, state, more, timeWindow, everyJob] = ["freeze", "search", "state", "more", "window", "every-job"].map(
  (id) => document.getElementById(id),
);

/** How many jobs the table may show. */
let limit = FIRST_JOBS;
/** The one job that the waterfall shows; empty for all. */
let chosenJob = "";
/** Counts the requests for jobs, so that a late answer to an old search is dropped. */
let asked = 0;
/** @type {?Date} */
let lastAnswer = null;

/**
 * @param {string} path
 * @param {Object<string, string | number>} query
 */
async function get(path, query = {}) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/**
 * @param {string} words
 * @param {"good" | "warning" | "critical" | "unreachable"} level
 */
function drawHealth(words, level) {
  show("health", words);
  document.body.dataset.level = level;
  document.title = level === "good" ? "cuzk4j" : `cuzk4j: ${words}`;
}

function drawStatus(status) {
  const { health, problems } = status;
  const critical = problems.some((problem) => problem.critical) || health === "stopped";
  const count = problems.length === 0 ? "" : `, ${problems.length} problem${problems.length > 1 ? "s" : ""}`;
  drawHealth(health + count, critical ? "critical" : count || health !== "serving" ? "warning" : "good");
  const facts = [status.version, `up ${duration(status.uptime_secs)}`, `${Math.round(status.sectors_per_day)} sectors a day`];
  show("summary", ...facts.map((fact) => element("span", "", fact)));
  drawProblems(problems);
  drawPanels(status);
  lastAnswer = new Date();
}

/** @param {Error} error */
function drawUnreachable(error) {
  drawHealth("unreachable", "unreachable");
  const since = lastAnswer ? ` What is below is from ${lastAnswer.toLocaleString()}.` : "";
  drawProblems([{ critical: true, title: "The daemon does not answer", reason: `${error.message}.${since}`, remedy: "" }]);
}

async function refreshJobs() {
  const mine = ++asked;
  const [jobs, timeline] = await Promise.all([
    get("jobs", { q: search.value, state: state.value, limit }),
    get("timeline", chosenJob ? { job: chosenJob } : { seconds: timeWindow.value }),
  ]);
  if (mine !== asked) return;
  drawJobs(jobs);
  drawHistory(jobs.quarter_hours);
  drawWaterfall(timeline, chosenJob ? Infinity : Number(timeWindow.value));
  more.hidden = jobs.jobs.length >= Math.min(jobs.matching, MOST_JOBS);
  everyJob.hidden = !chosenJob;
  timeWindow.hidden = !everyJob.hidden;
}

/** What the reader asks for is shown at once, even while the page is frozen. */
function onChange(control, event, change = () => {}) {
  control.addEventListener(event, ({ target }) => {
    if (change(target) !== false) refreshJobs().catch(drawUnreachable);
  });
}

onChange(search, "input", () => (limit = FIRST_JOBS));
onChange(state, "change", () => (limit = FIRST_JOBS));
onChange(more, "click", () => (limit = Math.min(MOST_JOBS, 5 * limit)));
onChange(timeWindow, "change");
onChange(everyJob, "click", () => (chosenJob = ""));
onChange(document.getElementById("jobs"), "click", (target) => {
  if (target.dataset.job === undefined) return false;
  chosenJob = target.dataset.job;
  document.getElementById("timeline").scrollIntoView({ block: "nearest" });
});
freeze.addEventListener("change", () => asked++);

async function poll() {
  try {
    drawStatus(await get("status"));
    if (!freeze.checked) await refreshJobs();
  } catch (error) {
    drawUnreachable(error);
  }
  setTimeout(poll, POLL_MS);
}

search.value ||= new URLSearchParams(location.search).get("q") ?? "";
poll();

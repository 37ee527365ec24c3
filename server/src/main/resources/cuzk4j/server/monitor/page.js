// Polls the daemon, hands each answer to what draws it, and keeps the reader's choices in the page's address.

import { duration, element, show } from "./dom.js";
import { drawHistory, drawJobs, drawSummary } from "./jobs.js";
import { drawPanels } from "./panels.js";
import { drawProblems } from "./problems.js";
import "./tips.js";
import { drawAttempt, drawWaterfall } from "./waterfall.js";

const POLL_MS = 1000;
const TYPING_MS = 200;
const TIMEOUT_MS = { status: 5000, timeline: 5000, jobs: 15000 };
const FIRST_JOBS = 10;
const MOST_JOBS = 1000;

const [freeze, search, state, since, more, byMiner, timeWindow, everyJob] =
  "freeze search state since more by-miner window every-job".split(" ").map((id) => document.getElementById(id));
const choices = { q: search, state, since };

/** How many jobs the table may show. */
let limit = FIRST_JOBS;
/** The answer that the table shows. */
let listed = { jobs: [] };
/** The one job that the waterfall shows, if any. */
let chosenJob;
/** @type {?Date} */
let lastAnswer = null;

/** The daemon's own reason for not answering a question. */
class Refusal extends Error {}

/**
 * @param {"status" | "jobs" | "timeline"} path
 * @param {Object<string, string | number>} query
 */
async function ask(path, query = {}) {
  const signal = AbortSignal.timeout(TIMEOUT_MS[path]);
  const form = new URLSearchParams(query);
  // A search may be too long for a URL.
  const response = await (path === "jobs" ? fetch(path, { signal, method: "POST", body: form }) : fetch(`${path}?${form}`, { signal }));
  if (!response.ok) throw new Refusal((await response.text()).trim());
  return response.json();
}

/**
 * Keeps one part of the page up to date, and asks less often while answers are slow.
 *
 * @param {() => Promise<any>} load
 * @param {(answer: any) => void} draw
 * @param {(error: Error) => void} fail
 * @param {() => boolean} held whether only the reader's own requests may change this part now
 * @returns {(delay?: number) => void} makes such a request; an answer to an older one is dropped
 */
function follow(load, draw, fail, held) {
  let turn = 0;
  let timer;
  function schedule(delay, requested) {
    const mine = ++turn;
    const wanted = () => mine === turn && (requested || !held());
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const began = performance.now();
      const answer = wanted() && (await load().catch((error) => error));
      try {
        if (answer && wanted()) (answer instanceof Error ? fail : draw)(answer);
      } finally {
        if (mine === turn) schedule(Math.max(POLL_MS, 2 * (performance.now() - began)), false);
      }
    }, delay);
  }
  schedule(0, true);
  return (delay = 0) => schedule(delay, true);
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
  const { health, problems, sectors_per_day: sealed } = status;
  const critical = problems.some((problem) => problem.critical) || health === "stopped";
  const count = problems.length === 0 ? "" : `, ${problems.length} problem${problems.length > 1 ? "s" : ""}`;
  drawHealth(health + count, critical ? "critical" : count || health !== "serving" ? "warning" : "good");
  const sealing = `${sealed} sector${sealed === 1 ? "" : "s"} in the last ${duration(status.sectors_counted_secs)}`;
  const facts = [status.version, `up ${duration(status.uptime_secs)}`, sealing];
  show("summary", ...facts.map((fact) => element("span", "", fact)));
  drawProblems(problems);
  drawPanels(status);
  lastAnswer = new Date();
}

/** @param {Error} error */
function drawUnreachable(error) {
  drawHealth("unreachable", "unreachable");
  const age = lastAnswer ? ` What is below is from ${lastAnswer.toLocaleString()}.` : "";
  const remedy = "Check your way to its host, and there run: systemctl status cuzk4j";
  drawProblems([{ critical: true, title: "The daemon does not answer", reason: `${error.message}.${age}`, remedy }]);
}

const chosen = () => Object.fromEntries(Object.entries(choices).flatMap(([name, { value }]) => (value ? [[name, value]] : [])));

function list(answer) {
  listed = answer;
  drawJobs(answer);
  drawHistory(answer.quarter_hours ?? []);
  if (answer.summary.length > 0 || !answer.matching) drawSummary(answer.summary);
  show("trouble", answer.incomplete ?? "");
  more.hidden = answer.jobs.length >= Math.min(answer.matching, MOST_JOBS);
}

/** The rows of another search must not pass for the answer to this one. */
function listFailed(error) {
  if (error instanceof Refusal) list({ jobs: [], matching: null, summary: [] });
  show("trouble", error instanceof Refusal ? error.message : `The list is out of date: ${error.message}.`);
}

/** A frozen table grows only at its end. */
async function listOlder() {
  const before = listed;
  const { jobs } = await ask("jobs", { ...chosen(), limit: MOST_JOBS });
  const serials = new Set(before.jobs.map((job) => job.serial));
  const older = jobs.slice(jobs.findLastIndex((job) => serials.has(job.serial)) + 1);
  if (listed === before) list({ ...before, jobs: [...before.jobs, ...older].slice(0, limit) });
}

/** A fragment is never sent to the daemon, so it may be as long as a search. `/?q=4242` is a link for people to write. */
function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1) || location.search);
  for (const [name, control] of Object.entries(choices)) control.value = saved.get(name) ?? "";
}

readAddress();
const frozen = () => freeze.checked || document.hidden;
follow(() => ask("status"), drawStatus, drawUnreachable, () => false);
const refreshJobs = follow(() => ask("jobs", { ...chosen(), limit, ...(byMiner.open && { summary: 1 }) }), list, listFailed, frozen);
const refreshBars = follow(
  () => ask("timeline", chosenJob ? { serial: chosenJob.serial } : { seconds: timeWindow.value }),
  (timeline) => (chosenJob ? drawAttempt(timeline, chosenJob) : drawWaterfall(timeline, Number(timeWindow.value))),
  (error) => error instanceof Refusal && show("waterfall", error.message),
  frozen,
);

function searchAgain() {
  limit = FIRST_JOBS;
  refreshJobs(TYPING_MS);
}

for (const control of Object.values(choices)) {
  control.addEventListener("input", () => {
    history.replaceState(null, "", `${location.pathname}#${new URLSearchParams(chosen())}`);
    searchAgain();
  });
}
addEventListener("hashchange", () => {
  readAddress();
  searchAgain();
});
more.addEventListener("click", () => {
  limit = Math.min(MOST_JOBS, 5 * limit);
  if (frozen()) listOlder().catch(listFailed);
  else refreshJobs();
});
byMiner.addEventListener("toggle", () => {
  if (byMiner.open) ask("jobs", { ...chosen(), limit: 0, summary: 1 }).then(({ summary }) => drawSummary(summary), listFailed);
});

function choose(job) {
  chosenJob = job;
  everyJob.hidden = !job;
  timeWindow.hidden = !everyJob.hidden;
  refreshBars();
}

timeWindow.addEventListener("change", () => refreshBars());
everyJob.addEventListener("click", () => choose(undefined));
document.getElementById("jobs").addEventListener("click", ({ target }) => {
  const { serial } = target.dataset;
  if (serial === undefined) return;
  choose(listed.jobs.find((job) => String(job.serial) === serial) ?? { serial });
  document.getElementById("timeline").scrollIntoView({ block: "nearest" });
});

// The editor's page: its buttons, and what comes of them.

import { html, refill } from "../viewer/dom.js";
import { Code } from "./code.js";
import { Saving } from "./saving.js";
import { call, poll, Trouble } from "./site.js";
import { Watching } from "./watching.js";

const part = (id) => document.getElementById(id);
const addresses = part("editor").dataset;
const opened = JSON.parse(part("opened").textContent);

const saving = new Saving(opened, (more) => send(addresses.save, more), {
  saving: () => part("trouble").hidden && (part("saved").textContent = "Saving…"),
  saved() {
    part("saved").textContent = "Saved";
    part("trouble").hidden = true;
  },
  failed(trouble) {
    part("saved").textContent = "Not saved";
    part("trouble").hidden = false;
    if (part("trouble").dataset.cause === trouble.message) return;
    part("trouble").dataset.cause = trouble.message;
    const cure = " Keep this tab open: your work is still here, and is saved as soon as it can be.";
    refill(part("trouble"), "Not saved. ", explained(trouble), cure);
  },
  parted(other) {
    part("parted").querySelector("a").href = `?draft=${other}`;
    part("parted").hidden = false;
  },
});
const code = new Code({
  host: part("code"),
  bar: part("files"),
  sheet: addresses.sheet,
  opened,
  changed: () => saving.changed(),
});
const watching = new Watching(addresses.drawing, (decision) =>
  act((signal) => runTrial({ kind: "question", ...decision }, signal)),
);
if (opened.moment) watching.openMoment(opened.moment);

let action = new AbortController();
let starting = Promise.resolve(); // the last request for a trial
let lastSeed = "";
let submitting = false;

/** Post the work as it stands on the screen. */
async function send(url, more) {
  const { user, game, owner, base, limitMb } = opened;
  const work = { game, owner, base, name: part("name").value.toWellFormed(), sources: code.sources };
  if (new Blob([JSON.stringify(work)]).size > limitMb * 2 ** 20) {
    throw new Trouble("refused", `The code is larger than the limit of ${limitMb} MB. Take some out.`);
  }
  return call(url, { user, work, ...more });
}

function explained({ kind, message }) {
  const link = html("a", { href: addresses.signIn, target: "_blank" }, "Sign in again in a new tab");
  return kind === "signed-out" ? [message, " ", link, "."] : message;
}

function say(words, { error, printed, notices = [] } = {}) {
  refill(
    part("outcome"),
    html("p", {}, html("strong", {}, words)),
    error && html("pre.ed-error", { tabindex: 0 }, error),
    printed && html("pre", { tabindex: 0 }, printed),
    notices.map((notice) => html("p.muted.small", {}, notice)),
  );
}

function sayOnce(words) {
  if (part("outcome").textContent !== words) say(words);
}

const interrupted = () => sayOnce("Waiting for the site to answer…");

/** Do what a button asks, in place of whatever was under way. */
async function act(doing) {
  action.abort();
  const { signal } = (action = new AbortController());
  part("stop").hidden = true;
  saving.now();
  code.unmark();
  part("outcome").scrollIntoView({ block: "nearest" }); // on a phone it is below the window
  try {
    await doing(signal);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Trouble)) throw error;
    say(explained(error));
  } finally {
    if (!signal.aborted) part("stop").hidden = true;
  }
}

async function runTrial(terms, signal) {
  say("Starting…");
  part("stop").hidden = false;
  // One after another, or an earlier press could arrive later and replace this one.
  const start = () => (signal.throwIfAborted(), send(addresses.run, terms));
  const trial = await (starting = starting.then(start, start));
  const isLast = ({ finished, words }) => {
    if (!finished) sayOnce(words);
    return finished;
  };
  const result = await poll(trial.url, isLast, { signal, interrupted });
  say(result.words, result);
  if (result.place) code.mark(result.place, result.error.split("\n")[0]);
  if (result.seed) {
    lastSeed = result.seed;
    watching.openRun(trial, { failed: Boolean(result.error) });
  } else if (terms.kind === "match") {
    watching.close();
  }
}

function run() {
  const opponent = Number(part("opponent")?.value) || null;
  const seed = part("keep-seed").checked ? lastSeed : "";
  act((signal) => runTrial({ kind: "match", opponent, seed }, signal));
}

async function stop() {
  const trial = await starting.catch(() => null);
  if (trial) await call(`${trial.url}stop/`, {});
  say("Stopped.");
}

async function submit(signal) {
  say("Submitting…");
  const post = () => send(addresses.submit, { hand_ins: opened.handIns });
  let receipt = await post();
  while (receipt.question) {
    if (!confirm(receipt.question)) return say("Nothing was submitted.");
    opened.handIns = receipt.handIns;
    receipt = await post();
  }
  const told = (news) => [receipt.words, ` ${news} `, html("a", { href: receipt.page }, "See its page")];
  say(told("It is being checked…"));
  const isLast = ({ status }) => status !== "checking";
  const { status, error } = await poll(receipt.check, isLast, { signal, interrupted });
  const news = { active: "It is on the ladder.", standby: "It is on standby.", rejected: "It failed its check." };
  say(told(news[status]), { error });
}

part("run").addEventListener("click", run);
part("compare").addEventListener("click", () => act((signal) => runTrial({ kind: "series" }, signal)));
part("stop").addEventListener("click", () => (act(stop), part("run").focus()));
part("name").addEventListener("input", () => saving.changed());

part("submit").addEventListener("submit", (event) => {
  event.preventDefault();
  if (submitting) return;
  submitting = true;
  setTimeout(() => (submitting = false), 1000); // the second half of a double click
  act(submit);
});

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["Enter", "s"].includes(event.key)) return;
  event.preventDefault();
  if (event.key === "s") saving.now();
  else if (!event.repeat) run();
});

for (const button of document.querySelectorAll("[data-delete]")) {
  button.addEventListener("click", () => {
    if (!confirm(`${button.ariaLabel}? That cannot be undone.`)) return;
    call(button.dataset.delete, {}).then(
      () => button.parentElement.remove(),
      (trouble) => say(explained(trouble)),
    );
  });
}

// The analyst's review of a match: fetching it, and saying what it finds in each step.
// docs/analysis.md describes the data. Every point of view has the same, that of the whole table.

import { html } from "./dom.js";
import { named } from "./match.js";

const PAUSES_MS = [700, 700, 1000, 1000, 2000, 2000, ...Array(40).fill(4000)];
const LONG_PAUSE_MS = 30_000;
// The least that earns a mark, as a share of a win, and the most marks of each kind.
const NOTABLE = { luck: 0.05, loss: 0.02 };
const MOST_MARKED = 6;
const LEAST_LOSS = 0.005; // any less would be told as 0%

export const CAUTION = "The judge is a model, and can be wrong.";

/**
 * The analysis at a URL, once a worker has made it, or null if there will never be one.
 * It keeps asking until then, and gives `delayed` a sentence whenever something is wrong.
 */
export async function fetchAnalysis(url, { signal, delayed }) {
  for (let tries = 0; !signal?.aborted; tries++) {
    const response = await fetch(url, { signal }).catch(() => null);
    const analysis = response?.status === 200 && (await response.json().catch(() => null));
    if (analysis) return analysis;
    if ([400, 404, 410].includes(response?.status)) break;
    if (response?.status !== 202) delayed("The review could not be had. This page keeps asking.");
    else if (tries >= PAUSES_MS.length) delayed("The review is waiting for a free worker.");
    await new Promise((resume) => setTimeout(resume, PAUSES_MS[tries] ?? LONG_PAUSE_MS));
  }
  return null;
}

/** Give each frame seat 0's `chance`, its step's row of the analysis, and a `moment` if it is big. */
export function addReview(match, { start, steps, score, summary }) {
  const { frames, played } = match;
  frames[0].chance = start;
  for (const frame of frames.slice(1, -1)) {
    const { value, ...row } = steps[(played?.[frame.index - 1] ?? frame.index) - 1];
    Object.assign(frame, row, { chance: value });
  }
  frames.at(-1).chance = score;

  const biggest = (kind, least) => {
    const size = (frame) => Math.abs(frame[kind] ?? 0);
    return frames.filter((frame) => size(frame) >= least).sort((a, b) => size(b) - size(a));
  };
  for (const [kind, least] of Object.entries(NOTABLE)) {
    for (const frame of biggest(kind, least).slice(0, MOST_MARKED))
      frame.moment = { kind, seat: kind === "loss" ? frame.actor : Number(frame.luck < 0) };
  }
  const costly = biggest("loss", LEAST_LOSS);
  const worst = [0, 1].map((seat) => costly.find(({ actor }) => actor === seat));
  for (const frame of worst) if (frame) frame.moment = { kind: "worst", seat: frame.actor };
  // Whose worst decision is offered: the seat that looks on, or else the loser.
  const whose = match.seat ?? (score === 0.5 ? (costly[0]?.actor ?? 0) : score);
  match.review = { ready: true, summary, worst, whose };
}

/** The better move of a frame, as a stage takes it. A rival's would tell its secrets. */
export function betterMove(match, { actor, loss, moment, best, preview }) {
  const matters = loss >= NOTABLE.loss || moment?.kind === "worst";
  return matters && (match.seat ?? actor) === actor ? { seat: actor, action: best, preview } : null;
}

export function betterInWords(match, { loss, better }) {
  return [html("b", {}, `Better by ${percent(loss)}% chance: `), named(match, better)];
}

/** Who is more likely to win, with `{0}` or `{1}` for the name. */
export function chanceInWords({ chance }) {
  return `{${Number(chance < 0.5)}} has ${percent(Math.max(chance, 1 - chance))}% chance`;
}

/** What the review says of a frame, for its caption. */
export function finding(match, frame) {
  const { ready, note, summary } = match.review;
  if (!ready) return note ?? "The analyst is working out the chances…";
  if (frame.ends) return named(match, summary);
  const standing = named(match, chanceInWords(frame));
  if (!frame.index) return [standing, ` of winning. ${CAUTION}`];
  const ofFavourite = ({ chance }) => percent(frame.chance < 0.5 ? 1 - chance : chance);
  const jump = ofFavourite(frame) - ofFavourite(match.frames[frame.index - 1]);
  const cause = frame.luck === undefined ? "play" : "luck";
  return [standing, jump ? `: ${jump > 0 ? "+" : ""}${jump}% by ${cause}.` : "."];
}

const percent = (share) => Math.round(100 * share);

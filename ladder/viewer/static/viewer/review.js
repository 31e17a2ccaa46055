// The analyst's review of a match: fetching it, and saying what it finds in each step.
// docs/analysis.md describes the data.

import { html, refill } from "./dom.js";
import { named } from "./match.js";

const PAUSES_MS = [700, 700, 1000, 1000, 2000, 2000, ...Array(40).fill(4000)];
// The least that earns a mark, as a share of a win, and the most marks of each kind.
const NOTABLE = { luck: 0.05, loss: 0.02 };
const MOST_MARKED = 8;

export const CAUTION = "The judge is a model, and can be wrong.";

/** The analysis at a URL, once a worker has made it. Throws if that takes too long. */
export async function fetchAnalysis(url, signal) {
  for (const pause of PAUSES_MS) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (response.status !== 202) return response.json();
    await new Promise((resume) => setTimeout(resume, pause));
  }
  throw new Error("no worker was free");
}

/** Give each frame seat 0's `chance`, the step's `luck` or `loss`, and a `moment` if it is big. */
export function addReview(match, analysis) {
  const { frames } = match;
  frames[0].chance = analysis.start;
  analysis.steps.forEach(({ value, luck, loss, best }, step) =>
    Object.assign(frames[step + 1], { chance: value, luck, loss, best }),
  );
  frames.at(-1).chance = analysis.score;
  for (const [kind, least] of Object.entries(NOTABLE)) {
    const size = (frame) => Math.abs(frame[kind] ?? 0);
    const notable = frames.filter((frame) => size(frame) >= least);
    for (const frame of notable.sort((a, b) => size(b) - size(a)).slice(0, MOST_MARKED))
      frame.moment = { kind, seat: kind === "loss" ? frame.actor : Number(frame.luck < 0) };
  }
  match.review = { ready: true, score: analysis.score, luck: analysis.luck };
}

/** The lines under the graph. */
export function reviewNote(match) {
  const node = html("p.rv-review");
  return { node, show: (frame) => refill(node, words(match, frame)) };
}

/** Who is more likely to win, with `{0}` or `{1}` for the name. */
export function chanceInWords({ chance }) {
  const percent = Math.round(100 * Math.max(chance, 1 - chance));
  return percent === 50 ? "Even chances" : `{${Number(chance < 0.5)}} ${percent}%`;
}

function words(match, frame) {
  const { ready, problem } = match.review;
  if (problem) return `There is no review of this match now: ${problem}.`;
  if (!ready) return "The analyst is working out the chances…";
  if (frame.ends) return named(match, summary(match));
  return [html("b", {}, named(match, chanceInWords(frame)), ". "), finding(match, frame)];
}

function finding(match, { index, luck, loss, best, actor }) {
  if (!index) return `A point is 1% of a win. ${CAUTION}`;
  if (Math.abs(luck) >= 0.005)
    return named(match, `Luck gave {${Number(luck < 0)}} ${points(Math.abs(luck))}.`);
  if (loss >= 0.005)
    return [
      named(match, `That cost {${actor}} ${points(loss)}. The judge prefers `),
      html("code", {}, best),
      ".",
    ];
  return loss === undefined ? "" : "The judge finds no fault.";
}

function summary({ frames, review, seat }) {
  const side = Number(review.score < 0.5);
  const lead = Math.round(100 * Math.abs(review.score - 0.5));
  const luck = Math.round(100 * (side ? -review.luck : review.luck));
  const lost = (actor) =>
    frames.reduce((sum, frame) => sum + (frame.actor === actor ? (frame.loss ?? 0) : 0), 0);
  const given = (seat === null ? [0, 1] : [seat]).map((each) => `{${each}} ${points(lost(each))}`);
  return (
    `{${side}} ${lead ? "went from 50% to 100%" : "drew"}: ${signed(luck)} by luck, ` +
    `${signed(lead - luck)} by play. Given away: ${given.join(", ")}.`
  );
}

function points(share) {
  const count = Math.round(100 * share);
  return `${count} ${count === 1 ? "point" : "points"}`;
}

function signed(number) {
  return `${number < 0 ? "−" : "+"}${Math.abs(number)}`;
}

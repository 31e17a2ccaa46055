// After a loss: the person's worst decision, in words and on the table's own board.

import { html, refill } from "../viewer/dom.js";
import { loadMatch, named } from "../viewer/match.js";
import { addReview, betterInWords, betterMove, fetchAnalysis } from "../viewer/review.js";

/** A node that fills itself. `draw(frame, move)` shows a move, and `draw()` the ending again. */
export function worstDecision({ analysisUrl, framesUrl, draw }) {
  const node = html("div.tb-worst", { role: "status" }, "The analyst is looking for your worst decision…");
  const say = (words) => refill(node, words);

  async function fill() {
    const analysis = await fetchAnalysis(analysisUrl, { delayed: say });
    if (!analysis) return node.remove();
    const match = await loadMatch(framesUrl);
    addReview(match, analysis);
    const frame = match.review.worst[match.seat];
    const summary = html("p.tb-summary", {}, named(match, analysis.summary));
    if (!frame) return say([summary, html("p", {}, "The judge finds no fault in your decisions.")]);

    let isShown = false;
    const toggle = html("button.rv-link", { type: "button", click: flip }, "Show it on the board");
    function flip() {
      isShown = !isShown;
      toggle.textContent = isShown ? "Show the ending" : "Show it on the board";
      if (isShown) draw(match.frames[frame.index - 1], betterMove(match, frame));
      else draw();
    }
    say([
      html("p", {}, html("b", {}, `Your worst decision (${frame.chapter}): `), named(match, frame.words)),
      html("p.rv-advice", {}, betterInWords(match, frame), " ", toggle),
      summary,
    ]);
  }

  fill().catch(() => say("The review could not be had. It is in the replay too."));
  return node;
}

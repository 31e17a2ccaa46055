// The review's part of a caption: how the step moved the chance, and any better move.

import { html, refill } from "./dom.js";
import { betterInWords, betterMove, finding } from "./review.js";

/** `showBetter(yes)` puts the better move on the board, or takes it off. */
export function findings(match, showBetter) {
  let isShown = false;
  const [standing, better] = [html("p"), html("span")];
  const toggle = html("button.rv-link", { type: "button", click: () => showBetter(!isShown) });
  const advice = html("p.rv-advice", {}, better, " ", toggle);
  return {
    node: match.review && html("div.rv-review", {}, standing, advice),
    show(frame, withBetter) {
      if (!match.review) return;
      isShown = withBetter;
      refill(standing, finding(match, frame));
      advice.hidden = !betterMove(match, frame);
      refill(better, !advice.hidden && betterInWords(match, frame));
      toggle.textContent = isShown ? "Show what was played" : "Show it on the board";
    },
  };
}

// The review's parts of a replay: what it says under a caption, and its buttons.

import { html, refill } from "./dom.js";
import { named } from "./match.js";
import { betterInWords, betterMove, finding } from "./review.js";

/** How the step moved the chance, and any better move. `showBetter(yes)` puts that on the board. */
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

/** They lead through the lucky and costly moments. A match without a review gets none. */
export function momentButtons({ toMoment, toWorst }) {
  const button = (click, attributes, words) =>
    html("button.rv-tool", { type: "button", click, ...attributes }, words);
  const step = (direction, name, words) =>
    button(() => toMoment(direction), { "aria-label": name, title: name }, words);
  const worst = button(toWorst, { class: "rv-tool rv-to-worst" });
  const buttons = [step(-1, "Previous big moment", "‹"), worst, step(1, "Next big moment", "›")];
  const node = html("div.rv-moments", { role: "group", "aria-label": "Review" }, buttons);
  return {
    node,
    draw(match) {
      const { ready, whose, worst: frames } = match.review ?? {};
      node.hidden = !match.review;
      for (const each of buttons) each.disabled = !ready;
      worst.disabled = !frames?.[whose];
      refill(worst, ready ? named(match, `{${whose}}'s worst decision`) : "Worst decision");
    },
  };
}

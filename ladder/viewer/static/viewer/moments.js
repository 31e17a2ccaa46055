// The buttons that lead through a review's lucky and costly moments.

import { html, refill } from "./dom.js";
import { named } from "./match.js";

/** `toMoment(direction)` and `toWorst()` do the moving. A match without a review gets no buttons. */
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

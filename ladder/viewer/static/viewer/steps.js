// The list of all steps, with what the reader's own bots printed, and their tracebacks.

import { html } from "./dom.js";
import { named, nameOf } from "./match.js";

export function stepList(match, playhead) {
  const printed = match.frames.map(() => []);
  for (const { seat, prints } of match.reports) {
    for (const [index, text] of prints) {
      printed[index].push(
        html(`pre.rv-print.rv-seat-${seat}`, { title: `Printed by ${match.names[seat]}` }, text),
      );
    }
  }

  const items = match.frames.map((frame) =>
    html(
      frame.marks.length ? "li.rv-notable" : "li",
      {},
      frame.opens && html("p.rv-turn", {}, frame.chapter),
      // The arrow keys walk the steps, so the list is one stop for Tab and not hundreds.
      html(
        "button",
        { type: "button", tabindex: -1, title: frame.step, click: () => playhead.go(frame.index) },
        html("span.rv-number", {}, frame.step && frame.index),
        html("span", {}, named(match, frame.words)),
      ),
      printed[frame.index],
    ),
  );
  const node = html("ol.rv-steps", { tabindex: 0, "aria-label": "Steps" }, items);

  let current;
  return {
    node,
    show(frame) {
      current?.removeAttribute("aria-current");
      current = items[frame.index];
      current.setAttribute("aria-current", "step");
      // scrollIntoView would also drag the page away from the board.
      node.scrollTop =
        current.offsetTop - Math.max(0, node.clientHeight - current.offsetHeight) / 2;
    },
  };
}

export function failures(match) {
  return html(
    "div.rv-failures",
    {},
    match.reports
      .filter(({ error }) => error)
      .map(({ seat, error }) =>
        html(
          "section.rv-failure",
          {},
          html("h2", {}, "Why ", nameOf(match, seat), " failed"),
          html("pre", { tabindex: 0 }, error),
          html("p", {}, "Only the bot's owner sees this."),
        ),
      ),
  );
}

// What stands round the board: each player's panel, and the steps so far.

import { html, refill } from "../viewer/dom.js";
import { named, nameOf } from "../viewer/match.js";

export function playerPanel(match, drawing, seat) {
  const own = seat === match.seat;
  // A plain board speaks of seats by number, as in "scores: [9, 0]".
  const you = drawing.tray || match.names.length === 1 ? "you" : `you, seat ${seat}`;
  const names = match.names.length > 2 ? match.short_names : match.names;
  const tray = html("div.rv-tray");
  const finish = html("b.tb-outcome");
  const node = html(
    `div.tb-player${own ? ".tb-near" : ""}.rv-seat-${seat}`,
    {},
    html("p", {}, nameOf(match, seat, names), own && html("span.badge", {}, you), finish),
    tray,
  );
  return {
    node,
    show(frame, acting, outcome) {
      finish.textContent = outcome?.badge ?? "";
      node.classList.toggle("tb-acting", acting);
      // A tray seldom changes, and takes long to lay out.
      const next = html("div.rv-tray", {}, drawing.tray?.(frame, seat, match.facts));
      if (!next.isEqualNode(tray)) refill(tray, [...next.childNodes]);
    },
  };
}

export function stepList(match) {
  const node = html("ol.tb-steps", { tabindex: 0, "aria-label": "The steps so far" });
  const toNewest = () => (node.scrollTop = node.scrollHeight);
  new ResizeObserver(toNewest).observe(node);
  return {
    node,
    /** Returns the frames that were not listed before. */
    extendTo(index) {
      const frames = match.frames.slice(node.children.length, index + 1);
      for (const { chapter, words, marks, index: number } of frames) {
        const opens = chapter !== match.frames[number - 1]?.chapter;
        node.append(
          html(
            marks.length ? "li.tb-notable" : "li",
            {},
            opens && html("b", {}, chapter),
            html("p", {}, named(match, words)),
          ),
        );
      }
      if (frames.length) toNewest();
      return frames;
    },
  };
}

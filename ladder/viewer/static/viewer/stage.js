// The board, drawn by the game's own module, and the caption that goes with it.
//
// docs/adding-a-game.md says where a drawing goes. Of its exports, VIEW_BOX and draw are required:
//   VIEW_BOX                            the size of the board
//   scenery(facts)                      SVG nodes that never change
//   draw(frame, before, motion, facts)  SVG nodes for one frame; `before` is the frame before it
//   tray(frame, seat, facts)            HTML nodes: what a seat has off the board
//   describe(frame, facts)              the position as sentences, for a screen reader
//   drawMove(frame, move, facts)        SVG nodes that show `{seat, action, preview}` on that frame
//   loadAsk()                           how a person plays on it. See asking.js.
// `facts.names` has the players' short names. At a table, `facts.near` is the seat of the person who
// looks at the board.

import { html, refill, svg } from "./dom.js";
import { named, plain, scoreText } from "./match.js";
import { Motion } from "./motion.js";

const SAVINGS = ["rv-small", "rv-no-hint", "rv-no-odds"];

export function stage(match, drawing) {
  const layer = svg("g");
  const board = svg(
    "svg.rv-board",
    { viewBox: drawing.VIEW_BOX, role: "img" },
    drawing.scenery?.(match.facts),
    layer,
  );
  const result = html("p.rv-result", { hidden: "" });
  return {
    node: html("div.rv-stage", {}, board, result),
    /** With a `move`, that is drawn over the frame as one that could be made. */
    show(frame, duration, move) {
      result.hidden = !frame.ends;
      refill(result, frame.ends && named(match, verdict(match)));
      const before = match.frames[frame.index - 1] ?? frame;
      refill(
        layer,
        drawing.draw(frame, before, new Motion(duration), match.facts),
        move && svg("g.rv-better", {}, drawing.drawMove?.(frame, move, match.facts)),
      );
      const position = drawing.describe?.(frame, match.facts).join(" ") ?? "";
      board.setAttribute("aria-label", plain(match, `The board of ${match.title}. ${position}`));
    },
  };
}

function verdict({ finishes, ranked_by, winner }) {
  if (ranked_by === "score") {
    if (winner === null) return "The match is over";
    return `{${winner}} scores ${scoreText(finishes[winner].score)}`;
  }
  if (winner !== null) return `{${winner}} wins`;
  if (finishes.every(({ forfeit }) => forfeit)) return "Nobody finished";
  return finishes.every(({ place }) => place === 1) ? "A draw" : "First place is shared";
}

/** `review` is a node for what the analyst says. */
export function caption(match, review) {
  const heading = html("p.rv-chapter");
  const words = html("p.rv-words", { "aria-atomic": "true" });
  const hint = html("p.rv-hint");
  const stakes = html("div.rv-odds");
  const node = html("div.rv-caption", {}, heading, words, review, hint, stakes);
  return {
    node,
    show(frame, playing) {
      // A step a second is too much to have read aloud.
      words.setAttribute("aria-live", playing ? "off" : "polite");
      const steps = match.frames.length - 2;
      const cost = frame.ms === undefined ? "" : ` · ${frame.ms.toFixed(1)} ms`;
      refill(
        heading,
        html("b", {}, frame.chapter),
        frame.step && `Step ${frame.index} of ${steps}${cost}`,
      );
      refill(words, named(match, frame.words));
      refill(hint, match.hints[frame.hint]);
      refill(stakes, frame.odds && odds(match, frame.odds));
      // What happened comes first: where room is short, the letters shrink, then the rule and the odds go.
      node.classList.remove(...SAVINGS);
      for (const saving of SAVINGS) if (node.scrollHeight > node.clientHeight) node.classList.add(saving);
    },
  };
}

function odds(match, [question, ...outcomes]) {
  const possible = outcomes.filter(([, percent]) => percent !== "0%");
  const shares = possible.map(([, , probability, seat]) => {
    const share = html(`span.rv-seat-${seat ?? "none"}`);
    share.style.flexGrow = probability * 100;
    return share;
  });
  return [
    html("p", {}, named(match, question)),
    html("div.rv-odds-bar", {}, shares),
    html(
      "ul",
      {},
      possible.map(([label, percent]) =>
        html("li", {}, html("b", {}, percent), " ", named(match, label)),
      ),
    ),
  ];
}

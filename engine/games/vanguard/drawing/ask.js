// A person's choices in Vanguard: a pairing of the dice, and then to roll or to stop.

import { choice, target } from "../../asking.js";
import { die } from "../../dice.js";
import { at, html, icon, svg } from "../../dom.js";
import { arrange } from "./arrange.js";
import { COLUMN, ROW, spot } from "./field.js";

export function ask(turn) {
  const { phase } = turn.frame.board;
  if (phase === "setup") return arrange(turn);
  if (!turn.actions.length) return null;
  return phase === "advance" ? pairings(turn) : rollOrStop(turn);
}

function pairings(turn) {
  const options = turn.actions.map((action, index) => pairing(turn, action, index + 1));
  return {
    question: options.length > 1 ? "Choose how to pair the dice." : "Only one pairing can move.",
    controls: html("div.vg-pairings", {}, options.map(({ button }) => button)),
    targets: options.map(({ rings }) => rings),
    hint: turn.frame.board.markers.length ? "advance" : "dice",
  };
}

/** A button, and a ring where each marker would land. Pointing at one lights up both. */
function pairing({ previews, seat, facts, play }, action, number) {
  const { dice, sums, markers, risk } = previews[action];
  const light = (lit) => () => {
    for (const node of [button, rings]) node.classList.toggle("vg-lit", lit);
  };
  const shared = {
    "data-option": number,
    click: () => play(action),
    pointerenter: light(true),
    pointerleave: light(false),
  };
  const columns = sums.join(" and ");
  const button = choice(
    {
      name: action,
      key: `${number}`,
      "aria-label": `Advance ${columns}. The next roll would have a risk of ${risk}.`,
      ...shared,
    },
    html(
      "span.vg-sums",
      {},
      sums.map((sum, pair) =>
        html(
          "span",
          {},
          html("b", {}, sum),
          icon(
            "-22 -22 88 46",
            [0, 1].map((side) => at({ x: side * 44, y: 0 }, die(dice[pair * 2 + side], seat))),
          ),
        ),
      ),
    ),
    html("small", {}, `then ${risk === "0%" ? "no" : risk} risk`),
  );
  const rings = target(
    { name: `Move to the rings in ${columns}`, tabindex: -1, ...shared },
    markers.map(({ column, progress }) => at(spot(facts, column, seat, progress), ring(number))),
  );
  return { button, rings };
}

const ring = (number) => [
  svg("rect.vg-reach", { x: -COLUMN / 2, y: -ROW, width: COLUMN, height: 2 * ROW }),
  svg("circle.vg-ring", { r: 22 }),
  at({ x: -19, y: -17 }, svg("circle.vg-option", { r: 12 }), svg("text.vg-number", {}, number)),
];

function rollOrStop({ frame, play }) {
  const [, risk] = frame.odds.at(-1);
  const stake = frame.board.markers.reduce((sum, [, , gain]) => sum + gain, 0);
  const spaces = `${stake} ${stake === 1 ? "space" : "spaces"}`;
  const button = (action, title, detail) =>
    choice(
      { name: action, key: title[0], click: () => play(action) },
      html("b", {}, title),
      html("small", {}, detail),
    );
  const meter = html("div.vg-risk", { "aria-hidden": "true" });
  meter.style.setProperty("--risk", risk);
  return {
    question: "Roll again, or stop?",
    controls: html(
      "div.vg-decision",
      {},
      button("roll", "Roll", risk === "0%" ? "no risk" : `${risk} risk of a bust`),
      button("stop", "Stop", `keep ${spaces}`),
      meter,
    ),
    hint: "bust",
  };
}

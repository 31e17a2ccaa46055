// Draws Nine Nations, on its own map or on a variant's. The board comes from story_board.py.

import { at, svg } from "../dom.js";
import { HEIGHT, WIDTH } from "./drawing/map.js";
import * as original from "./drawing/original.js";
import { titled } from "./drawing/pieces.js";
import * as variant from "./drawing/variant.js";

export const VIEW_BOX = `0 0 ${WIDTH} ${HEIGHT}`;

let map; // one page shows one map

export function scenery(facts) {
  map = facts.borders ? variant : original;
  return map.scenery(facts);
}

export const draw = (...moment) => map.draw(...moment);
export const tray = (...moment) => map.tray(...moment);

export async function loadAsk() {
  const { askOn } = await import("./drawing/ask.js");
  return (turn) => askOn(map.targets(), turn);
}

/** The countries that an action names, with an arrow between two, under the name of its card. */
export function drawMove(_frame, { seat, action }) {
  const { shapes, route } = map.targets();
  const [card, ...words] = action.split(" ");
  const [from, to] = words.filter((word) => word in shapes);
  const tag = [svg("rect", { x: -80, y: -20, width: 160, height: 40, rx: 20 }), svg("text", {}, titled(card))];
  return [
    [from, to].map((name) => name && svg("path.rv-ring", { d: shapes[name] })),
    to && route?.({ from, to, side: card === "repel" ? 1 - seat : seat, card }),
    at({ x: WIDTH / 2, y: 22 }, svg("g.rv-tag", {}, tag)),
  ];
}

export function describe({ board }) {
  return Object.entries(board.countries).map(([name, [units, owner]]) => {
    const present = units.flatMap((count, seat) => (count ? [`{${seat}} has ${count}`] : []));
    return `${titled(name)}: ${owner === null ? present.join(", ") || "empty" : `claimed by {${owner}}`}.`;
  });
}

// Draws Nine Nations, on its own map or on a variant's. The board comes from story_board.py.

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

export function describe({ board }) {
  return Object.entries(board.countries).map(([name, [units, owner]]) => {
    const present = units.flatMap((count, seat) => (count ? [`{${seat}} has ${count}`] : []));
    return `${titled(name)}: ${owner === null ? present.join(", ") || "empty" : `claimed by {${owner}}`}.`;
  });
}

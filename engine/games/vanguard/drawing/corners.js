// The corners beside the rhombus: dice, duels and the count of arrivals.

import { die, lostSign } from "../../dice.js";
import { at, svg } from "../../dom.js";
import { campCorner, diceCorner } from "./field.js";
import { piece } from "./pieces.js";

const panel = (kind) =>
  svg(`rect.vg-panel${kind}`, { x: -96, y: -56, width: 192, height: 118, rx: 14 });

export function camp(seat, points, facts) {
  const total = points === null ? "?" : `${points}`.replace("-", "−");
  return at(
    campCorner(facts, seat),
    svg(
      `g.rv-seat-${seat}`,
      {},
      panel(".vg-camp"),
      svg("text.vg-heading", { x: -84, y: -34 }, "Arrived"),
      svg("text.vg-points", { x: 84, y: -34 }, `${total} ${Math.abs(points) === 1 ? "pt" : "pts"}`),
    ),
  );
}

export function dice({ scene, step }, seat, motion, facts) {
  const faces = step === "roll" ? [0, 0, 0, 0] : scene.dice;
  if (!faces) return null;
  const busted = "bust" in scene;
  const drawn = faces.map((face, index) => {
    const pair = index >> 1;
    const loose = { x: (index - 1.5) * 45, y: scene.sums || busted ? -20 : 2 };
    const paired = { x: (pair ? 47 : -47) + (index % 2 ? 21 : -21), y: -20 };
    if (!scene.sums)
      return at(loose, motion.tumble(die(face, seat), index % 2 ? 1 : -1, index * 0.05, 0.55));
    const node = at(paired, die(face, seat));
    if (pair >= scene.sums.length) node.classList.add("vg-unused");
    return motion.travel(node, [{ ...loose, y: 2 }, paired], 0, 0.4);
  });
  return at(
    diceCorner(facts, seat),
    panel(busted ? ".vg-busted" : ""),
    drawn,
    scene.sums?.map((sum, pair) =>
      at(
        { x: pair ? 47 : -47, y: 33 },
        motion.pop(
          svg("g", {}, svg("circle.vg-middle", { r: 19 }), svg("text.vg-column", {}, sum)),
          0.2,
          0.6,
        ),
      ),
    ),
    busted && at({ x: 0, y: 34 }, motion.pop(svg("text.vg-bust", {}, "BUST"), 0.5, 0.8)),
  );
}

/** Each duel's two pieces, large, as they went into it. */
export function duels(pairs, seat, motion, facts) {
  if (!pairs.length) return null;
  const scale = [1.35, 1, 0.72][pairs.length - 1];
  const rows = pairs.map((pair, row) =>
    at(
      { x: 0, y: 4 + ((row - (pairs.length - 1) / 2) * 108) / pairs.length, scale },
      svg("path.vg-swords", { d: "M-10 10 10-11M10 10-10-11M-10 3l7 7M10 3l-7 7" }),
      pair.map(({ lost, ...fighter }) => {
        const x = fighter.seat ? 38 : -41;
        const node = at(
          { x, y: 0 },
          piece(fighter, facts),
          lost && at({ x: -14, y: -14 }, motion.pop(lostSign(), 0.55, 0.7)),
        );
        return motion.travel(
          node,
          [
            { x, y: 0 },
            { x: x / 2, y: 0 },
            { x, y: 0 },
          ],
          0.3,
          0.6,
        );
      }),
    ),
  );
  return at(diceCorner(facts, seat), panel(""), rows);
}

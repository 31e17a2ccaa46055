// The strip of sea below the map, where cards are laid and dice are thrown.

import { die, lostSign } from "../../dice.js";
import { at, svg } from "../../dom.js";
import { conflictCard, conflictPile, inPileSign, tacticCard } from "./pieces.js";

const Y = 636;
const [PILE, CONFLICT, TACTIC] = [64, 166, 656].map((x) => ({ x, y: Y }));
const DICE = { left: 262, width: 440 };

export function table({ board, scene }, motion) {
  const drawn = scene.conflict && at(CONFLICT, conflictCard(scene.conflict));
  if (drawn && !scene.dice)
    motion.travel(drawn, [PILE, { x: 115, y: Y - 24, scale: 1.2 }, CONFLICT], 0, 0.4);
  return [
    at(PILE, conflictPile(board.conflict_pile.length)),
    drawn || at({ x: 126, y: Y }, inPileSign(), svg("text.nn-key", { x: 19 }, "still in the pile")),
    scene.dice ? dice(scene, motion) : compass(),
    scene.card && at(TACTIC, motion.pop(tacticCard(scene.card, scene.seat), 0, 0.4)),
  ];
}

/** Seat 0's dice over seat 1's, highest first, so that each stands against the one it meets. */
function dice({ dice: rolls, losers }, motion) {
  const pitch = Math.min(54, DICE.width / Math.max(...rolls.map((roll) => roll.length)));
  const thrower = rolls[1].length ? 1 : 0;
  return rolls.map((roll, seat) =>
    roll.map((face, index) => {
      const cube = die(face, seat);
      if (seat === thrower) motion.tumble(cube, index % 2 ? 1 : -1, 0, 0.45);
      const lost =
        losers[index] === seat &&
        at({ x: 18, y: seat ? 17 : -17 }, motion.pop(lostSign(), 0.5, 0.7));
      return at(
        { x: DICE.left + index * pitch, y: Y + (seat ? 26 : -26), scale: pitch / 50 },
        cube,
        lost,
      );
    }),
  );
}

function compass() {
  return at(
    { x: 450, y: Y + 4 },
    svg(
      "g.nn-compass",
      {},
      svg("circle", { r: 24 }),
      svg("path", { d: "M0-38 6-6 38 0 6 6 0 38-6 6-38 0-6-6z" }),
      svg("path.nn-compass-shade", { d: "M0 0v-38L6-6zh38L6 6zv38L-6 6zh-38L-6-6z" }),
    ),
  );
}

// Where things are on the board. The near seat marches up it, and the far seat down.

import { at, svg } from "../../dom.js";

export const [WIDTH, HEIGHT] = [690, 670];
export const [COLUMN, ROW] = [61, 43];

export const isFar = ({ near = 0 }, seat) => seat !== near;

export function spot(facts, column, seat, progress) {
  const fromMiddle = ((facts.lengths[column] + 1) / 2 - progress) * (isFar(facts, seat) ? -1 : 1);
  return { x: WIDTH / 2 + (column - 7) * COLUMN, y: HEIGHT / 2 + ROW * fromMiddle };
}

/** The place of a seat's nth arrived piece, in the corner that it marches towards. */
export function campSpot(facts, seat, index) {
  const { x, y } = campCorner(facts, seat);
  return { x: x - 76 + (index % 6) * 30, y: y + 1 + Math.floor(index / 6) * 35, scale: 0.64 };
}

export const campCorner = (facts, seat) =>
  isFar(facts, seat) ? { x: 99, y: HEIGHT - 70 } : { x: WIDTH - 99, y: 64 };

/** The middle of the corner in which a seat throws its dice. */
export const diceCorner = (facts, seat) =>
  isFar(facts, seat) ? { x: 99, y: 64 } : { x: WIDTH - 99, y: HEIGHT - 70 };

export function scenery(facts) {
  const columns = Object.keys(facts.lengths).map(Number);
  const edge = (seat) => columns.map((column) => spot(facts, column, seat, 1));
  const outline = [...edge(0), ...edge(1).reverse()].map(({ x, y }) => `${x},${y}`).join(" ");
  return [
    svg("polygon.vg-verge", { points: outline }),
    svg("polygon.vg-field", { points: outline, "data-near": facts.near }),
    columns.map((column) => lane(facts, column)),
  ];
}

function tuft({ x, y }) {
  return at(
    { x: x + COLUMN / 2, y: y + ROW / 2 },
    svg("path.vg-tuft", { d: "M-4 4-6-2M0 4v-9M4 4l2-6" }),
  );
}

function lane(facts, column) {
  const gates = [0, 1].map((seat) => spot(facts, column, seat, 0));
  const spaces = Array.from({ length: facts.lengths[column] }, (_, index) =>
    spot(facts, column, 0, index + 1),
  );
  return [
    column < 12 &&
      spaces
        .filter(
          (_, index) => (index + column * 2) % 3 === 0 && index > 0 && index < spaces.length - 1,
        )
        .map(tuft),
    svg("line.vg-road", { x1: gates[0].x, x2: gates[1].x, y1: gates[0].y, y2: gates[1].y }),
    spaces.map((space) =>
      space.y === HEIGHT / 2
        ? at(space, svg("circle.vg-middle", { r: 17 }), svg("text.vg-column", {}, column))
        : svg("circle.vg-space", { cx: space.x, cy: space.y, r: 13 }),
    ),
    gates.map((gate, seat) =>
      at(
        gate,
        svg(
          `g.vg-gate.rv-seat-${seat}`,
          {},
          svg("path", {
            d: "M-17 17v-32h7.5v5h5.7v-5h7.6v5h5.7v-5H17v32z",
            transform: isFar(facts, seat) ? "scale(1 -1)" : null,
          }),
          svg("text", { y: isFar(facts, seat) ? -3 : 4 }, column),
        ),
      ),
    ),
  ];
}

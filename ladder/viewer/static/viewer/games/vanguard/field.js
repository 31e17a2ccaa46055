// Where things are on the board. Seat 0 marches up it, and seat 1 down.

import { at, svg } from "../../dom.js";

export const [WIDTH, HEIGHT] = [690, 670];
const [COLUMN, ROW] = [61, 43];

export function spot(lengths, column, seat, progress) {
  const fromMiddle = (lengths[column] + 1) / 2 - progress;
  return { x: WIDTH / 2 + (column - 7) * COLUMN, y: HEIGHT / 2 + (seat ? -ROW : ROW) * fromMiddle };
}

/** The place of a seat's nth arrived piece, in the corner that it marches towards. */
export function campSpot(seat, index) {
  const { x, y } = campCorner(seat);
  return { x: x - 76 + (index % 6) * 30, y: y + 1 + Math.floor(index / 6) * 35, scale: 0.64 };
}

export const campCorner = (seat) => (seat ? { x: 99, y: HEIGHT - 70 } : { x: WIDTH - 99, y: 64 });

/** The middle of the corner in which a seat throws its dice. */
export const diceCorner = (seat) => (seat ? { x: 99, y: 64 } : { x: WIDTH - 99, y: HEIGHT - 70 });

export function scenery({ lengths }) {
  const columns = Object.keys(lengths).map(Number);
  const edge = (seat) => columns.map((column) => spot(lengths, column, seat, 1));
  const outline = [...edge(0), ...edge(1).reverse()].map(({ x, y }) => `${x},${y}`).join(" ");
  return [
    svg("polygon.vg-verge", { points: outline }),
    svg("polygon.vg-field", { points: outline }),
    columns.map((column) => lane(lengths, column)),
  ];
}

function tuft({ x, y }) {
  return at(
    { x: x + COLUMN / 2, y: y + ROW / 2 },
    svg("path.vg-tuft", { d: "M-4 4-6-2M0 4v-9M4 4l2-6" }),
  );
}

function lane(lengths, column) {
  const [bottom, top] = [0, 1].map((seat) => spot(lengths, column, seat, 0));
  const spaces = Array.from({ length: lengths[column] }, (_, index) =>
    spot(lengths, column, 0, index + 1),
  );
  return [
    column < 12 &&
      spaces
        .filter(
          (_, index) => (index + column * 2) % 3 === 0 && index > 0 && index < spaces.length - 1,
        )
        .map(tuft),
    svg("line.vg-road", { x1: top.x, x2: top.x, y1: top.y, y2: bottom.y }),
    spaces.map((space) =>
      space.y === HEIGHT / 2
        ? at(space, svg("circle.vg-middle", { r: 17 }), svg("text.vg-column", {}, column))
        : svg("circle.vg-space", { cx: space.x, cy: space.y, r: 13 }),
    ),
    [bottom, top].map((gate, seat) =>
      at(
        gate,
        svg(
          `g.vg-gate.rv-seat-${seat}`,
          {},
          svg("path", {
            d: "M-17 17v-32h7.5v5h5.7v-5h7.6v5h5.7v-5H17v32z",
            transform: seat ? "scale(1 -1)" : null,
          }),
          svg("text", { y: seat ? -3 : 4 }, column),
        ),
      ),
    ),
  ];
}

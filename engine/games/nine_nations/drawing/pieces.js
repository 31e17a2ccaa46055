// Units, flags, arrows and cards.

import { at, svg } from "../../dom.js";
import { middleOf, SHAPES } from "./map.js";

// Seat 0's units are pawns and seat 1's are towers.
const UNITS = [
  "M-3.5-3a6 6 0 1 1 7 0Q4 4 9 8v4H-9V8q5-4 5.5-11z",
  "M-8-13h4v3h2v-3h4v3h2v-3h4v7L5.5-3.5V5L9 8v4H-9V8l3.5-3v-8.5L-8-6z",
];

const EMBLEMS = {
  reinforce: "M12 3l8 3v6q0 6-8 9.5Q4 18 4 12V6zM12 8v8M8 12h8",
  march: "M3 12h17M14 6l6 6-6 6M4 7h4M4 17h4",
  airlift: "M3 11a9 8.5 0 0 1 18 0zM3 11l7.5 7M21 11l-7.5 7M12 11v7M10 18h4v4h-4z",
  strike: "M12 5a7 7 0 1 0 .01 0zM12 2v6M12 16v6M2 12h6M16 12h6",
  repel: "M4 4v16M8 7q4 5 0 10M13 12h8M17 8l4 4-4 4",
  subvert: "M4 10a8 8 0 0 1 15-2M20 3v5h-5M20 14a8 8 0 0 1-15 2M4 21v-5h5",
};

export const titled = (name) => name[0].toUpperCase() + name.slice(1);
export const unit = (seat) => svg(`path.nn-unit.rv-seat-${seat}`, { d: UNITS[seat] });
export const emblem = (card) => svg("path.nn-emblem", { d: EMBLEMS[card] });
export const flag = (seat) =>
  svg(`path.nn-flag.rv-seat-${seat}`, {
    d: seat ? "M-9 16v-32h22l-6 8 6 8H-6.5v16z" : "M-9 16v-32l25 9-22.5 8v15z",
  });

/** The sign beside a country whose conflict card has not been drawn yet. */
export const inPileSign = () => svg("rect.nn-in-pile", { y: -8, width: 11, height: 15, rx: 2 });

/** An arrow from the country that units left to the one that they entered. */
export function route({ from, to, side, card }) {
  const [a, b] = [from, to].map(middleOf);
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const angle = (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI;
  const [start, end] = [52, length - 62];
  return svg(
    `g.nn-route.rv-seat-${side}`,
    { transform: `translate(${a.x} ${a.y + 6}) rotate(${angle})` },
    svg(card === "airlift" ? "path.nn-flight" : "path", { d: `M${start} 0H${end - 8}` }),
    svg("polygon", { points: `${end + 6},0 ${end - 16},-13 ${end - 16},13` }),
  );
}

const blank = (kind) =>
  svg(`rect.nn-card${kind}`, { x: -44, y: -50, width: 88, height: 100, rx: 9 });

export function tacticCard(card, seat) {
  return svg(
    `g.rv-seat-${seat}`,
    {},
    blank(".nn-tactic"),
    at({ x: -26.4, y: -39, scale: 2.2 }, emblem(card)),
    svg("text.nn-card-name", { y: 32 }, titled(card)),
  );
}

/** A country's conflict card, with its outline. */
export function conflictCard(name) {
  const { x, y } = middleOf(name);
  const scale = 0.27;
  return svg(
    "g",
    {},
    blank(".nn-conflict"),
    at(
      { x: -x * scale, y: -15 - y * scale, scale },
      svg(`path.nn-country.nn-${name}`, { d: SHAPES[name] }),
    ),
    svg("text.nn-card-name", { y: 32 }, titled(name)),
  );
}

export function conflictPile(size) {
  return svg(
    "g",
    {},
    [4, 2, 0]
      .slice(-Math.max(1, size))
      .map((lift) => at({ x: -lift, y: lift }, blank(size ? ".nn-back" : ".nn-empty"))),
    svg("text.nn-pile-size", { y: -12 }, size),
    svg("text.nn-pile-name", { y: 28 }, size === 1 ? "conflict" : "conflicts"),
  );
}

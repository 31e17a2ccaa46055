import { svg } from "./dom.js";

// The nine places of a face, in reading order from 0, that hold a pip.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** A cross for the corner of a die or a piece that has lost. */
export function lostSign() {
  return svg("g.rv-lost", {}, svg("circle", { r: 10 }), svg("path", { d: "M-4-4 4 4M4-4-4 4" }));
}

/** A die 40 wide around the origin, in a seat's colour. Face 0 is one still to be thrown. */
export function die(face, seat) {
  return svg(
    `g.rv-die.rv-seat-${seat}`,
    { "data-face": face },
    svg("rect.rv-die-edge", { x: -20, y: -17, width: 40, height: 40, rx: 9 }),
    svg("rect.rv-die-face", { x: -20, y: -20, width: 40, height: 40, rx: 9 }),
    PIPS[face].map((pip) =>
      svg("circle", { cx: ((pip % 3) - 1) * 10.5, cy: (Math.floor(pip / 3) - 1) * 10.5, r: 4 }),
    ),
    !face && svg("text", {}, "?"),
  );
}

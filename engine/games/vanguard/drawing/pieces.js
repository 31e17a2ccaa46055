// The pieces: a shield that points the way its army marches, with a figure and its power.

import { svg } from "../../dom.js";
import { isFar } from "./field.js";

const SHIELD = "M0-23 17-15q3 1.5 3 5V14q0 6-6 6h-28q-6 0-6-6v-24q0-3.5 3-5z";
const SHOULDERS = "M-13 18.5v-3q0-7 8.5-8.5L0 10l4.5-3q8.5 1.5 8.5 8.5v3z";
const HEAD = "M-5-3v3.5a5 5.5 0 0 0 10 0V-3z";

// Each figure is a list of [paint, path].
const FIGURES = {
  general: [
    ["light", HEAD + SHOULDERS],
    [
      "gold",
      "M-16-2.5Q-10-5-7-11 0-21 7-11q3 6 9 8.5Q0-7-16-2.5zM-15 15q0-7.5 8-7.5l1 4zM15 15q0-7.5-8-7.5l-1 4z",
    ],
    ["cut", "M0-13.5l1 2.3 2.5.2-1.9 1.7.6 2.4L0-8.2l-2.2 1.3.6-2.4-1.9-1.7 2.5-.2z"],
  ],
  captain: [
    ["light", `${HEAD + SHOULDERS}M-5.5-5.5-7-14.5H7l-1.5 9 3.5 1.6H-9z`],
    ["gold", "M0-21a2.8 3.5 0 1 0 .01 0zM-6.4-10.5H6.4L6.1-8H-6.1zM-10 9l3.5-1.5 11 11h-5z"],
  ],
  sergeant: [
    ["light", `${HEAD + SHOULDERS}M-6-4v-2.5l-4-3Q0-16 10-9.5l-4 3V-4z`],
    ["cut", "M-6-8H6v1.5H-6zM-9 10.5l5 2.5 5-2.5v2l-5 2.5-5-2.5zM-9 14l5 2.5L1 14v2l-5 2.5L-9 16z"],
  ],
  soldier: [
    ["light", `${HEAD + SHOULDERS}M-10.5-4l3.5-2a7 7.5 0 0 1 14 0l3.5 2zM-15.5 18V-4l1-8 1 8v22z`],
  ],
  traitor: [
    ["dark", "M0-16Q10-9 9.5 2 9 6 6 8q7 2 7 8v2.5h-26V16q0-6 7-8-3-2-3.5-6Q-10-9 0-16z"],
    ["light", "M-6.5-3.5l5 1.8q-3.5 3.5-5-1.8zM6.5-3.5l-5 1.8q3.5 3.5 5-1.8z"],
  ],
};

/** A piece 40 wide around the origin. Without a rank it is face down. */
export function piece({ seat, rank, revealed, turned }, facts) {
  const power = turned ? "+1" : `${facts.powers[rank]}`.replace("-", "−");
  const far = isFar(facts, seat);
  const flip = far ? "translate(0 -1) scale(1 -1)" : null;
  return svg(
    `g.vg-piece.rv-seat-${seat}${revealed ? ".vg-revealed" : ""}`,
    { "data-rank": rank ?? "hidden" },
    svg("title", {}, label({ rank, revealed, turned })),
    svg(
      "g",
      { transform: "translate(0 2.5)" },
      svg("path.vg-shadow", { d: SHIELD, transform: flip }),
    ),
    svg("path.vg-shield", { d: SHIELD, transform: flip }),
    rank
      ? [
          svg(
            "g",
            { transform: far ? "translate(0 -2.5) scale(.9)" : null },
            FIGURES[rank].map(([paint, d]) => svg(`path.vg-${paint}`, { d })),
          ),
          svg(
            "g.vg-power",
            { transform: "translate(17 11)" },
            svg("circle", { r: 10 }),
            svg(power.length > 1 ? "text.vg-long" : "text", {}, power),
          ),
        ]
      : svg("text.vg-secret", {}, "?"),
  );
}

export function label({ rank, revealed, turned }) {
  return `${turned ? "turned " : revealed ? "revealed " : ""}${rank ?? "hidden piece"}`;
}

export function marker(gain, seat) {
  return svg(
    `g.vg-marker.rv-seat-${seat}`,
    {},
    svg("circle.vg-halo", { r: 20 }),
    svg("path", { d: "M-4.5-15q4.5-7 9 0l9 24q3 1 3 4 0 5-16.5 5t-16.5-5q0-3 3-4z" }),
    svg("text", { y: 6 }, `+${gain}`),
  );
}

/** The flash of a duel. */
export function clash() {
  const points = Array.from({ length: 20 }, (_, index) => {
    const [angle, reach] = [(index * Math.PI) / 10, index % 2 ? 20 : 34];
    return `${(reach * Math.sin(angle)).toFixed(1)},${(reach * Math.cos(angle)).toFixed(1)}`;
  });
  return svg("polygon.vg-clash", { points: points.join(" ") });
}

export function grave(seat) {
  return svg(`path.vg-grave.rv-seat-${seat}`, { d: "M-2-11h4v5h5v4H2v13h-4V-2h-5v-4h5z" });
}

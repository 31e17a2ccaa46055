// The map. Each border is one line that both of its countries use, so they meet exactly.

import { at, svg } from "../../dom.js";

export const [WIDTH, HEIGHT] = [720, 700];

// Where borders meet each other or the sea, named by the countries' initials.
const CORNERS = {
  abd: [200, 198], bde: [285, 212], bce: [422, 190], cef: [492, 243],
  efi: [488, 345], ehi: [428, 392], deh: [282, 352], dgh: [212, 392],
  ab: [258, 62], bc: [462, 70], cf: [648, 222], fi: [640, 392],
  hi: [462, 512], gh: [238, 520], dg: [72, 368], ad: [78, 226],
};

// Each country goes clockwise round its corners. The capes and bays of its coast lie between.
const COUNTRIES = {
  alba: {
    middle: [146, 128],
    round: ["ad", [44, 186], [58, 140], [30, 92], [74, 52], [128, 50], [168, 24], [214, 34], "ab", "abd"],
  },
  brava: {
    middle: [345, 124],
    round: ["ab", [292, 62], [318, 28], [372, 22], [402, 48], [436, 40], "bc", "bce", "bde", "abd"],
  },
  costa: {
    middle: [552, 142],
    round: ["bc", [506, 66], [548, 34], [604, 44], [622, 82], [672, 98], [682, 146], [642, 180], "cf", "cef", "bce"],
  },
  duna: {
    middle: [172, 288],
    round: ["ad", "abd", "bde", "deh", "dgh", "dg", [40, 332], [34, 286], [70, 262]],
  },
  estepa: {
    middle: [384, 288],
    round: ["bde", "bce", "cef", "efi", "ehi", "deh"],
  },
  faro: {
    middle: [574, 300],
    round: ["cf", [672, 250], [704, 268], [696, 300], [662, 318], [668, 360], "fi", "efi", "cef"],
  },
  granja: {
    middle: [136, 456],
    round: ["dg", "dgh", "gh", [196, 552], [138, 540], [86, 556], [44, 518], [52, 474], [28, 428], [62, 400]],
  },
  huerta: {
    middle: [338, 452],
    round: ["dgh", "deh", "ehi", "hi", [430, 530], [392, 562], [332, 552], [298, 530], [266, 542], "gh"],
  },
  isla: {
    middle: [556, 456],
    round: ["efi", "fi", [646, 428], [684, 458], [668, 508], [620, 520], [586, 556], [526, 550], [498, 518], "hi", "ehi"],
  },
};
const ISLETS = [[672, 48, 13], [696, 74, 6], [26, 234, 7], [690, 404, 8], [668, 552, 9]];
// These lie beyond the edges of the board, and show where the page is wider than it.
const WAVES = [[-90, 90], [-130, 250], [-70, 380], [-115, 540], [-60, 650], [760, 130], [800, 290], [750, 450], [795, 600]];

const TREE = "M0 9V4M-6 4 0-9 6 4z";
const PEAK = "M-13 7-3-9l5 8 3-4 7 12M-3-9l-1 8";
const DUNE = "M-14 4q8-12 16-2M-2 6q8-9 17-1";
const GRASS = "M-6 4-8-2M-1 4v-9M4 4l3-6";
const CROPS = "M-12 5-5-5M-5 5 2-5M2 5 9-5";
const LIGHTHOUSE = "M-5 10-3-6h6l2 16zM-4-6v-4l4-4 4 4v4M-4 2h8M-12-11h4M8-11h4";
const TERRAIN = [
  [PEAK, 84, 78], [PEAK, 190, 56], [PEAK, 76, 186], [TREE, 340, 48], [TREE, 358, 54], [TREE, 262, 176],
  [TREE, 572, 62], [TREE, 648, 124], [DUNE, 78, 318], [DUNE, 240, 340], [GRASS, 440, 228], [GRASS, 420, 360],
  [GRASS, 316, 236], [LIGHTHOUSE, 678, 280], [CROPS, 88, 526], [CROPS, 188, 520], [TREE, 372, 532],
  [TREE, 392, 524], [PEAK, 566, 528], [GRASS, 650, 470],
];

/** The same number from -1 to 1 for the same place, on every visit. */
function noise(x, y) {
  const wave = Math.sin(Math.round(x * 8) * 12.9898 + Math.round(y * 8) * 78.233) * 43758.5453;
  return 2 * (wave - Math.floor(wave)) - 1;
}

/** The points from a to b, b left out, made ragged in the same way from either end. */
function ragged(a, b) {
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  if (length < 6) return [a];
  const [x, y] = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  const sway = Math.min(length * 0.19, 9);
  const middle = [x + noise(x, y) * sway, y + noise(y, x) * sway];
  return [...ragged(a, middle), ...ragged(middle, b)];
}

function outline(points) {
  const shore = points.flatMap((point, index) => ragged(point, points[(index + 1) % points.length]));
  return `M${shore.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}z`;
}

export const SHAPES = Object.fromEntries(
  Object.entries(COUNTRIES).map(([name, { round }]) => [name, outline(round.map((point) => CORNERS[point] ?? point))]),
);

export function middleOf(name) {
  const [x, y] = COUNTRIES[name].middle;
  return { x, y };
}

export function scenery() {
  const islets = ISLETS.map(([x, y, size]) => outline([[x - size, y], [x, y - size * 0.8], [x + size * 1.2, y + 2], [x, y + size]]));
  const land = [...Object.values(SHAPES), ...islets].join("");
  const hatching = (seat, d) => svg("pattern", { id: `nn-hatch-${seat}`, width: 14, height: 14, patternUnits: "userSpaceOnUse" }, svg("path.nn-hatch", { d }));
  return [
    svg("defs", {}, hatching(0, "M3.5 3.5h.1M10.5 10.5h.1"), hatching(1, "M-2 2 2-2M0 14 14 0M12 16l4-4")),
    svg("path.nn-waves", { d: WAVES.map(([x, y]) => `M${x} ${y}q6 7 12 0 6 7 12 0 6 7 12 0`).join("") }),
    ["deep", "shallow", "coast"].map((ring) => svg(`path.nn-${ring}`, { d: land })),
    svg("path.nn-country.nn-duna", { d: islets.join("") }),
    Object.entries(SHAPES).map(([name, d]) => svg(`path.nn-country.nn-${name}`, { d, "data-country": name })),
    TERRAIN.map(([d, x, y]) => at({ x, y }, svg("path.nn-terrain", { d }))),
  ];
}

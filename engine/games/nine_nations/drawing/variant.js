// A variant's map: each country as a box, and each border as a line.

import { die } from "../../dice.js";
import { at, html, svg } from "../../dom.js";
import { routesOf } from "./borders.js";
import { HEIGHT, WIDTH } from "./map.js";
import { placesOf } from "./places.js";

const MAP_HEIGHT = HEIGHT - 100;
const BOX = { width: 124, height: 68 };

let spots; // one page shows one map

export function scenery(facts) {
  spots = placesOf(facts, { width: WIDTH, height: MAP_HEIGHT }, BOX);
  const line = (route) => `M${route.map(({ x, y }) => `${x} ${y}`).join("L")}`;
  return svg("path.pm-borders", { d: routesOf(facts.borders, spots, BOX).map(line).join("") });
}

export function draw({ board, scene }, _before, motion) {
  const inFocus = [scene.conflict, scene.from, scene.to];
  return [
    Object.entries(board.countries).map(([name, [units, owner]]) =>
      at(spots[name], country(name, units, owner, board.conflict_pile.includes(name), inFocus.includes(name))),
    ),
    scene.dice ? dice(scene.dice, motion) : key(),
  ];
}

export function targets() {
  const outline = ({ x, y, scale }) => {
    const [width, height] = [BOX.width * scale, BOX.height * scale];
    return `M${x - width / 2} ${y - height / 2}h${width}v${height}h${-width}z`;
  };
  const shapes = Object.entries(spots).map(([name, spot]) => [name, outline(spot)]);
  return { shapes: Object.fromEntries(shapes) };
}

function country(name, units, owner, inPile, inFocus) {
  const { width, height } = BOX;
  const claimed = owner !== null;
  return svg(
    `g.pm-country${claimed ? `.pm-claimed.rv-seat-${owner}` : ""}${inFocus ? ".pm-focus" : ""}`,
    { "data-country": name },
    svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 3 }),
    svg("text", { y: -16, "font-size": Math.min(18, 150 / name.length) }, name.toUpperCase()),
    claimed
      ? at({ x: 0, y: 13 }, sign(owner))
      : units.map((count, seat) => count > 0 && at({ x: seat ? 18 : -38, y: 13 }, force(seat, count))),
    inPile && at({ x: width / 2 - 4, y: 4 - height / 2 }, pileSign()),
  );
}

const sign = (seat) => svg("path.pm-sign", { d: seat ? "M-9-7H9L0 9z" : "M-9 7H9L0-9z" });
const force = (seat, count) => svg(`g.rv-seat-${seat}`, {}, sign(seat), svg("text.pm-count", { x: 12 }, count));
const pileSign = () => svg("circle.pm-in-pile", { r: 8 });

function key() {
  const words = svg("text.pm-key", { x: 18 }, "its conflict card is still in the pile");
  return at({ x: 32, y: MAP_HEIGHT + 24 }, pileSign(), words);
}

/** Seat 0's dice over seat 1's, highest first, so that each stands against the one it meets. */
function dice(rolls, motion) {
  const pitch = Math.min(46, (WIDTH - 80) / Math.max(...rolls.map((roll) => roll.length)));
  return rolls.map((roll, seat) =>
    roll.map((face, index) =>
      at(
        { x: 44 + index * pitch, y: MAP_HEIGHT + 24 + seat * 46, scale: pitch / 48 },
        seat === (rolls[1].length ? 1 : 0) ? motion.tumble(die(face, seat), 1, 0, 0.45) : die(face, seat),
      ),
    ),
  );
}

export function tray({ board }, seat, facts) {
  const claims = Object.values(board.countries).filter(([, owner]) => owner === seat).length;
  return [
    html("ul.pm-hand", { "aria-label": "Hand" }, board.hands[seat].map((card) => html("li", {}, card ?? "?"))),
    html("span", {}, `${claims} of ${facts.to_win} claimed, ${board.supply[seat]} in supply`),
  ];
}

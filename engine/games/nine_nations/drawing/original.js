// The original map: its units, claims and nameplates, and what each seat holds.

import { at, html, icon, svg } from "../../dom.js";
import { middleOf, SHAPES } from "./map.js";
import { emblem, flag, inPileSign, route, titled, unit } from "./pieces.js";
import { table } from "./table.js";

export { scenery } from "./map.js";
export const targets = () => ({ shapes: SHAPES, route });

/** The place of a seat's nth unit among so many in a country. Crowds stand closer. */
function unitSpot(name, seat, index, count) {
  const { x, y } = middleOf(name);
  const pitch = Math.min(25, 96 / count);
  return { x: x - 11 + (index - (count - 1) / 2) * pitch, y: y + (seat ? 39 : 2), scale: 1.25 };
}

export function draw(frame, before, motion) {
  const { board, scene } = frame;
  const countries = Object.entries(board.countries);
  const focus = scene.conflict ?? scene.to;
  return [
    countries.map(
      ([name, [, owner]]) =>
        owner !== null && claim(name, owner, before.board.countries[name][1] === null, motion),
    ),
    focus &&
      svg(scene.conflict ? "path.nn-contested" : `path.nn-target.rv-seat-${scene.seat}`, {
        d: SHAPES[focus],
      }),
    scene.from && motion.appear(route(scene), 0, 0.3),
    countries.map(([name, [units, owner]]) => [
      nameplate(name, owner, board.conflict_pile.includes(name)),
      units.map((count, seat) => garrison(name, seat, count, frame, before, motion)),
    ]),
    table(frame, motion),
  ];
}

function claim(name, seat, fresh, motion) {
  const { x, y } = middleOf(name);
  const banner = flag(seat);
  const land = svg(
    `g.rv-seat-${seat}`,
    {},
    svg("path.nn-claimed", { d: SHAPES[name] }),
    svg("path", { d: SHAPES[name], fill: `url(#nn-hatch-${seat})` }),
  );
  if (fresh) {
    motion.appear(land, 0.6, 0.9);
    motion.pop(banner, 0.7, 1);
  }
  return [land, at({ x, y: y + 20, scale: 1.7 }, banner)];
}

function nameplate(name, owner, inPile) {
  const { x, y } = middleOf(name);
  return at(
    { x, y: y - 34 },
    svg(
      owner === null ? "text.nn-name" : `text.nn-name.nn-owned.rv-seat-${owner}`,
      {},
      name.toUpperCase(),
    ),
    inPile && at({ x: name.length * 8.5 + 5, y: 0 }, inPileSign()),
  );
}

function garrison(name, seat, count, { scene }, before, motion) {
  const had = before.board.countries[name][0][seat];
  const moving = scene.side === seat;
  const figures = Array.from({ length: Math.max(count, had) }, (_, index) => {
    const figure = unit(seat);
    if (index >= count) {
      const left = moving && name === scene.from;
      return !left && motion.vanish(at(unitSpot(name, seat, index, had), figure), 0.6, 0.9);
    }
    const spot = unitSpot(name, seat, index, count);
    const node = at(spot, figure);
    if (index < had) {
      if (count !== had) motion.travel(node, [unitSpot(name, seat, index, had), spot], 0.6, 1);
    } else if (moving) {
      const start = unitSpot(scene.from, seat, index - had, count - had);
      const lift = { x: (start.x + spot.x) / 2, y: (start.y + spot.y) / 2 - 50, scale: 2 };
      motion.travel(node, scene.card === "airlift" ? [start, lift, spot] : [start, spot], 0.2, 1);
    } else {
      motion.pop(figure, scene.card ? 0.5 : 0, 1);
    }
    return node;
  });
  const last = count > 0 && unitSpot(name, seat, count - 1, count);
  return [figures, last && svg("text.nn-count", { x: last.x + 26, y: last.y + 2 }, count)];
}

const claimsOf = (board, seat) =>
  Object.values(board.countries).filter(([, owner]) => owner === seat).length;

export function tray({ board }, seat, facts) {
  const claims = claimsOf(board, seat);
  const flags = Array.from({ length: facts.to_win }, (_, index) =>
    icon("-13 -18 32 36", index < claims ? flag(seat) : svg("g.nn-unclaimed", {}, flag(seat))),
  );
  return [
    html(
      "ul.nn-hand",
      { "aria-label": "Hand" },
      board.hands[seat].map((card) =>
        card
          ? html("li", {}, icon("0 0 24 24", emblem(card)), titled(card))
          : html(
              "li.nn-hidden",
              {},
              html("span", { role: "img", "aria-label": "Hidden card" }, "?"),
            ),
      ),
    ),
    html(
      "div.nn-stock",
      {},
      html(
        "span",
        { role: "img", "aria-label": `${claims} of ${facts.to_win} countries claimed` },
        flags,
      ),
      html("span", {}, icon("-12 -16 24 31", unit(seat)), `${board.supply[seat]} in supply`),
    ),
  ];
}

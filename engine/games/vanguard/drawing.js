// Draws Vanguard. The board comes from story_board.py.

import { at, html, icon, svg } from "../dom.js";
import { camp, dice, duels } from "./drawing/corners.js";
import { campSpot, diceCorner, HEIGHT, isFar, spot, WIDTH } from "./drawing/field.js";
import { clash, grave, label, marker, piece } from "./drawing/pieces.js";

export { scenery } from "./drawing/field.js";
export const VIEW_BOX = `0 0 ${WIDTH} ${HEIGHT}`;
export const loadAsk = async () => (await import("./drawing/ask.js")).ask;

function piecesOf(board) {
  return Object.entries(board.pieces).map(
    ([key, [seat, column, rank, progress, status, revealed, turned]]) => ({
      key,
      seat,
      column,
      rank,
      progress,
      status,
      revealed,
      turned,
    }),
  );
}

/** Each piece by its key, with the spot where it stands. */
function standing(board, facts) {
  const pieces = piecesOf(board).sort((a, b) => a.column - b.column);
  const arrived = [0, 0];
  return new Map(
    pieces.map((each) => {
      const space = spot(facts, each.column, each.seat, each.progress);
      return [
        each.key,
        {
          ...each,
          space,
          spot:
            each.status === "arrived" ? campSpot(facts, each.seat, arrived[each.seat]++) : space,
        },
      ];
    }),
  );
}

export function draw(frame, before, motion, facts) {
  const { board, scene } = frame;
  const [now, then] = [board, before.board].map((each) => standing(each, facts));
  // By the time of a stop or a bust, the board already names the next mover.
  const mover = scene.stopped ?? scene.bust ?? board.mover;
  const fights = new Map(
    scene.duels?.map(([column, progress]) => [column, spot(facts, column, mover, progress)]),
  );
  const fighters = [...fights.keys()].map((column) =>
    [0, 1].map((seat) => {
      const { rank, status, turned } = now.get(`${column}/${seat}`);
      return { seat, rank, lost: status === "dead" || turned };
    }),
  );

  const markers = (scene.lost ?? board.markers).map(([column, progress, gain]) => {
    const place = (steps) => spot(facts, column, mover, steps);
    const [from, to] = [place(progress - gain), place(progress)];
    const taken = [...now.values()].some(
      (each) => each.status === "marching" && each.spot.x === to.x && each.spot.y === to.y,
    );
    const rest = taken ? { x: to.x - 22, y: to.y + 4, scale: 0.85 } : to;
    const was = before.board.markers.find(([other]) => other === column)?.[1] ?? progress - gain;
    const cone = at(rest, marker(gain, mover));
    const trail = svg(`line.vg-trail.rv-seat-${mover}`, {
      x1: from.x,
      x2: to.x,
      y1: from.y,
      y2: to.y,
    });
    if (was !== progress) motion.travel(cone, [place(was), rest], 0.3, 1);
    if (!scene.lost) return { trail, cone };
    const [faded, fallen] = [trail, cone].map((node) =>
      motion.play(svg("g.vg-gone", {}, node), [{ opacity: 1 }, {}], 0.6, 1),
    );
    return { trail: faded, cone: fallen };
  });

  return [
    board.armies.map(([points], seat) => camp(seat, points, facts)),
    dice(frame, mover, motion, facts),
    duels(fighters, mover, motion, facts),
    markers.map(({ trail }) => trail),
    [...fights.values()].map((place) => at(place, motion.pop(clash(), 0.3, 0.5))),
    [...now.values()]
      .filter(({ status }) => status === "dead")
      .map((each) => {
        const cross = at(
          { x: each.spot.x + (each.seat ? 23 : -23), y: each.spot.y },
          grave(each.seat),
        );
        return fights.has(each.column) ? motion.appear(cross, 0.6, 0.9) : cross;
      }),
    [...now.values()].map((each) =>
      march(each, then.get(each.key), fights.get(each.column), motion, facts),
    ),
    markers.map(({ cone }) => cone),
  ];
}

/** A piece on its way from where it was, through its duel if it has one, to where it is. */
function march(now, was, fight, motion, facts) {
  if (was?.status === "dead") return null;
  const figure = piece(now, facts);
  const node = at(now.spot, figure);
  if (!was) {
    motion.pop(figure, 0, 1);
  } else if (fight) {
    const corner = { x: fight.x + (was.seat ? 15 : -15), y: fight.y };
    const end = now.status === "dead" ? corner : now.spot;
    motion.travel(node, [was.spot, { ...corner, offset: 0.3 }, { ...corner, offset: 0.65 }, end]);
    if (now.turned) {
      node.append(motion.vanish(piece({ ...was, rank: now.rank }, facts), 0.6, 0.75) ?? "");
    }
    if (now.status === "dead") return motion.vanish(node, 0.6, 0.9);
  } else if (now.status === "arrived" && was.status === "marching") {
    motion.travel(node, [was.spot, now.space, now.spot]);
  } else if (now.spot.x !== was.spot.x || now.spot.y !== was.spot.y) {
    motion.travel(node, [was.spot, now.spot], 0, 0.7);
  }
  return node;
}

export function drawMove({ board }, { seat, action, preview }, facts) {
  const [verb, column, rank] = action.split(" ");
  const ring = (lane, progress, ...inside) =>
    at(spot(facts, lane, seat, progress), svg("circle.rv-ring", { r: 27 }), inside);
  if (verb === "place") return ring(Number(column), 0, piece({ seat, rank }, facts));
  if (verb === "advance") return preview.markers.map((each) => ring(each.column, each.progress));
  const { x, y } = diceCorner(facts, seat);
  const tag = svg(
    "g.rv-tag",
    {},
    svg("rect", { x: -56, y: -20, width: 112, height: 40, rx: 20 }),
    svg("text", {}, verb === "stop" ? "Stop" : "Roll"),
  );
  return [
    verb === "stop"
      ? board.markers.map(([lane, progress]) => ring(lane, progress))
      : at({ x, y }, svg("rect.rv-ring", { x: -93, y: -53, width: 186, height: 112, rx: 14 })),
    at({ x, y: y + (isFar(facts, seat) ? 80 : -74) }, tag),
  ];
}

export function tray({ board }, seat, facts) {
  const fallen = piecesOf(board)
    .filter((each) => each.seat === seat && each.status === "dead")
    .map(({ rank }) => rank);
  const group = (title, ranks) =>
    ranks.length > 0 &&
    html(
      `div.vg-roster.vg-${title.toLowerCase()}`,
      {},
      html("span", {}, title),
      html(
        "span",
        { role: "img", "aria-label": ranks.join(", ") },
        ranks.map((rank) => icon("-22 -25 51 50", piece({ seat, rank }, facts))),
      ),
    );
  return [group("Unrevealed", board.armies[seat][1]), group("Fallen", fallen)];
}

export function describe({ board }, { lengths }) {
  const where = ({ status, progress, column }) =>
    status === "marching" ? `at ${progress} of ${lengths[column]}` : status;
  const pieces = piecesOf(board).sort((a, b) => a.column - b.column);
  return [
    ...board.markers.map(([column, progress]) => `A marker is at ${progress} in column ${column}.`),
    ...[0, 1].map((seat) => {
      const army = pieces
        .filter((each) => each.seat === seat)
        .map((each) => `column ${each.column}, ${label(each)}, ${where(each)}`);
      return `{${seat}}: ${army.join("; ") || "no pieces yet"}.`;
    }),
  ];
}

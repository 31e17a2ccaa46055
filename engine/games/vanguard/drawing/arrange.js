// Setting up an army: two pieces change places by a drag, or by a tap on each.

import { choice, target } from "../../asking.js";
import { at, html, svg } from "../../dom.js";
import { COLUMN, ROW, spot } from "./field.js";
import { piece } from "./pieces.js";

const DRAG = 12; // a pointer that has moved less is a tap

export function arrange({ frame, seat, facts, actions, play, draft, redraft }) {
  const placed = Object.values(frame.board.pieces).filter(([owner]) => owner === seat).length;
  const columns = Object.keys(facts.lengths).map(Number).slice(placed);
  if (!columns.length) return null;
  if (draft.ranks?.length !== columns.length) draft.ranks = shuffled(unplaced(frame.board, seat));

  const { ranks, held = null } = draft;
  const gates = columns.map((column) => spot(facts, column, seat, 0));
  const swap = (a, b) => redraft({ ranks: ranks.with(a, ranks[b]).with(b, ranks[a]), held: null });
  const targets = ranks.map((rank, index) => {
    const figure = svg("g.vg-loose", {}, piece({ seat, rank }, facts));
    const node = target(
      {
        name: `Column ${columns[index]}`,
        "aria-label": `Column ${columns[index]}: ${rank}`,
        "aria-pressed": `${held === index}`,
        click: () => (held === null ? redraft({ held: index }) : swap(held, index)),
      },
      svg("rect.vg-reach", { x: -COLUMN / 2, y: -ROW, width: COLUMN, height: 2 * ROW }),
      figure,
    );
    draggable(node, figure, (moved) => swap(index, nearest(gates, gates[index].x + moved)));
    return at(gates[index], node);
  });

  const ready = () => play(...ranks.map((rank, index) => `place ${columns[index]} ${rank}`));
  return {
    question:
      held === null
        ? "Arrange your army: drag a piece, or tap two to swap them."
        : `Where does this ${ranks[held]} go?`,
    controls: html(
      "div.rv-choices",
      {},
      choice({ name: "ready", key: "R", primary: true, disabled: !actions.length, click: ready }, "Ready"),
      choice(
        { name: "shuffle", key: "S", click: () => redraft({ ranks: shuffled(ranks), held: null }) },
        "Shuffle",
      ),
    ),
    targets,
    hint: "place",
  };
}

function unplaced({ armies, pieces }, seat) {
  const ranks = [...armies[seat][1]];
  for (const [owner, , rank] of Object.values(pieces)) {
    if (owner === seat) ranks.splice(ranks.indexOf(rank), 1);
  }
  return ranks;
}

function shuffled(ranks) {
  const lots = ranks.map((rank) => [Math.random(), rank]);
  return lots.sort(([a], [b]) => a - b).map(([, rank]) => rank);
}

function nearest(gates, x) {
  const distances = gates.map((gate) => Math.abs(gate.x - x));
  return distances.indexOf(Math.min(...distances));
}

/** The figure follows the pointer, and `dropped` is told how far to the right it went. */
function draggable(node, figure, dropped) {
  let start = null;
  const moved = ({ clientX, clientY }) => {
    const scale = node.getScreenCTM().a;
    return [(clientX - start.clientX) / scale, (clientY - start.clientY) / scale];
  };
  const release = () => {
    start = null;
    figure.removeAttribute("transform");
  };
  node.addEventListener("pointerdown", (event) => {
    start = event;
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    if (start) figure.setAttribute("transform", `translate(${moved(event)})`);
  });
  node.addEventListener("pointercancel", release);
  node.addEventListener("pointerup", (event) => {
    if (!start) return;
    const [x, y] = moved(event);
    release();
    if (Math.hypot(x, y) > DRAG) dropped(x);
  });
}

// The players' panels: each has a name, a clock, how it finished and what it has off the board.

import { html, refill } from "./dom.js";
import { nameOf, scoreText } from "./match.js";

const PLACES = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

/** The panels beyond the board and before it. Two seats face each other, and more make a list. */
export function sides(match, drawing) {
  const seats = [...match.names.keys()];
  const [near, far] = seats.length === 2 ? [[0], [1]] : [[], seats];
  const side = (name, some) => {
    const panels = some.map((seat) => seatPanel(match, drawing, seat));
    return {
      node: html(`div.rv-side.rv-${name}`, {}, panels.map((panel) => panel.node)),
      show: (frame) => panels.forEach((panel) => panel.show(frame)),
    };
  };
  return { far: side("far", far), near: side("near", near) };
}

function seatPanel(match, drawing, seat) {
  const status = html("span.rv-status");
  const clock = html("span.rv-clock", { title: "Time left on the clock" });
  const tray = html("div.rv-tray");
  const header = html("div.rv-player-head", {}, nameOf(match, seat), status, clock);
  const node = html(
    `div.rv-player.rv-seat-${seat}`,
    { role: "group", "aria-label": `Seat ${seat}` },
    header,
    drawing.tray && tray,
  );
  return {
    node,
    show(frame) {
      const left = frame.index >= (match.stand_ins[seat] ?? Infinity);
      const crowded = frame.ends && match.names.length > 2;
      const seconds = left || crowded ? null : frame.clocks[seat];
      node.classList.toggle("rv-active", frame.ends ? match.winner === seat : frame.movers.includes(seat));
      refill(status, frame.ends ? outcome(match, seat) : left && "Stand-in");
      refill(clock, seconds !== null && `${seconds.toFixed(2)} s`);
      refill(tray, drawing.tray?.(frame, seat, match.facts));
    },
  };
}

/** Such as `Won`, `3rd · score 17` or `4th · forfeit`. */
function outcome({ finishes, ranked_by, winner }, seat) {
  const { place, score, forfeit } = finishes[seat];
  const scored = score !== null && `score ${scoreText(score)}`;
  const duel = finishes.length === 2 && ranked_by === "place";
  const verdict = winner === null ? "Draw" : winner === seat ? "Won" : "Lost";
  const gone = forfeit && (forfeit === "resigned" ? forfeit : "forfeit");
  const parts = duel ? [verdict, scored] : [finishes.length > 1 && PLACES[place - 1], gone, scored];
  return parts.filter(Boolean).join(" · ");
}

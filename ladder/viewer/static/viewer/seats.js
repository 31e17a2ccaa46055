// A player's panel: its name, its clock and what it has off the board.

import { html, refill } from "./dom.js";
import { nameOf } from "./match.js";

export function seatPanel(match, drawing, seat) {
  const status = html("span.rv-status");
  const clock = html("span.rv-clock", { title: "Time left on the clock" });
  const tray = html("div.rv-tray");
  const header = html("div.rv-player-head", {}, nameOf(match, seat), status, clock);
  const node = html(
    `div.rv-player.rv-seat-${seat}`,
    { role: "group", "aria-label": `Seat ${seat}` },
    header,
    tray,
  );
  return {
    node,
    show(frame) {
      const outcome = match.winner === null ? "Draw" : match.winner === seat ? "Won" : "Lost";
      const acting = frame.step !== undefined && frame.words.startsWith(`{${seat}}`); // chance steps too
      node.classList.toggle("rv-active", frame.ends ? match.winner === seat : acting);
      refill(status, frame.ends && outcome);
      refill(clock, frame.clocks[seat] !== null && `${frame.clocks[seat].toFixed(2)} s`);
      refill(tray, drawing.tray?.(frame, seat, match.facts));
    },
  };
}

// The buttons that move through a match.

import { html, icon, refill, svg } from "./dom.js";
import { SPEEDS } from "./playhead.js";

const FORWARD = {
  step: "M9 5l7 7-7 7",
  turn: "M5 5l7 7-7 7M13 5l7 7-7 7",
  end: "M6 5l7 7-7 7M18 5v14",
};

export function playButton(playhead) {
  const node = html("button.rv-button.rv-play", { type: "button", click: () => playhead.toggle() });
  let shown;
  return {
    node,
    show() {
      // Redrawing the icon in the middle of a click would lose the click.
      if (shown === playhead.playing) return;
      shown = playhead.playing;
      node.setAttribute("aria-label", shown ? "Pause" : "Play");
      refill(
        node,
        icon(
          "0 0 24 24",
          svg("path", { d: shown ? "M7 5h3v14H7zM14 5h3v14h-3z" : "M8 5l11 7-11 7z" }),
        ),
      );
    },
  };
}

export function controls(playhead) {
  const button = (label, shape, direction, click) =>
    html(
      "button.rv-button",
      { type: "button", "aria-label": label, title: label, click },
      icon(
        "0 0 24 24",
        svg("path", { d: FORWARD[shape], transform: direction < 0 ? "rotate(180 12 12)" : null }),
      ),
    );
  const play = playButton(playhead);
  const speed = html(
    "select.rv-speed",
    { "aria-label": "Speed", change: () => (playhead.speed = Number(speed.value)) },
    SPEEDS.map((value) => html("option", { value }, `${value}×`)),
  );
  return {
    node: html(
      "div.rv-controls",
      { role: "group", "aria-label": "Playback" },
      button("Start", "end", -1, () => playhead.go(0)),
      button("Previous turn", "turn", -1, () => playhead.turn(-1)),
      button("Previous step", "step", -1, () => playhead.go(playhead.index - 1)),
      play.node,
      button("Next step", "step", 1, () => playhead.go(playhead.index + 1)),
      button("Next turn", "turn", 1, () => playhead.turn(1)),
      button("End", "end", 1, () => playhead.go(playhead.last)),
      speed,
    ),
    show() {
      play.show();
      speed.value = playhead.speed;
    },
  };
}

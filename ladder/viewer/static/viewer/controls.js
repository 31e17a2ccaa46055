// The buttons under the timeline, and the keys that do the same.

import { html, icon, refill, svg } from "./dom.js";
import { SPEEDS } from "./playhead.js";

const FORWARD = {
  step: "M9 5l7 7-7 7",
  turn: "M5 5l7 7-7 7M13 5l7 7-7 7",
  end: "M6 5l7 7-7 7M18 5v14",
};

export const KEYS = [
  ["Space", "Play or pause"],
  ["← →", "One step"],
  ["Shift + ← →", "One turn"],
  ["[ ]", "One mark on the timeline"],
  ["Home, End", "The start, the end"],
  ["− +", "Slower, faster"],
  ["V", "The next point of view"],
];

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

/** What a key does, if anything. Keys that the focused element needs are left to it. */
export function keyAction(event, playhead, nextView) {
  if (event.ctrlKey !== event.altKey || event.metaKey) return null; // both together are AltGr
  if (
    event.target.matches("select, pre") ||
    (event.key === " " && event.target.matches("button, summary"))
  )
    return null;
  const move = (direction) =>
    event.shiftKey ? playhead.turn(direction) : playhead.go(playhead.index + direction);
  const pace = (change) =>
    (playhead.speed = SPEEDS[SPEEDS.indexOf(playhead.speed) + change] ?? playhead.speed);
  const marked = (frame) => frame.marks.length;
  return {
    " ": () => playhead.toggle(),
    ArrowLeft: () => move(-1),
    ArrowRight: () => move(1),
    "[": () => playhead.seek(-1, marked),
    "]": () => playhead.seek(1, marked),
    Home: () => playhead.go(0),
    End: () => playhead.go(playhead.last),
    "-": () => pace(-1),
    "+": () => pace(1),
    "=": () => pace(1),
    v: nextView,
    V: nextView,
  }[event.key];
}

// The replay's keys. They work wherever the focus is, except in a field that takes text.

import { SPEEDS } from "./playhead.js";

/** The keys that do something in this match's replay, and what. */
export function keysOf(match) {
  return [
    ["Space", "Play or pause"],
    ["← →", "One step"],
    ["Shift + ← →", "One turn"],
    ["[ ]", "One mark on the timeline"],
    match.review && ["P, N", "The previous or next lucky or costly moment"],
    match.review && ["W", "The worst decision"],
    ["Home, End", "The start, the end"],
    ["− +", "Slower, faster"],
    match.secrets && ["V", "The next point of view"],
  ].filter(Boolean);
}

/** What each key does, by the name that a keyboard event gives it. */
export function keyActions(playhead, { nextView, toMoment, toWorst }) {
  const move = (direction, { shiftKey }) =>
    shiftKey ? playhead.turn(direction) : playhead.go(playhead.index + direction);
  const pace = (change) =>
    (playhead.speed = SPEEDS[SPEEDS.indexOf(playhead.speed) + change] ?? playhead.speed);
  const marked = (frame) => frame.marks.length;
  return {
    " ": () => playhead.toggle(),
    ArrowLeft: (event) => move(-1, event),
    ArrowRight: (event) => move(1, event),
    "[": () => playhead.seek(-1, marked),
    "]": () => playhead.seek(1, marked),
    p: () => toMoment(-1),
    n: () => toMoment(1),
    w: toWorst,
    Home: () => playhead.go(0),
    End: () => playhead.go(playhead.last),
    "-": () => pace(-1),
    "+": () => pace(1),
    "=": () => pace(1),
    v: nextView,
  };
}

/** Run the action of each key that is pressed, then `acted`, until the signal aborts. */
export function listenForKeys(actions, acted, signal) {
  // Space still works a control that the reader has just reached with Tab, as it does elsewhere.
  let tabbed = false;

  function actionOf(event) {
    const { key } = event;
    const [target] = event.composedPath(); // also inside a shadow root
    if (event.ctrlKey !== event.altKey || event.metaKey) return null; // both together are AltGr
    if (target.isContentEditable || target.matches("textarea, input:not([type=range])")) return null;
    if (key === " " && tabbed && target.matches("button, summary, select")) return null;
    return actions[key.length === 1 ? key.toLowerCase() : key];
  }

  function pressed(event) {
    if (event.key === "Tab") tabbed = true;
    const action = actionOf(event);
    if (!action) return;
    tabbed = false;
    event.preventDefault();
    // Firefox gives the key to a list of options even so, unless the list has lost the focus.
    if (event.target.matches("select")) event.target.blur();
    action(event);
    acted();
  }

  document.addEventListener("keydown", pressed, { signal });
  for (const use of ["click", "change"])
    document.addEventListener(use, () => (tabbed = false), { signal });
}

// Fetches a replay and unpacks it. The server's side is ladder/viewer/data.py.

import { html } from "./dom.js";

/** The replay at a URL, with every frame whole. */
export async function loadMatch(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const match = await response.json();

  let before = {
    board: {},
    clocks: [0, 1].map((seat) => (knows(match, seat) ? match.bank : null)),
  };
  match.frames = match.frames.map((packed, index) => {
    before = {
      marks: [],
      scene: {},
      ...packed,
      index,
      opens: "chapter" in packed,
      chapter: packed.chapter ?? before.chapter,
      board: laidOver(before.board, packed.board ?? {}),
      clocks: before.clocks.map((clock, seat) =>
        seat === packed.actor ? (packed.clock ?? clock) : clock,
      ),
    };
    return before;
  });
  return match;
}

function knows(match, seat) {
  return match.seat === null || match.seat === seat;
}

function laidOver(before, changes) {
  const after = { ...before };
  for (const [key, value] of Object.entries(changes)) {
    after[key] = value?.constructor === Object ? laidOver(before[key] ?? {}, value) : value;
  }
  return after;
}

/** A player's name, with its seat's colour and sign. */
export function nameOf(match, seat) {
  return html(`bdi.rv-name.rv-seat-${seat}`, {}, match.names[seat]);
}

/** Words as nodes, with the players in place of `{0}` and `{1}`. */
export function named(match, words) {
  return words.split(/\{([01])\}/).map((part, index) => (index % 2 ? nameOf(match, part) : part));
}

/** The same as plain text. */
export function plain(match, words) {
  return words.replace(/\{([01])\}/g, (_, seat) => match.names[seat]);
}

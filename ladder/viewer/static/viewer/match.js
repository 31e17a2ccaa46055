// Fetches a replay and unpacks it. The server's side is ladder/viewer/data.py.

import { html } from "./dom.js";

/** The replay at a URL, with every frame whole. */
export async function loadMatch(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const { frames, ...rest } = await response.json();
  const match = { ...rest, frames: [] };
  addFrames(match, frames);
  return match;
}

/** Unpack more frames onto the end of a match. Each holds only what changed since the last. */
export function addFrames(match, packedFrames) {
  let before = match.frames.at(-1) ?? {
    board: {},
    clocks: [0, 1].map((seat) => (knows(match, seat) ? match.banks[seat] : null)),
  };
  for (const packed of packedFrames) {
    const index = match.frames.length;
    before = {
      marks: [],
      scene: {},
      ...packed,
      index,
      opens: "chapter" in packed,
      ends: index > 0 && packed.step === undefined,
      chapter: packed.chapter ?? before.chapter,
      board: laidOver(before.board, packed.board ?? {}),
      clocks: before.clocks.map((clock, seat) =>
        seat === packed.actor ? (packed.clock ?? clock) : clock,
      ),
    };
    match.frames.push(before);
  }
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
  return html(`bdi.rv-name.rv-seat-${seat}`, { title: match.names[seat] }, match.names[seat]);
}

/** Words as nodes, with the players in place of `{0}` and `{1}`. */
export function named(match, words) {
  return words.split(/\{([01])\}/).map((part, index) => (index % 2 ? nameOf(match, part) : part));
}

/** The same as plain text. */
export function plain(match, words) {
  return words.replace(/\{([01])\}/g, (_, seat) => match.names[seat]);
}

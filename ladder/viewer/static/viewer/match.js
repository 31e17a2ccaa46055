// Fetches a replay and unpacks it. The server's side is ladder/viewer/data.py.

import { html } from "./dom.js";

/** The replay at a URL, with every frame whole. */
export async function loadMatch(url) {
  const response = await fetch(url);
  if (response.status === 409) throw new Error("the game's own code failed, or its rules are gone");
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
    clocks: match.banks.map((bank, seat) => (knows(match, seat) ? bank : null)),
  };
  for (const packed of packedFrames) {
    const index = match.frames.length;
    before = {
      marks: [],
      movers: [],
      scene: {},
      ...packed,
      index,
      opens: "chapter" in packed,
      ends: index > 0 && packed.step === undefined,
      chapter: packed.chapter ?? before.chapter,
      board: laidOver(before.board, packed.board ?? {}),
      clocks: before.clocks.map((clock, seat) => packed.clocks?.[seat] ?? clock),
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
export function nameOf(match, seat, names = match.names) {
  const name = html("bdi", {}, names[seat]);
  return html(`span.rv-name.rv-seat-${seat}`, { title: match.names[seat] }, name);
}

/** Words cut at each `{0}`, `{1}` and so on. Every second part is a seat. */
export function cutAtSeats(words, seats) {
  const parts = words.split(new RegExp(`\\{([0-${seats - 1}])\\}`));
  return parts.map((part, index) => (index % 2 ? Number(part) : part));
}

/** Words as nodes, with short names in place of seats. Two bots of one name go by their full ones. */
export function named(match, words) {
  const areApart = match.short_names.every((name, seat) => match.names[seat].includes(name));
  const names = areApart || match.names.length > 2 ? match.short_names : match.names;
  return cutAtSeats(words, names.length).map((part, index) =>
    index % 2 ? nameOf(match, part, names) : part,
  );
}

/** The same as plain text. */
export function plain(match, words) {
  return cutAtSeats(words, match.names.length)
    .map((part, index) => (index % 2 ? match.names[part] : part))
    .join("");
}

/** The points of view that differ: the whole table, which is null, and then each seat. */
export function viewsOf(match) {
  return match.secrets ? [null, ...match.names.keys()] : [null];
}

export function scoreText(score) {
  return score.toLocaleString("en", { maximumFractionDigits: 4 });
}

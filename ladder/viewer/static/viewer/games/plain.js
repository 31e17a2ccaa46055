// Draws a game that brings no drawing: its grid if it has one, and otherwise its text.
// The board comes from engine/plain_story.py.

import { target } from "../asking.js";
import { at, svg } from "../dom.js";

const [WIDTH, HEIGHT, MARGIN] = [720, 680, 24];
const LARGEST_CELL = 140;
const LARGEST_LETTER = 36;
const [LETTER_WIDTH, LINE_HEIGHT] = [0.61, 1.25]; // of a monospaced font, against its size

export const VIEW_BOX = `0 0 ${WIDTH} ${HEIGHT}`;
export const loadAsk = () => ask;

export function draw({ board }, before, motion) {
  return board.grid?.length ? grid(board.grid, before.board.grid, motion) : text(board.text, before.board.text);
}

export function describe({ board }) {
  if (!board.grid?.length) return [board.text];
  const said = (cell) => (isEmpty(cell) ? "empty" : isPiece(cell) ? `{${cell}}` : cell);
  return board.grid.map((row, index) => `Row ${index + 1}: ${[...row].map(said).join(", ")}.`);
}

/** Cells to click on, if each action fills a cell of its own. */
function ask({ frame, seat, actions, previews, play }) {
  const cells = actions.map((action) => previews?.[action]?.cell);
  if (!cells.length || !cells.every(Boolean) || new Set(cells.map(String)).size < cells.length)
    return null;
  const spotOf = layout(frame.board.grid);
  return {
    question: "Choose a square.",
    targets: actions.map((action, index) =>
      target(
        { name: action, click: () => play(action) },
        at(spotOf(...cells[index]), square("rect.pl-free"), svg("g.pl-ghost", {}, piece(seat))),
      ),
    ),
  };
}

const isEmpty = (cell) => [null, "", " ", "."].includes(cell);
const isPiece = (cell) => cell === 0 || cell === 1;
const square = (selector) => svg(selector, { x: -48, y: -48, width: 96, height: 96, rx: 10 });

/** The spot of each row and column, scaled so that a cell is 100 wide. */
function layout(rows) {
  const columns = Math.max(...rows.map((row) => row.length));
  const size = Math.min(LARGEST_CELL, (WIDTH - 2 * MARGIN) / columns, (HEIGHT - 2 * MARGIN) / rows.length);
  return (row, column) => ({
    x: WIDTH / 2 + (column - (columns - 1) / 2) * size,
    y: HEIGHT / 2 + (row - (rows.length - 1) / 2) * size,
    scale: size / 100,
  });
}

/** A disc with the sign that also stands before its seat's name. */
function piece(seat) {
  const sign = seat ? "M-14-10h28L0 16z" : "M-14 10h28L0-16z";
  return svg(`g.pl-piece.rv-seat-${seat}`, {}, svg("circle", { r: 38 }), svg("path", { d: sign }));
}

function grid(rows, before, motion) {
  const spotOf = layout(rows);
  return rows.map((cells, row) =>
    [...cells].map((cell, column) => {
      const changed = cell !== before?.[row]?.[column];
      const shade = changed ? ".pl-changed" : (row + column) % 2 ? ".pl-dark" : "";
      const size = Math.min(74, 130 / [...`${cell}`].length);
      const content =
        !isEmpty(cell) && (isPiece(cell) ? piece(cell) : svg("text.pl-label", { "font-size": size }, `${cell}`));
      if (content && changed) motion.pop(content, 0, 0.6);
      return at(spotOf(row, column), square(`rect.pl-cell${shade}`), content);
    }),
  );
}

/** The text as large as fits, with each word that the step has changed picked out. */
function text(now, before) {
  const [lines, earlier] = [now, before].map((whole) => whole.split("\n"));
  const longest = Math.max(1, ...lines.map((line) => [...line].length));
  const size = Math.min(
    LARGEST_LETTER,
    (WIDTH - 2 * MARGIN) / (longest * LETTER_WIDTH),
    (HEIGHT - 2 * MARGIN) / (lines.length * LINE_HEIGHT),
  );
  const x = (WIDTH - longest * LETTER_WIDTH * size) / 2;
  const pieces = (line) => line.match(/\d+|./gu) ?? [];
  return lines.map((line, index) => {
    const y = HEIGHT / 2 + (index - (lines.length - 1) / 2) * LINE_HEIGHT * size;
    const was = pieces(earlier[index] ?? "");
    const parts = pieces(line).map((part, at) => (part === was[at] ? part : svg("tspan.pl-new", {}, part)));
    return svg("text.pl-line", { x, y, "font-size": size }, parts);
  });
}

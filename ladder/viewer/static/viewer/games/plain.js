// Draws a game that brings no drawing: its grid with the rest of the view below, or else its text.
// The board comes from engine/plain_story.py.

import { choice, target } from "../asking.js";
import { at, html, svg } from "../dom.js";
import { cutAtSeats } from "../match.js";

const [WIDTH, HEIGHT, MARGIN] = [720, 680, 16];
const TOP = 48; // clear of the result, which lies over the board
const LARGEST_CELL = 140;
const LABELS = 30; // the room for them, left of the grid and below it
const [CAPTION_LINE, MOST_CAPTION] = [32, 224];
const LARGEST_LETTER = 36;
const [LETTER_WIDTH, LINE_HEIGHT] = [0.605, 1.25]; // of a monospaced font, against its size
const [LONGEST_LINE, LONGEST_NAME] = [42, 18];

export const VIEW_BOX = `0 0 ${WIDTH} ${HEIGHT}`;
export const loadAsk = () => ask;

export function draw({ board }, { board: before }, motion, { names, near }) {
  const written = (key, top) => text(board[key], before[key], names, top);
  if (!board.grid?.length) return written("text", TOP);
  const caption = board.caption && written("caption", HEIGHT - MARGIN - captionHeight(board));
  const cells = svg("g.pl-grid", {}, grid(board, before.grid, motion, names.length, near));
  return [labels(board, near), cells, caption];
}

export function drawMove({ board }, { seat, preview }, { near }) {
  if (!board.grid?.length || !preview?.cell) return null;
  const spotOf = layout(board, near);
  return [
    preview.from && at(spotOf(...preview.from), square("rect.rv-ring")),
    at(spotOf(...preview.cell), square("rect.rv-ring"), svg("g", { opacity: 0.5 }, piece(seat))),
  ];
}

export function describe({ board }, { names }) {
  if (!board.grid?.length) return [board.text];
  const said = (cell) => (isEmpty(cell) ? "empty" : isPiece(cell, names.length) ? `{${cell}}` : cell);
  const [rows] = labelsOf(board);
  const lines = board.grid.map((row, index) => `Row ${rows[index]}: ${[...row].map(said).join(", ")}.`);
  return [...lines, board.caption];
}

/** Cells to tap: the one that an action fills, after the one that it moves a piece from. */
function ask({ frame, seat, facts, actions, previews, play, draft, redraft }) {
  if (!frame.board.grid?.length) return null;
  const moves = actions.map((action) => ({ action, ...previews?.[action] }));
  const spotOf = layout(frame.board, facts.near);
  const spot = (name, cell, click, ...signs) => target({ name, click }, at(spotOf(...cell), signs));
  const isAt = (cell, other) => `${cell}` === `${other}`;
  const [rows, columns] = labelsOf(frame.board);
  const nameOf = ([row, column]) => `Square ${columns[column]} ${rows[row]}`;
  const distinct = (cells) => [...new Map(cells.map((cell) => [`${cell}`, cell])).values()];

  if (!moves.some((move) => move.from)) {
    const cells = moves.map((move) => move.cell);
    if (!cells.length || !cells.every(Boolean) || distinct(cells).length < cells.length) return null;
    const ghost = () => [square("rect.pl-free"), svg("g.pl-ghost", {}, piece(seat))];
    return {
      question: "Choose a square.",
      targets: moves.map(({ action, cell }) => spot(action, cell, () => play(action), ghost())),
    };
  }

  // The buttons stay, for a move that has no cells and for several that share theirs.
  const ofPiece = moves.filter((move) => draft.from && isAt(move.from, draft.from));
  const reaching = (cell) => ofPiece.filter((move) => isAt(move.cell, cell));
  const offered = [reaching(draft.to), ofPiece, moves].find((some) => some.length);
  const pieces = distinct(moves.flatMap((move) => (move.from ? [move.from] : []))).map((cell) => {
    const isHeld = isAt(cell, draft.from);
    const pick = () => redraft({ from: isHeld ? null : cell, to: null });
    return spot(nameOf(cell), cell, pick, square(isHeld ? "rect.pl-held" : "rect.pl-free"));
  });
  const goals = distinct(ofPiece.map((move) => move.cell)).map((cell) => {
    const [first, second] = reaching(cell);
    const go = () => (second ? redraft({ to: cell }) : play(first.action));
    return spot(nameOf(cell), cell, go, square("rect.pl-free"), svg("circle.pl-goal", { r: 18 }));
  });
  const buttons = offered.map(({ action }) => choice({ name: action, click: () => play(action) }, action));
  return {
    question: draft.to ? "Which move?" : draft.from ? "Choose where it goes." : "Choose a piece, or a move below.",
    controls: html("div.rv-choices.tb-plain", {}, buttons),
    targets: [...pieces, ...goals],
  };
}

const isEmpty = (cell) => [null, "", " ", "."].includes(cell);
const isPiece = (cell, seats) => Number.isInteger(cell) && cell >= 0 && cell < seats;
const isTurned = (board, near) => near !== undefined && near === board.top_seat;
const square = (selector) => svg(selector, { x: -48, y: -48, width: 96, height: 96, rx: 10 });
const columnsOf = (rows) => Math.max(...rows.map((row) => row.length));

function captionHeight({ caption }) {
  return caption ? Math.min(MOST_CAPTION, CAPTION_LINE * caption.split("\n").length) : 0;
}

/** The spot of each row and column, scaled so that a cell is 100 wide. The `near` seat's side is below. */
function layout(board, near) {
  const way = isTurned(board, near) ? -1 : 1;
  const [rows, columns] = [board.grid.length, columnsOf(board.grid)];
  const height = HEIGHT - TOP - MARGIN - LABELS - captionHeight(board);
  const size = Math.min(LARGEST_CELL, (WIDTH - 2 * MARGIN - 2 * LABELS) / columns, height / rows);
  return (row, column) => ({
    x: WIDTH / 2 + (column - (columns - 1) / 2) * size * way,
    y: TOP + height / 2 + (row - (rows - 1) / 2) * size * way,
    scale: size / 100,
  });
}

/** Those of the rows and of the columns: the game's own, or else a bot's indexes into the grid. */
function labelsOf({ grid, labels }) {
  const counts = [grid.length, columnsOf(grid)];
  return counts.map((length, side) => Array.from({ length }, (_, index) => labels[side][index] ?? index));
}

function labels(board, near) {
  const [rows, columns] = labelsOf(board);
  const spotOf = layout(board, near);
  const corner = layout(board)(rows.length - 0.5, -0.5);
  const size = Math.min(22, 62 * corner.scale);
  const label = (x, y, words) => svg("text.pl-axis", { x, y, "font-size": size }, `${words}`);
  return [
    rows.map((words, row) => label(corner.x - LABELS / 1.6, spotOf(row, 0).y, words)),
    columns.map((words, column) => label(spotOf(0, column).x, corner.y + LABELS / 2, words)),
  ];
}

/** The shape that also stands before a seat's name. */
function sign(seat, x, y, width) {
  const height = 0.9 * width;
  return svg(`rect.pl-sign.rv-seat-${seat}`, { x: x - width / 2, y: y - height / 2, width, height });
}

function piece(seat) {
  return svg(`g.pl-piece.rv-seat-${seat}`, {}, svg("circle", { r: 38 }), sign(seat, 0, 0, 34));
}

function grid(board, before, motion, seats, near) {
  const spotOf = layout(board, near);
  return board.grid.map((cells, row) =>
    [...cells].map((cell, column) => {
      const changed = cell !== before?.[row]?.[column];
      const shade = changed ? ".pl-changed" : (row + column) % 2 ? ".pl-dark" : "";
      const seated = isPiece(cell, seats);
      const size = Math.min(74, 130 / [...`${cell}`].length);
      const content =
        !isEmpty(cell) && (seated ? piece(cell) : svg("text.pl-label", { "font-size": size }, `${cell}`));
      if (content && changed) motion.pop(content, 0, 0.6);
      const owner = seated ? `.pl-taken.rv-seat-${cell}` : "";
      return at(spotOf(row, column), square(`rect.pl-cell${shade}${owner}`), content);
    }),
  );
}

/** The lines of a text. A long list is broken after its commas, or its letters would be tiny. */
function wrapped(whole) {
  const fitting = new RegExp(`.{1,${LONGEST_LINE}}(?:, |$)|.+?(?:, |$)`, "gu");
  return whole.split("\n").flatMap((line) => line.match(fitting) ?? [""]);
}

/** A line as pieces to compare with the last: seats, numbers and single letters. */
function piecesOf(line, names) {
  return cutAtSeats(line, names.length).flatMap((part, index) =>
    index % 2
      ? { seat: part, words: `  ${shortened(names[part])}` } // with room for its sign
      : (part.match(/\d+|./gu) ?? []).map((words) => ({ words })),
  );
}

function shortened(name) {
  const letters = [...name];
  return letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : letters.join("");
}

/** The text as large as fits below `top`, with each word that the step has changed picked out. */
function text(now, before, names, top) {
  const [lines, earlier] = [now, before].map((whole) => wrapped(whole).map((line) => piecesOf(line, names)));
  const width = (pieces) => pieces.reduce((sum, { words }) => sum + [...words].length, 0);
  const longest = Math.max(1, ...lines.map(width));
  const height = HEIGHT - MARGIN - top;
  const size = Math.min(
    LARGEST_LETTER,
    (WIDTH - 2 * MARGIN) / (longest * LETTER_WIDTH),
    height / (lines.length * LINE_HEIGHT),
  );
  const xOf = (column) => WIDTH / 2 + (column - longest / 2) * LETTER_WIDTH * size;
  return lines.map((pieces, row) => {
    const y = top + height / 2 + (row - (lines.length - 1) / 2) * LINE_HEIGHT * size;
    const parts = pieces.map(({ seat, words }, index) => {
      if (seat !== undefined) return svg(`tspan.pl-name.rv-seat-${seat}`, {}, words);
      return words === earlier[row]?.[index]?.words ? words : svg("tspan.pl-new", {}, words);
    });
    const signs = pieces.map(
      ({ seat }, index) =>
        seat !== undefined && sign(seat, xOf(width(pieces.slice(0, index)) + 0.9), y, 0.62 * size),
    );
    return [svg("text.pl-line", { x: xOf(0), y, "font-size": size }, parts), signs];
  });
}

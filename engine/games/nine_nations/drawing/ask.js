// A person's choices in Nine Nations. An action such as `march alba brava 2` is picked word by
// word, and a word is offered only if some legal action goes on with it.

import { choice, target } from "../../asking.js";
import { html, icon, svg } from "../../dom.js";
import { emblem, titled } from "./pieces.js";

const PLACING = {
  setup: "Put a unit in an empty country.",
  place: "Place a unit in a country. A card comes next.",
  claim: "For your claim, place one more unit.",
};

// What each word after the card's name is asked with.
const QUESTIONS = {
  reinforce: ["Add a unit in which country?"],
  march: ["March from which country?", "March to which country?", "March how many units?"],
  airlift: ["Fly from which country?", "Fly to which country?", "Fly how many units?"],
  strike: ["Remove an enemy unit from which country?"],
  repel: ["Push the enemy out of which country?", "Push them into which country?"],
  subvert: ["Take over the lone enemy unit in which country?"],
};

/** `map.shapes` has each country's outline, and `map.route` may draw an arrow between two. */
export function askOn(map, turn) {
  if (!turn.actions.length) return null;
  const { phase } = turn.frame.board;
  if (phase in PLACING) {
    const place = (name) => turn.play(`place ${name}`);
    const targets = countries(map, following(turn.actions, ["place"]), turn.seat, place);
    const controls = phase === "place" && hand(turn, () => ({ disabled: true }));
    return { question: PLACING[phase], controls, targets, hint: phase };
  }
  return following(turn.actions, []).includes("discard") ? discard(turn) : playCard(map, turn);
}

/** The words with which the legal actions go on after these. */
function following(actions, words) {
  const matching = actions
    .map((action) => action.split(" "))
    .filter((action) => words.every((word, index) => action[index] === word));
  return [...new Set(matching.map((action) => action[words.length]).filter(Boolean))];
}

function discard(turn) {
  return {
    question: "None of your cards can be played. Discard one.",
    controls: hand(turn, (card, key) => ({ key, click: () => turn.play(`discard ${card}`) })),
    hint: "discard",
  };
}

function playCard(map, turn) {
  const { seat, actions, play, draft, redraft } = turn;
  const { words = [], held } = draft;
  const [card, ...places] = words;
  const next = card ? following(actions, words) : [];
  const open = next.filter((word) => word in map.shapes);
  const last = card && !open.length;
  const pick = (word) => redraft({ words: [...words, word] });
  const back = () => redraft({ words: words.slice(0, -1) });

  const playable = following(actions, []);
  const cards = hand(turn, (each, key) => ({
    key: last ? null : key,
    disabled: !playable.includes(each),
    "aria-pressed": `${each === card && key === held}`,
    click: () => redraft({ words: each === card && key === held ? [] : [each], held: key }),
  }));
  return {
    question: card
      ? (QUESTIONS[card][places.length] ?? `${titled(card)}: ${places.map(titled).join(" to ")}?`)
      : "Play a card.",
    controls: [
      cards,
      html(
        "div.rv-choices.nn-commit",
        {},
        last && commits(words, next, play),
        card && choice({ name: "back", key: "Escape", click: back }, "Back"),
      ),
    ],
    targets: [
      countries(map, open, seat, pick, places),
      places.map((name) => svg(`path.nn-picked.rv-seat-${seat}`, { d: map.shapes[name] })),
      places.length === 2 &&
        map.route?.({ from: places[0], to: places[1], side: card === "repel" ? 1 - seat : seat, card }),
    ],
    hint: card ?? "draw",
  };
}

/** A button for each card, with `attributesOf(card, key)`. The keys count from 1. */
function hand({ frame, seat }, attributesOf) {
  const buttons = frame.board.hands[seat].map((card, index) => {
    const attributes = { name: `card ${index}`, ...attributesOf(card, `${index + 1}`) };
    return choice(attributes, icon("0 0 24 24", emblem(card)), titled(card));
  });
  return html(`div.nn-cards.rv-seat-${seat}`, {}, buttons);
}

/** The buttons that play the card: one for each number of units, or else just one. */
function commits(words, counts, play) {
  const button = (action, label, key) =>
    choice({ name: action, key, primary: true, click: () => play(action) }, label);
  const action = words.join(" ");
  if (!counts.length) return button(action, `Play ${titled(words[0])}`, "P");
  return counts.map((count) =>
    button(`${action} ${count}`, `${count} ${count === "1" ? "unit" : "units"}`, count < 10 ? count : null),
  );
}

/** Lit-up countries among dimmed ones. An initial is a shortcut, unless two countries share it. */
function countries({ shapes }, names, seat, pick, picked = []) {
  const unlit = Object.keys(shapes).filter((name) => ![...names, ...picked].includes(name));
  const veil = svg("path.nn-unlit", { d: unlit.map((name) => shapes[name]).join("") });
  const lit = names.map((name) => {
    const shared = names.some((other) => other !== name && other[0] === name[0]);
    return target(
      { name: titled(name), key: shared ? null : titled(name)[0], click: () => pick(name) },
      svg(`path.nn-open.rv-seat-${seat}`, { d: shapes[name] }),
    );
  });
  return names.length > 0 && [veil, lit];
}

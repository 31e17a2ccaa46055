// A person's choices in Nine Nations. An action such as `march alba brava 2` is picked word by
// word, and a word is offered only if some legal action goes on with it.

import { choice, target } from "../../asking.js";
import { html, icon, svg } from "../../dom.js";
import { SHAPES } from "./map.js";
import { emblem, route, titled } from "./pieces.js";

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

export function ask(turn) {
  if (!turn.actions.length) return null;
  const { phase } = turn.frame.board;
  if (phase in PLACING) {
    const place = (name) => turn.play(`place ${name}`);
    const targets = countries(following(turn.actions, ["place"]), turn.seat, place);
    return { question: PLACING[phase], targets, hint: phase };
  }
  return following(turn.actions, []).includes("discard") ? discard(turn) : playCard(turn);
}

/** The words with which the legal actions go on after these. */
function following(actions, words) {
  const matching = actions
    .map((action) => action.split(" "))
    .filter((action) => words.every((word, index) => action[index] === word));
  return [...new Set(matching.map((action) => action[words.length]).filter(Boolean))];
}

function discard({ frame, seat, play }) {
  const cards = frame.board.hands[seat].map((card, index) =>
    cardButton(card, index, { key: `${index + 1}`, click: () => play(`discard ${card}`) }),
  );
  return {
    question: "None of your cards can be played. Discard one.",
    controls: html(`div.nn-cards.rv-seat-${seat}`, {}, cards),
    hint: "discard",
  };
}

function playCard({ frame, seat, actions, play, draft, redraft }) {
  const { words = [], held } = draft;
  const [card, ...places] = words;
  const next = card ? following(actions, words) : [];
  const open = next.filter((word) => word in SHAPES);
  const last = card && !open.length;
  const pick = (word) => redraft({ words: [...words, word] });
  const back = () => redraft({ words: words.slice(0, -1) });

  const playable = following(actions, []);
  const hand = frame.board.hands[seat].map((each, index) =>
    cardButton(each, index, {
      key: last ? null : `${index + 1}`,
      disabled: !playable.includes(each),
      "aria-pressed": `${each === card && index === held}`,
      click: () => redraft({ words: each === card && index === held ? [] : [each], held: index }),
    }),
  );
  return {
    question: card
      ? (QUESTIONS[card][places.length] ?? `${titled(card)}: ${places.map(titled).join(" to ")}?`)
      : "Play a card.",
    controls: [
      html(`div.nn-cards.rv-seat-${seat}`, {}, hand),
      html(
        "div.rv-choices.nn-commit",
        {},
        last && commits(words, next, play),
        card && choice({ name: "back", key: "Escape", click: back }, "Back"),
      ),
    ],
    targets: [
      countries(open, seat, pick, places),
      places.map((name) => svg(`path.nn-picked.rv-seat-${seat}`, { d: SHAPES[name] })),
      places.length === 2 &&
        route({ from: places[0], to: places[1], side: card === "repel" ? 1 - seat : seat, card }),
    ],
    hint: card ?? "draw",
  };
}

function cardButton(card, index, attributes) {
  const name = `card ${index}`;
  return choice({ name, ...attributes }, icon("0 0 24 24", emblem(card)), titled(card));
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
function countries(names, seat, pick, picked = []) {
  const unlit = Object.keys(SHAPES).filter((name) => ![...names, ...picked].includes(name));
  const veil = svg("path.nn-unlit", { d: unlit.map((name) => SHAPES[name]).join("") });
  const lit = names.map((name) => {
    const shared = names.some((other) => other !== name && other[0] === name[0]);
    return target(
      { name: titled(name), key: shared ? null : titled(name)[0], click: () => pick(name) },
      svg(`path.nn-open.rv-seat-${seat}`, { d: SHAPES[name] }),
    );
  });
  return names.length > 0 && [veil, lit];
}

// Where the person is asked: a question with its controls, and targets over the board.

import { choice } from "../viewer/asking.js";
import { html, refill, svg } from "../viewer/dom.js";

const LONGEST_ACTION = 1000;
const ARROWS = new Map(["Up", "Down", "Left", "Right"].map((way) => [way.toLowerCase(), `Arrow${way}`]));

export function prompt(viewBox) {
  const question = html("p.tb-question", { role: "status" });
  const controls = html("div.tb-controls");
  const node = html("div.tb-prompt", { tabindex: -1 }, question, controls);
  const targets = svg("svg.rv-targets", { viewBox, role: "group", "aria-label": "Choices on the board" });

  let name; // of the last choice that had the focus, which gets it back when it comes again

  const find = (selector) =>
    [controls, targets].flatMap((part) => [...part.querySelectorAll(`${selector}:not(:disabled)`)]);
  const hasFocus = () => [node, targets].some((part) => part.contains(document.activeElement));

  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("select, textarea, input:not([type=checkbox])")) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const [button] = find(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (!button) return;
    event.preventDefault();
    button.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  });

  return {
    node,
    targets,
    /** `passing` controls, such as Skip, never take the focus: a move may replace them. */
    show(asked) {
      const focused = hasFocus();
      if (focused) name = document.activeElement.dataset.name ?? name;
      refill(question, asked.question);
      refill(controls, asked.controls);
      refill(targets, asked.targets);
      if (!focused) return;
      const choices = asked.passing ? [] : find("[data-name]");
      const next = choices.find((each) => each.dataset.name === name) ?? choices[0] ?? node;
      next.focus({ preventScroll: true });
    },
  };
}

/** How any game is played whose drawing does not ask for itself. */
export function plainButtons({ actions, previews, play }) {
  // Actions that share a label are one play, spelled in several ways.
  const plays = new Map(actions.map((action) => [previews[action]?.label ?? action, action]));
  const buttons = [...plays].map(([label, action]) =>
    choice({ name: action, "aria-keyshortcuts": ARROWS.get(action), click: () => play(action) }, label),
  );
  return { question: "Your move.", controls: html("div.rv-choices.tb-plain", {}, buttons) };
}

/** For a game that accepts more actions than it lists. `keep(text)` hears of each change. */
export function typedAction({ actions, draft, play }, keep) {
  const field = html("input", {
    type: "text",
    value: draft.typed ?? "",
    placeholder: `Or type one, like ${actions[0]}`,
    required: "",
    maxlength: LONGEST_ACTION,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": "Type an action",
    "data-name": "typed action",
    input: () => keep(field.value),
  });
  const submit = (event) => {
    event.preventDefault();
    play(field.value.trim());
  };
  return html("form.tb-typed", { submit }, field, html("button.button.primary", {}, "Play"));
}

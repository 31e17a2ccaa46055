// Where the person is asked: a question with its controls, and targets over the board.

import { choice } from "../viewer/asking.js";
import { html, refill, svg } from "../viewer/dom.js";

export function prompt(viewBox) {
  const question = html("p.tb-question", { role: "status" });
  const controls = html("div.tb-controls");
  const node = html("div.tb-prompt", { tabindex: -1 }, question, controls);
  const targets = svg("svg.rv-targets", { viewBox, role: "group", "aria-label": "Choices on the board" });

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
      const [focused, name] = [hasFocus(), document.activeElement?.dataset?.name];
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
export function plainButtons({ actions, play }) {
  const buttons = actions.map((action) => choice({ name: action, click: () => play(action) }, action));
  return { question: "Your move.", controls: html("div.rv-choices.tb-plain", {}, buttons) };
}

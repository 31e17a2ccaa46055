// What a drawing builds its questions from, when a person plays on it.
//
// A drawing may export `loadAsk()`, which gives a function `ask(turn)` or a promise of one, so that
// a replay need not fetch it. Without `ask`, or when it returns nothing, each action is a plain
// button. It is called whenever the board comes to rest, and `turn` holds:
//   frame, seat, facts  the position, and who is asked
//   actions             the legal actions; none while the other seat is to act
//   previews            what each action would do, where the game says
//   play(...actions)    commits
//   draft               an object for a half-made choice: JSON data, emptied by each commit
//   redraft(changes)    lays changes over the draft, and asks again
// It returns any of:
//   question            a sentence
//   controls            HTML nodes, such as `choice` buttons
//   targets             SVG nodes to lay over the board, such as a `target`
//   hint                the key of the rule that explains the choice

import { html, svg } from "./dom.js";

/** A button. `name` lets it keep the focus when it is drawn again, and `key` is its shortcut. */
export function choice({ name, key, primary, disabled, ...attributes }, ...children) {
  return html(
    `button.button.rv-choice${primary ? ".primary" : ""}`,
    {
      type: "button",
      "data-name": name,
      "aria-keyshortcuts": key,
      disabled: disabled ? "" : null,
      ...attributes,
    },
    children,
    key && html("kbd", { "aria-hidden": "true" }, key === "Escape" ? "Esc" : key),
  );
}

/** A part of the board that acts as a button called `name`. */
export function target({ name, key, ...attributes }, ...children) {
  const keydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    if (!event.repeat) attributes.click(event);
  };
  return svg(
    "g.rv-target",
    {
      role: "button",
      tabindex: 0,
      "aria-label": name,
      "data-name": name,
      "aria-keyshortcuts": key,
      keydown,
      ...attributes,
    },
    children,
  );
}

// Teaches the rules as they come up, until the person has played one match of the game to its end.

import { html, refill } from "../viewer/dom.js";
import { remembered } from "./memory.js";

const AT_ONCE = 3;

export function hints(match, game) {
  const chosen = remembered("localStorage", `hints ${game}`, null);
  const played = remembered("localStorage", `played ${game}`, false);
  const met = new Set();
  let unread = [];

  const node = html("div.tb-hints");
  const box = html("input", { type: "checkbox" });
  box.checked = chosen.get() ?? !played.get();
  node.hidden = !box.checked;
  box.addEventListener("change", () => {
    chosen.set(box.checked);
    node.hidden = !box.checked;
  });

  return {
    node,
    toggle: Object.keys(match.hints).length > 0 && html("label", {}, box, "Hints"),
    /** A rule that comes up for the first time stays in view until the person's next move. */
    meet({ hint, actor }) {
      if (hint && !met.has(hint) && actor !== match.seat) unread.push(hint);
      met.add(hint);
      if (hint === "end") played.set(true);
    },
    read() {
      unread = [];
    },
    show(asked) {
      met.add(asked);
      const keys = [...new Set([...unread, asked])].filter((key) => match.hints[key]);
      refill(node, keys.slice(-AT_ONCE).map((key) => html("p", {}, match.hints[key])));
    },
  };
}

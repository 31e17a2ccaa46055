// Teaches the rules as they come up, until the person has played one match of the game to its end.

import { html, refill } from "../viewer/dom.js";
import { remembered } from "./memory.js";

const AT_ONCE = 2; // beside that of the question

/** `player` tells apart those who share this browser, and `isNew` is whether they need teaching. */
export function hints(match, { game, player, isNew }) {
  const chosen = remembered("localStorage", `hints ${game} ${player}`, isNew);
  const met = new Set();
  let unread = [];

  const node = html("div.tb-hints");
  const box = html("input", { type: "checkbox" });
  box.checked = chosen.get();
  node.hidden = !box.checked;
  box.addEventListener("change", () => {
    chosen.set(box.checked);
    node.hidden = !box.checked;
  });

  return {
    node,
    toggle: Object.keys(match.hints).length > 0 && html("label", {}, box, "Hints"),
    /** A rule that comes up for the first time stays in view until the person's next move. */
    meet({ hint }) {
      if (match.hints[hint] && !met.has(hint)) unread.push(hint);
      met.add(hint);
    },
    /** Those that had no room yet come next, unless `all` are old. */
    read({ all = false } = {}) {
      unread = all ? [] : unread.slice(AT_ONCE);
    },
    show(asked) {
      met.add(asked);
      const keys = [...new Set([...unread.slice(0, AT_ONCE), asked])].filter((key) => match.hints[key]);
      refill(node, keys.map((key) => html("p", {}, match.hints[key])));
    },
  };
}

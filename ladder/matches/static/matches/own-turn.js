// On a match's page: the turn that the reader's bot saw, and how to ask their present code.

import { html } from "../viewer/dom.js";
import { TurnSeen } from "./turn.js";

const details = document.getElementById("own-turn");
const panel = document.getElementById("turn-seen");
const { turns, editor, log, file } = details.dataset;

const seen = new TurnSeen(details, ({ step, seat }) => [
  editor && html("a.button.small", { href: `${editor}&step=${step}&seat=${seat}` }, "Test it in the editor"),
  html(
    "p",
    {},
    "On your own machine, ",
    html("a", { href: log }, "download the log"),
    " and run ",
    html("code", {}, `escalera ask ${file} bot.py --step ${step} --seat ${seat}`),
  ),
]);
seen.open(turns);
document.addEventListener("step", ({ target, detail }) => {
  if (!target.contains(panel)) target.querySelector(".rv-caption").before(panel);
  seen.follow(detail);
});
details.addEventListener("toggle", () => {
  panel.hidden = !details.open;
  if (details.open) panel.scrollIntoView({ block: "nearest" });
});

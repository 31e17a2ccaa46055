// The switch between points of view, the link to a step, the download and the help.

import { KEYS } from "./controls.js";
import { html } from "./dom.js";
import { nameOf } from "./match.js";

export const VIEWS = [null, 0, 1];

export function toolbar(match, { chooseView, link, download }) {
  const views = VIEWS.map((seat) =>
    html(
      "button",
      {
        type: "button",
        click: () => chooseView(seat),
        title: seat === null ? "Every secret shown" : "Only what this player knew",
      },
      seat === null ? "Whole table" : nameOf(match, seat),
    ),
  );

  const notice = html("span.rv-notice", { role: "status" });
  async function copyLink() {
    const address = link();
    // A page served over plain HTTP has no clipboard.
    const copied = await navigator.clipboard?.writeText(address).then(
      () => true,
      () => false,
    );
    notice.textContent = copied ? "Link copied." : "The link is in the address bar.";
  }

  const help = html(
    "details.rv-help",
    {},
    html("summary.rv-tool", {}, "Help"),
    html(
      "div",
      {},
      html(
        "dl",
        {},
        KEYS.map(([keys, does]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, does)]),
      ),
      html("p", {}, `Odds are exact. The graph of who is ahead is an estimate: ${match.lead}.`),
    ),
  );

  return {
    node: html(
      "div.rv-toolbar",
      {},
      html(
        "div.rv-views",
        { role: "group", "aria-label": "Point of view" },
        html("span", { "aria-hidden": "true" }, "Seen by"),
        views,
      ),
      notice,
      html("button.rv-tool", { type: "button", click: copyLink }, "Link to this step"),
      html("a.rv-tool", download, "Download log"),
      help,
    ),
    show(seat) {
      views.forEach((button, index) => button.setAttribute("aria-pressed", VIEWS[index] === seat));
      notice.textContent = "";
    },
    say: (text) => (notice.textContent = text),
  };
}

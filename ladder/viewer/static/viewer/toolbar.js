// The switch between points of view, the link to a step, the download and the help.

import { html } from "./dom.js";
import { keysOf } from "./keys.js";
import { named, viewsOf } from "./match.js";
import { CAUTION } from "./review.js";

const NOTICE_MS = 5000;

export function toolbar(match, { chooseView, link, download, signal }) {
  const seats = viewsOf(match);
  const views = seats.map((seat) =>
    html(
      "button",
      {
        type: "button",
        click: () => chooseView(seat),
        title: seat === null ? "Every secret shown" : `Only what ${match.names[seat]} knew`,
      },
      seat === null ? "Whole table" : named(match, `{${seat}}`),
    ),
  );

  const notice = html("span.rv-notice", { role: "status" });
  let noticeTimer;
  function say(text) {
    notice.textContent = text;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
  }

  async function copyLink() {
    say((await copyText(link())) ? "Link copied." : "The link is in the address bar.");
  }

  const aboutGraph = match.review
    ? "The graph estimates the chance of winning, with every secret known. A decision is judged " +
      `by what its player knew, so its cost may differ from the graph's jump. ${CAUTION}`
    : `The graph of who is ahead is an estimate: ${match.lead}.`;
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
        keysOf(match).map(([keys, does]) => [
          html("dt", {}, html("kbd", {}, keys)),
          html("dd", {}, does),
        ]),
      ),
      (match.review || match.lead) && html("p", {}, `Odds are exact. ${aboutGraph}`),
    ),
  );

  const closeHelp = ({ key }) => key === "Escape" && (help.open = false);
  document.addEventListener("keydown", closeHelp, { signal });

  return {
    node: html(
      "div.rv-toolbar",
      {},
      html(
        "div.rv-views",
        { role: "group", "aria-label": "Point of view" },
        match.secrets && [html("span", { "aria-hidden": "true" }, "Seen by"), views],
      ),
      notice,
      link && html("button.rv-tool", { type: "button", click: copyLink }, "Link to this step"),
      html("a.rv-tool", download, "Download log"),
      help,
    ),
    show(seat) {
      views.forEach((button, index) => button.setAttribute("aria-pressed", seats[index] === seat));
    },
    say,
  };
}

/** Put text on the clipboard, and return whether that worked. */
async function copyText(text) {
  if (navigator.clipboard) {
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  }
  // A page served over plain HTTP, as on a classroom's network, has only the older way.
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

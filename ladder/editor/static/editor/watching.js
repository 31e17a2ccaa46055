// The replay of a run, with what the bot printed and saw at the step that is shown.

import { html, refill } from "../viewer/dom.js";
import { call } from "./site.js";

const SETTLE_MS = 200; // so that running through the steps asks the site for none of them

const part = (id) => document.getElementById(id);

export class Watching {
  #empty = part("replay").firstElementChild;
  #drawing;
  #ask;
  #trial;
  #at;
  #timer;

  /** `ask(trial, step)` puts a decision to the present code. */
  constructor(drawing, ask) {
    this.#drawing = drawing;
    this.#ask = ask;
    part("replay").addEventListener("step", ({ detail }) => this.#showStep(detail));
    part("turn").addEventListener("toggle", () => this.#fetchTurnSoon());
  }

  /** It plays from the start, unless the bot failed: then it shows the end. */
  open(trial, { failed }) {
    this.#trial = trial;
    this.#at = null;
    refill(part("turn-seen"));
    const replay = html("escalera-replay", {
      embedded: "",
      drawing: this.#drawing,
      src: `${trial.url}replay/`,
      download: `${trial.url}log/`,
      filename: "match.json",
      step: failed ? Number.MAX_SAFE_INTEGER : null,
    });
    refill(part("replay"), replay);
  }

  /** For a run that gave no match. The site has forgotten the one before it. */
  close() {
    this.#at = null;
    part("step").hidden = true;
    refill(part("replay"), this.#empty);
  }

  #showStep({ match, frame }) {
    this.#at = new URLSearchParams({ frame: frame.index, ...(match.seat !== null && { seat: match.seat }) });
    const prints = match.reports.flatMap((report) => report.prints);
    const [index, text] = prints.findLast(([at]) => at <= frame.index) ?? [];
    const heading = text ? `Printed at step ${index}:` : "What your bot prints shows here, step by step.";
    refill(part("printed"), html("span.muted", {}, heading, "\n"), text);
    part("step").hidden = false;
    this.#fetchTurnSoon();
  }

  #fetchTurnSoon() {
    clearTimeout(this.#timer);
    if (part("turn").open && this.#at) this.#timer = setTimeout(() => this.#fetchTurn(), SETTLE_MS);
  }

  async #fetchTurn() {
    const [trial, at] = [this.#trial, this.#at];
    const shown = await call(`${trial.url}turn/?${at}`).then(
      (decision) => this.#decision(trial, decision),
      (trouble) => html("p", {}, trouble.message),
    );
    if (at === this.#at) refill(part("turn-seen"), shown);
  }

  #decision(trial, { step, action, turn }) {
    const ask = () => this.#ask(trial, step);
    return [
      html(
        "p.ed-bar",
        {},
        action === null ? "It failed on this turn." : `It answered “${action}”.`,
        html("button.button.small", { click: ask }, "What would my code do now?"),
      ),
      html(
        "dl",
        { tabindex: 0 },
        Object.entries(turn).map(([name, value]) => [
          html("dt", {}, `turn.${name}`),
          html("dd", {}, html("pre", {}, value)),
        ]),
      ),
    ];
  }
}

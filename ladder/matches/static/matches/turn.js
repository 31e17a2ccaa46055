// The turn that the reader's bot saw, following a replay. The other end is ladder/matches/turns.py.

import { html, refill } from "../viewer/dom.js";

const SETTLE_MS = 200; // so that running through the steps asks the site for none of them

export class TurnSeen {
  #details;
  #shown;
  #offer;
  #url;
  #at;
  #timer;

  /** It fills the `.turn-seen` of an open <details>. `offer(decision)` gives ways to test that. */
  constructor(details, offer) {
    this.#details = details;
    this.#shown = details.querySelector(".turn-seen");
    this.#offer = offer;
    details.addEventListener("toggle", () => this.#fetchSoon());
  }

  /** Take the turns from this address from now on. */
  open(url) {
    this.#url = url;
    this.#at = null;
    refill(this.#shown);
  }

  /** Takes the detail of a replay's "step" event. */
  follow({ match, frame }) {
    this.#at = new URLSearchParams({ frame: frame.index, ...(match.seat !== null && { seat: match.seat }) });
    this.#fetchSoon();
  }

  #fetchSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#details.open && this.#at && this.#fetch(), SETTLE_MS);
  }

  async #fetch() {
    const at = this.#at;
    const answer = await fetch(`${this.#url}${this.#url.includes("?") ? "&" : "?"}${at}`)
      .then((response) => response.json())
      .catch(() => ({ refusal: "The turn could not be loaded. Reload the page to try again." }));
    if (at === this.#at) refill(this.#shown, answer.turn ? this.#decision(answer) : html("p", {}, answer.refusal));
  }

  #decision(decision) {
    const { step, action, turn } = decision;
    const fields = Object.entries(turn).map(([name, value]) => [
      html("dt", {}, `turn.${name}`),
      html("dd", {}, html("pre", {}, value)),
    ]);
    const outcome = action === null ? "it failed." : `it answered “${action}”.`;
    return [
      html("div.turn-offer", {}, html("span", {}, `At step ${step} ${outcome}`), this.#offer(decision)),
      html("dl", { tabindex: 0 }, fields),
    ];
  }
}

// Keeps the draft on the server in step with the editor. Nothing is stored in the browser.

const QUIET_MS = 700;
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 3000;

/** A draft's address, with the step of a match that the page was opened at. */
function withMoment(url) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => ["match", "step", "seat"].includes(name));
  return kept.length ? `${url}&${new URLSearchParams(kept)}` : url;
}

export class Saving {
  // randomUUID is missing over plain HTTP, as on a classroom's network.
  #tab = Array.from(crypto.getRandomValues(new Uint8Array(32)), (n) => (n % 16).toString(16)).join("");
  #edits = 0;
  #savedEdits = 0;
  #waitingSince = null;
  #sending = false;
  #timer;
  #seen;
  #send;
  #show;

  /** `show` has `saving()`, `saved()`, `failed(trouble)` and `parted(draft)`. */
  constructor({ draft, revision }, send, show) {
    this.#seen = { draft, revision };
    this.#send = send;
    this.#show = show;
    addEventListener("online", () => this.now());
    document.addEventListener("visibilitychange", () => this.now());
    addEventListener("beforeunload", (event) => {
      if (this.#edits === this.#savedEdits) return;
      this.now();
      event.preventDefault();
    });
  }

  changed() {
    this.#edits += 1;
    this.#show.saving();
    this.#waitingSince ??= performance.now();
    this.#later(Math.min(QUIET_MS, this.#waitingSince + LONGEST_WAIT_MS - performance.now()));
  }

  async now() {
    if (this.#sending || this.#edits === this.#savedEdits) return;
    const edits = this.#edits;
    this.#sending = true;
    this.#waitingSince = null;
    try {
      const { draft, revision, url } = await this.#send({ ...this.#seen, tab: this.#tab, edits });
      if (this.#seen.draft && draft !== this.#seen.draft) this.#show.parted(this.#seen.draft);
      this.#seen = { draft, revision };
      this.#savedEdits = edits;
      history.replaceState(null, "", withMoment(url));
      if (edits === this.#edits) this.#show.saved();
      else this.#later(QUIET_MS);
    } catch (trouble) {
      this.#show.failed(trouble);
      this.#later(RETRY_MS);
    } finally {
      this.#sending = false;
    }
  }

  #later(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.now(), ms);
  }
}

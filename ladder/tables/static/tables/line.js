// The line to the site: it sends what the person does, and listens for what happens.
// The server's side is ladder/tables/views.py, and `state` is made in ladder/tables/sight.py.

const PATIENCE = 8000; // for one answer, in milliseconds like the rest
const QUICKEST = 40;
const RETRY = 1000;
const OUT_OF_SIGHT = 3000;

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

export class Line {
  #url;
  #token;
  #listener;
  #state = { revision: -1 };
  #frames = 0;
  #changedAt = 0;
  #timer;
  #lastSent = Promise.resolve();

  /** The listener is told of each `changed(state)`, `refused(message)` and `connected(yes)`. */
  constructor(url, token, listener) {
    [this.#url, this.#token, this.#listener] = [url, token, listener];
    document.addEventListener("visibilitychange", () => document.hidden || this.listen());
  }

  async listen() {
    await this.#request(`state/?revision=${this.#state.revision}&start=${this.#frames}`);
    this.#listenLater();
  }

  /** Sends after whatever was sent before it. */
  send(verb, fields = []) {
    return (this.#lastSent = this.#lastSent.then(() => this.#sendUntilAnswered(verb, fields)));
  }

  /** That is safe, as the site takes a step's number only once from a seat. */
  async #sendUntilAnswered(verb, fields) {
    const body = new URLSearchParams(fields);
    const options = { method: "POST", headers: { "X-CSRFToken": this.#token }, body };
    while (!(await this.#request(`${verb}/?start=${this.#frames}`, options))) await pause(RETRY);
    this.#listenLater();
  }

  /** Whether the site answered. */
  async #request(path, options) {
    let response, answer;
    try {
      response = await fetch(this.#url + path, {
        ...options,
        redirect: "manual",
        signal: AbortSignal.timeout(PATIENCE),
      });
      answer = response.status === 200 && (await response.json());
    } catch {
      response = null;
    }
    const connected = response !== null && response.status < 500;
    this.#listener.connected(connected);
    if (answer) this.#take(answer);
    // The session has ended or the table has gone, and the page itself will say which.
    else if (connected && response.status !== 204) location.reload();
    return connected;
  }

  #take({ refusal, ...state }) {
    if (refusal) this.#listener.refused(refusal);
    if (state.revision <= this.#state.revision) return; // overtaken by a later answer
    // While it waited, its players changed, and perhaps its deal.
    if (this.#state.status === "waiting") return location.reload();
    state.match.frames = state.match.frames.slice(this.#frames - state.start);
    this.#frames += state.match.frames.length;
    [this.#state, this.#changedAt] = [state, performance.now()];
    this.#listener.changed(state);
  }

  #listenLater() {
    clearTimeout(this.#timer);
    const delay = this.#delay();
    if (delay === null) return;
    this.#timer = setTimeout(() => this.listen(), document.hidden ? OUT_OF_SIGHT : delay);
  }

  /** The longer nothing has happened, the less often it asks. */
  #delay() {
    const { status, actions, people, waiting_for: waitingFor } = this.#state;
    const quiet = performance.now() - this.#changedAt;
    if (!status) return RETRY;
    if (status === "waiting") return 1000;
    if (status === "playing" && actions.length) return 3000; // for a second tab, or a resignation
    const soonest = waitingFor.some((seat) => people.includes(seat)) ? 250 : QUICKEST;
    if (status === "playing") return Math.min(Math.max(soonest, quiet / 8), 1000);
    return status === "finished" && people.length > 1 && quiet < 600_000 ? 2000 : null; // for a rematch
  }
}

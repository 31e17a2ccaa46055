// Shows the frames that have come, one after another, slowly enough to follow.

export const PACES = { Slow: 1.7, Normal: 1, Fast: 0.4, Instant: 0 };

const OWN_STEP = 60; // milliseconds: a person need not be told what they have just done
const SET_UP = 110;
const LONGEST_MOTION = 1500;

export class Pace {
  index = -1;
  factor = 1;
  #match;
  #show;
  #timer = null;

  /** `show(duration)` draws the frame at `index`, animated over so many milliseconds. */
  constructor(match, show) {
    [this.#match, this.#show] = [match, show];
  }

  get frame() {
    return this.#match.frames[this.index];
  }

  get caughtUp() {
    return this.index === this.#match.frames.length - 1;
  }

  /** Call when there are new frames. */
  resume() {
    if (this.#timer === null) this.#next();
  }

  skip() {
    this.interrupt();
    this.index = this.#match.frames.length - 1;
    this.#show(0);
  }

  #next() {
    this.#timer = null;
    if (this.caughtUp) return;
    if (!this.factor || document.hidden) return this.skip();
    this.index += 1;
    const time = this.#timeToRead(this.frame) * this.factor;
    this.#timer = setTimeout(() => this.#next(), Math.min(time, this.#hurry(this.frame)));
    this.#show(Math.min(time * 0.7, LONGEST_MOTION));
  }

  #timeToRead({ words, marks }) {
    return 300 + 9 * words.length + (marks.length ? 900 : 0);
  }

  /** Whether the frame on show only tells the person what they have just done. */
  get isOwn() {
    const { movers, marks } = this.frame;
    const { seat, names } = this.#match;
    return !marks.length && (names.length === 1 || (movers.length === 1 && movers[0] === seat));
  }

  #hurry({ marks, actor, chapter }) {
    const { seat, frames } = this.#match;
    if (marks.length) return Infinity;
    if (actor === seat && frames[this.index + 1]?.actor === seat) return 0;
    if (this.isOwn) return OWN_STEP;
    return chapter === "Set-up" ? SET_UP : Infinity;
  }

  /** A person's move ends the wait on the frame that they made it in. */
  interrupt() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }
}

// <escalera-replay drawing src analysis download step>: the whole viewer.
//
// `src` is the replay for the whole table. A seat's is at `src-0` or `src-1` where those are
// given, and otherwise at `src` with `?seat=`. The same goes for `analysis`, which a game may lack.
// The page's address ends in `#step=12&seat=0`.

import { controls } from "./controls.js";
import { html, refill } from "./dom.js";
import { keyActions, listenForKeys } from "./keys.js";
import { loadMatch } from "./match.js";
import { reducedMotion } from "./motion.js";
import { Playhead } from "./playhead.js";
import { addReview, fetchAnalysis } from "./review.js";
import { seatPanel } from "./seats.js";
import { caption, stage } from "./stage.js";
import { failures, stepList } from "./steps.js";
import { timeline } from "./timeline.js";
import { toolbar, VIEWS } from "./toolbar.js";

const ADDRESS_DELAY = 250; // browsers refuse a page that rewrites its address too often

function linked() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const step = Number.parseInt(fragment.get("step"), 10);
  return {
    step: Number.isNaN(step) ? null : step,
    seat: VIEWS.find((seat) => `${seat}` === fragment.get("seat")) ?? null,
  };
}

/** The board alone, while the rest of a long match is on its way. */
function glimpse(match, drawing) {
  const parts = [seatPanel(match, drawing, 1), stage(match, drawing), seatPanel(match, drawing, 0)];
  for (const part of parts) part.show(match.frames[0], 0);
  const waiting = html("p.rv-words", { role: "status" }, "Loading the rest of this long match…");
  const nodes = parts.map((part) => part.node);
  return html("div.rv-layout", {}, nodes, html("div.rv-caption", {}, waiting));
}

class Replay extends HTMLElement {
  #matches = new Map();
  #connection;
  #drawing;
  #playhead;
  #toolbar;
  #controls;
  #parts; // all that is made anew for each point of view
  #match;
  #wanted;
  #drawn;
  #addressTimer;

  async connectedCallback() {
    this.#connection = new AbortController();
    refill(this, html("p.rv-message", { role: "status" }, "Loading the replay…"));
    const { step, seat } = linked();
    try {
      const [drawing, first] = await Promise.all([
        import(this.getAttribute("drawing")),
        this.#loadFirst(seat, step),
      ]);
      this.#drawing = drawing;
      this.#fitWindow();
      if (first.glimpse) refill(this, glimpse(first, drawing));
      this.#match = await this.#load(seat, first.glimpse ? undefined : first);
    } catch (error) {
      refill(
        this,
        html(
          "p.rv-message",
          { role: "alert" },
          `The replay could not be loaded: ${error.message}. Reload the page to try again.`,
        ),
      );
      return;
    }

    this.#playhead = new Playhead(this.#match.frames, (duration) => this.#show(duration));
    this.#controls = controls(this.#playhead);
    this.#toolbar = toolbar(this.#match, {
      chooseView: (chosen) => this.#chooseView(chosen),
      link: () => this.#writeAddress(),
      download: {
        href: this.getAttribute("download"),
        download: this.getAttribute("filename") ?? "",
      },
    });
    this.#wanted = seat;
    this.#build();
    const first = step ?? this.getAttribute("step");
    if (first !== null) this.#playhead.go(Number(first));
    else if (!reducedMotion.matches) this.#playhead.toggle();

    const { signal } = this.#connection;
    const nextView = () =>
      this.#match.secrets &&
      this.#chooseView(VIEWS[(VIEWS.indexOf(this.#wanted) + 1) % VIEWS.length]);
    listenForKeys(keyActions(this.#playhead, nextView), this.#controls.show, signal);
    window.addEventListener("hashchange", () => this.#followLink(), { signal });
  }

  disconnectedCallback() {
    this.#connection.abort();
    this.#playhead?.go(this.#playhead.index);
    clearTimeout(this.#addressTimer);
  }

  async #load(seat, loaded) {
    if (!this.#matches.has(seat)) {
      const match = loaded ?? (await loadMatch(this.#urlOf("src", seat)));
      this.#matches.set(seat, match);
      if (this.getAttribute("analysis")) this.#review(match);
    }
    return this.#matches.get(seat);
  }

  #urlOf(attribute, seat) {
    const url = new URL(this.getAttribute(attribute), location.href);
    if (seat !== null) url.searchParams.set("seat", seat);
    return this.getAttribute(`${attribute}-${seat}`) ?? url;
  }

  /** The whole replay, or only that frame if the match is long. The page preloads frame 0. */
  async #loadFirst(seat, step) {
    const url = new URL(this.#urlOf("src", seat));
    if (url.protocol !== "data:") url.searchParams.set("glimpse", 0);
    const first = await loadMatch(url);
    if (!first.glimpse || !(step > 0)) return first;
    url.searchParams.set("glimpse", Math.min(step, 1e9));
    return loadMatch(url);
  }

  /** The replay never waits for its review, and redraws the timeline when that comes. */
  async #review(match) {
    match.review = { ready: false };
    try {
      const url = this.#urlOf("analysis", match.seat);
      addReview(match, await fetchAnalysis(url, this.#connection.signal));
    } catch (error) {
      match.review = { problem: error.message };
    }
    if (match !== this.#match || !this.#parts) return;
    this.#parts.timeline.draw();
    this.#parts.timeline.show(this.#playhead.frame);
  }

  async #chooseView(seat) {
    this.#wanted = seat;
    try {
      const match = await this.#load(seat);
      if (this.#wanted !== seat || match === this.#match) return;
      this.#match = match;
    } catch (error) {
      this.#toolbar.say(`That point of view could not be loaded: ${error.message}.`);
      return;
    }
    this.#playhead.frames = this.#match.frames;
    this.#build();
  }

  #build() {
    const [match, drawing, playhead] = [this.#match, this.#drawing, this.#playhead];
    const parts = {
      far: seatPanel(match, drawing, 1),
      stage: stage(match, drawing),
      near: seatPanel(match, drawing, 0),
      caption: caption(match),
      timeline: timeline(match, playhead),
      steps: stepList(match, playhead),
      failures: { node: failures(match) },
    };
    if (this.#parts) {
      // The toolbar and the controls stay where they are, so that they keep the focus.
      for (const [name, { node }] of Object.entries(parts))
        this.#parts[name].node.replaceWith(node);
    } else {
      const nodes = (...some) => some.map((part) => part.node);
      refill(
        this,
        html(
          "div.rv-layout",
          {},
          nodes(parts.far, parts.stage, parts.near, this.#controls, parts.caption),
          nodes(parts.timeline, this.#toolbar),
          html("div.rv-record", {}, nodes(parts.failures, parts.steps)),
        ),
      );
    }
    this.#parts = parts;
    this.#show(0);
  }

  /** Tell the style sheet how much of the window the page has used above the replay. */
  #fitWindow() {
    const measure = () =>
      this.style.setProperty("--above", `${this.getBoundingClientRect().top + scrollY}px`);
    measure();
    addEventListener("resize", measure, { signal: this.#connection.signal });
  }

  #show(duration) {
    const { frame, playing } = this.#playhead;
    this.#controls.show();
    this.#parts.caption.show(frame, playing);
    if (frame !== this.#drawn) {
      for (const name of ["far", "near", "stage", "timeline", "steps"])
        this.#parts[name].show(frame, duration);
      this.#toolbar.show(this.#match.seat);
      this.#drawn = frame;
    }
    clearTimeout(this.#addressTimer);
    if (!playing && (frame.index || linked().step !== null || this.#match.seat !== null)) {
      this.#addressTimer = setTimeout(() => this.#writeAddress(), ADDRESS_DELAY);
    }
  }

  #writeAddress() {
    const { seat } = this.#match;
    history.replaceState(
      history.state,
      "",
      `#step=${this.#playhead.index}${seat === null ? "" : `&seat=${seat}`}`,
    );
    return location.href;
  }

  #followLink() {
    const { step, seat } = linked();
    if (step === null) return;
    this.#playhead.go(step);
    this.#chooseView(seat);
  }
}

customElements.define("escalera-replay", Replay);

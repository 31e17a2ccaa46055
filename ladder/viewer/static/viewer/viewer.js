// A loaded replay with its controls, timeline, steps and points of view.

import { linked, urlOf } from "./address.js";
import { controls } from "./controls.js";
import { html, refill } from "./dom.js";
import { keyActions, listenForKeys } from "./keys.js";
import { loadMatch, viewsOf } from "./match.js";
import { reducedMotion } from "./motion.js";
import { Playhead } from "./playhead.js";
import { addReview, fetchAnalysis } from "./review.js";
import { sides } from "./seats.js";
import { caption, stage } from "./stage.js";
import { failures, stepList } from "./steps.js";
import { timeline } from "./timeline.js";
import { toolbar } from "./toolbar.js";

const ADDRESS_DELAY = 250; // browsers refuse a page that rewrites its address too often

export class Viewer {
  #element;
  #signal; // aborts when the element leaves the page
  #matches = new Map();
  #drawing;
  #playhead;
  #toolbar;
  #controls;
  #parts; // all that is made anew for each point of view
  #match;
  #wanted;
  #drawn;
  #addressTimer;

  constructor(element, drawing, signal) {
    this.#element = element;
    this.#drawing = drawing;
    this.#signal = signal;
  }

  /** Show a match at a step, or else play it from its start. */
  open(match, step) {
    this.#match = this.#keep(match);
    this.#playhead = new Playhead(this.#match.frames, (duration) => this.#show(duration));
    this.#controls = controls(this.#playhead);
    this.#toolbar = toolbar(this.#match, {
      chooseView: (chosen) => this.#chooseView(chosen),
      link: this.#hasAddress && (() => this.#writeAddress()),
      download: {
        href: this.#element.getAttribute("download"),
        download: this.#element.getAttribute("filename") ?? "",
      },
    });
    this.#wanted = match.seat;
    this.#build();
    const first = step ?? this.#element.getAttribute("step");
    if (first !== null) this.#playhead.go(Number(first));
    else if (!reducedMotion.matches) this.#playhead.toggle();

    const signal = this.#signal;
    const views = viewsOf(match);
    const nextView = () => this.#chooseView(views[(views.indexOf(this.#wanted) + 1) % views.length]);
    listenForKeys(keyActions(this.#playhead, nextView), this.#controls.show, signal);
    window.addEventListener("hashchange", () => this.#followLink(), { signal });
    signal.addEventListener("abort", () => {
      this.#playhead.go(this.#playhead.index);
      clearTimeout(this.#addressTimer);
    });
  }

  get #hasAddress() {
    return !this.#element.hasAttribute("embedded");
  }

  #keep(match) {
    this.#matches.set(match.seat, match);
    if (this.#element.getAttribute("analysis")) this.#review(match);
    return match;
  }

  async #load(seat) {
    return this.#matches.get(seat) ?? this.#keep(await loadMatch(urlOf(this.#element, "src", seat)));
  }

  /** The replay never waits for its review, and redraws the timeline when that comes. */
  async #review(match) {
    match.review = { ready: false };
    try {
      const url = urlOf(this.#element, "analysis", match.seat);
      addReview(match, await fetchAnalysis(url, this.#signal));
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
      ...sides(match, drawing),
      stage: stage(match, drawing),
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
        this.#element,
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

  #show(duration) {
    const { frame, playing } = this.#playhead;
    this.#controls.show();
    this.#parts.caption.show(frame, playing);
    if (frame !== this.#drawn) {
      for (const name of ["far", "near", "stage", "timeline", "steps"])
        this.#parts[name].show(frame, duration);
      this.#toolbar.show(this.#match.seat);
      this.#drawn = frame;
      const detail = { match: this.#match, frame };
      this.#element.dispatchEvent(new CustomEvent("step", { detail, bubbles: true }));
    }
    if (!this.#hasAddress) return;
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

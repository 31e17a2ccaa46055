// A loaded replay with its controls, timeline, steps and points of view.

import { addressKeeper, linked, urlOf } from "./address.js";
import { controls } from "./controls.js";
import { html, refill } from "./dom.js";
import { findings, momentButtons } from "./findings.js";
import { keyActions, listenForKeys } from "./keys.js";
import { loadMatch, viewsOf } from "./match.js";
import { reducedMotion } from "./motion.js";
import { Playhead } from "./playhead.js";
import { addReview, betterMove, fetchAnalysis } from "./review.js";
import { sides } from "./seats.js";
import { caption, stage } from "./stage.js";
import { failures, stepList } from "./steps.js";
import { timeline } from "./timeline.js";
import { toolbar } from "./toolbar.js";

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
  #drawn; // the frame, and whether with its better move
  #address; // none if the replay is embedded
  #moments;
  #findings;
  #analysis;
  #betterAt = null; // the index of the frame whose better move is wanted on the board

  constructor(element, drawing, signal) {
    this.#element = element;
    this.#drawing = drawing;
    this.#signal = signal;
  }

  /** Show a match at a step, or its `better` move, or else play it from its start. */
  open(match, step, better) {
    const signal = this.#signal;
    const views = viewsOf(match);
    const moves = {
      nextView: () => this.#chooseView(views[(views.indexOf(this.#wanted) + 1) % views.length]),
      toMoment: (direction) => this.#toMoment(direction),
      toWorst: () => this.#toWorst(),
    };
    if (this.#element.getAttribute("analysis")) match.review = {};
    this.#match = match;
    this.#matches.set(match.seat, match);
    this.#playhead = new Playhead(match.frames, (duration) => this.#show(duration));
    this.#controls = controls(this.#playhead);
    this.#moments = momentButtons(moves);
    if (!this.#element.hasAttribute("embedded")) this.#address = addressKeeper(() => this.#place, signal);
    this.#toolbar = toolbar(match, {
      chooseView: (chosen) => this.#chooseView(chosen),
      link: this.#address?.link,
      download: {
        href: this.#element.getAttribute("download"),
        download: this.#element.getAttribute("filename") ?? "",
      },
      signal,
    });
    this.#wanted = match.seat;
    this.#build();
    const first = step ?? this.#element.getAttribute("step");
    if (first !== null) this.#go(Number(first), better);
    else if (!reducedMotion.matches) this.#playhead.toggle();

    listenForKeys(keyActions(this.#playhead, moves), this.#controls.show, signal);
    window.addEventListener("hashchange", () => this.#followLink(), { signal });
    signal.addEventListener("abort", () => this.#playhead.go(this.#playhead.index));
    if (match.review) this.#review();
  }

  get #place() {
    const { index, playing } = this.#playhead;
    return { step: index, seat: this.#match.seat, better: this.#betterAt === index, playing };
  }

  #go(index, better) {
    this.#betterAt = better ? index : null;
    this.#playhead.go(index);
  }

  #toFrame(frame) {
    this.#go(frame.index, frame.moment && betterMove(this.#match, frame));
  }

  #toMoment(direction) {
    const { frames, review } = this.#match;
    if (!review?.ready) return;
    const ahead = frames.filter(({ index, moment }) => moment && (index - this.#playhead.index) * direction > 0);
    this.#toFrame(direction > 0 ? (ahead[0] ?? frames.at(-1)) : (ahead.at(-1) ?? frames[0]));
  }

  #toWorst() {
    const { worst, whose } = this.#match.review ?? {};
    if (worst?.[whose]) this.#toFrame(worst[whose]);
  }

  async #load(seat) {
    if (!this.#matches.has(seat)) {
      const match = await loadMatch(urlOf(this.#element, "src", seat));
      if (this.#analysis) addReview(match, this.#analysis);
      else match.review = this.#match.review;
      this.#matches.set(seat, match);
    }
    return this.#matches.get(seat);
  }

  /** The replay never waits for its review, and is drawn again when that comes. */
  async #review() {
    const tell = (change) => {
      this.#matches.forEach(change);
      this.#parts.timeline.draw();
      this.#parts.timeline.show(this.#playhead.frame);
      this.#moments.draw(this.#match);
      this.#show(0);
    };
    const delayed = (note) => tell((match) => (match.review = { note }));
    const url = urlOf(this.#element, "analysis", null);
    this.#analysis = await fetchAnalysis(url, { signal: this.#signal, delayed });
    if (this.#analysis) tell((match) => addReview(match, this.#analysis));
    else delayed("This match has no review.");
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
    this.#findings = findings(match, (better) => this.#go(playhead.index, better));
    this.#moments.draw(match);
    const parts = {
      ...sides(match, drawing),
      stage: stage(match, drawing),
      caption: caption(match, this.#findings.node),
      timeline: timeline(match, playhead, (frame) => this.#toFrame(frame)),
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
          nodes(parts.far, parts.stage, parts.near, this.#controls, this.#moments, parts.caption),
          nodes(parts.timeline, this.#toolbar),
          html("div.rv-record", {}, nodes(parts.failures, parts.steps)),
        ),
      );
    }
    this.#parts = parts;
    this.#show(0);
  }

  #show(duration) {
    const [match, { frame, playing }] = [this.#match, this.#playhead];
    if (playing || this.#betterAt !== frame.index) this.#betterAt = null;
    const move = this.#betterAt !== null && betterMove(match, frame);
    this.#controls.show();
    this.#findings.show(frame, Boolean(move));
    this.#parts.caption.show(move ? { ...frame, hint: null, odds: null } : frame, playing);
    const isNew = frame !== this.#drawn?.frame;
    if (isNew || Boolean(move) !== this.#drawn.better) {
      const onBoard = move ? match.frames[frame.index - 1] : frame;
      for (const name of ["far", "near"]) this.#parts[name].show(onBoard);
      this.#parts.stage.show(onBoard, move ? 0 : duration, move);
      this.#parts.timeline.show(frame);
    }
    this.#drawn = { frame, better: Boolean(move) };
    if (isNew) {
      this.#parts.steps.show(frame);
      this.#toolbar.show(match.seat);
      const detail = { match, frame };
      this.#element.dispatchEvent(new CustomEvent("step", { detail, bubbles: true }));
    }
    if (!this.#signal.aborted) this.#address?.changed();
  }

  #followLink() {
    const { step, seat, better } = linked();
    if (step === null) return;
    this.#go(step, better);
    this.#chooseView(seat);
  }
}

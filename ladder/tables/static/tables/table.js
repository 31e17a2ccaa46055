// <escalera-table game drawing src token>: a match that a person plays. `src` is the table's page.

import { choice } from "../viewer/asking.js";
import { html, refill } from "../viewer/dom.js";
import { addFrames, named } from "../viewer/match.js";
import { stage } from "../viewer/stage.js";
import { hints } from "./hints.js";
import { Line } from "./line.js";
import { remembered } from "./memory.js";
import { Pace, PACES } from "./pace.js";
import { playerPanel, stepList } from "./panels.js";
import { plainButtons, prompt } from "./prompt.js";

const DOUBLE_CLICK = 500;
const TITLE = document.title;

const notice = (message) => html("p.notice.warning", { role: "alert", hidden: "" }, message);

class Table extends HTMLElement {
  #match = { frames: [] };
  #refusal = notice();
  #offline = notice("The site is not answering. Nothing is lost, and this page keeps trying.");
  #state;
  #drawing;
  #askOnBoard;
  #line;
  #pace;
  #parts;
  #templates;
  #draft;
  #chosenPace = remembered("localStorage", "pace", "Normal");
  #sending = false;
  #sentAt = -Infinity;

  async connectedCallback() {
    const src = this.getAttribute("src");
    this.#templates = Object.fromEntries(
      [...this.querySelectorAll("template")].map((each) => [each.dataset.name, each.content]),
    );
    this.#draft = remembered("sessionStorage", `draft ${src}`, {});
    this.#drawing = await import(this.getAttribute("drawing"));
    this.#askOnBoard = await this.#drawing.loadAsk?.();
    this.#line = new Line(src, this.getAttribute("token"), {
      changed: (state) => this.#changed(state),
      refused: (message) => Object.assign(this.#refusal, { textContent: message, hidden: false }),
      connected: (yes) => (this.#offline.hidden = yes),
    });
    this.#line.listen();
    // The second half of a double click would land on whatever the first half brought up.
    const swallow = (event) => {
      if (event.detail !== 2 || event.timeStamp - this.#sentAt > DOUBLE_CLICK) return;
      event.stopPropagation();
      event.preventDefault();
    };
    this.addEventListener("click", swallow, { capture: true });
  }

  #changed(state) {
    const { frames, facts, ...about } = state.match;
    const joined = this.#state?.status === "waiting" && state.status !== "waiting";
    this.#state = state;
    Object.assign(this.#match, about, { facts: { ...facts, near: state.seat } });
    addFrames(this.#match, frames);
    this.dataset.step = state.step;
    if (!this.#parts || joined) this.#build();
    else if (state.holding) this.#pace.skip();
    else if (this.#pace.caughtUp) this.#ask();
    else this.#pace.resume();
  }

  #build() {
    const [match, drawing] = [this.#match, this.#drawing];
    const parts = {
      players: [0, 1].map((seat) => playerPanel(match, drawing, seat)),
      stage: stage(match, drawing),
      words: html("p.tb-words", { "aria-live": "polite" }),
      prompt: this.#parts?.prompt ?? prompt(drawing.VIEW_BOX),
      hints: hints(match, this.getAttribute("game")),
      steps: stepList(match),
      resign: html("button.button.small.danger", { type: "button", click: () => this.#resign() }),
    };
    this.#parts = parts;
    this.#pace = new Pace(match, (duration) => this.#show(duration));
    this.#pace.factor = PACES[this.#chosenPace.get()] ?? 1;
    parts.stage.node.append(parts.prompt.targets);
    refill(
      this,
      html(
        "div.tb-layout",
        {},
        parts.players[1 - match.seat].node,
        parts.stage.node,
        html("div.tb-desk", {}, this.#offline, this.#refusal, parts.words, parts.prompt.node, parts.hints.node),
        parts.players[match.seat].node,
        html("div.tb-tools", {}, this.#paceMenu(), parts.hints.toggle, this.#copy("links"), parts.resign),
        parts.steps.node,
      ),
    );
    this.#pace.skip();
    if (this.#state.moves) {
      parts.hints.read();
      this.#ask();
    }
    // On a phone the board and its buttons need the room that the site's header takes.
    if (this.getBoundingClientRect().bottom > innerHeight) this.firstChild.scrollIntoView();
  }

  #paceMenu() {
    const change = ({ target }) => {
      this.#chosenPace.set(target.value);
      this.#pace.factor = PACES[target.value];
      target.blur(); // so that the keys play again
    };
    const menu = html("select", { change }, Object.keys(PACES).map((name) => html("option", {}, name)));
    menu.value = this.#chosenPace.get();
    return html("label", {}, "Pace", menu);
  }

  #show(duration) {
    const { frame } = this.#pace;
    const { stage, words, steps, hints } = this.#parts;
    stage.show(frame, duration);
    refill(words, named(this.#match, frame.words));
    steps.extendTo(frame.index).forEach(hints.meet);
    this.#ask();
  }

  #ask() {
    const { status, actions, actor, moves } = this.#state;
    const { frame, caughtUp } = this.#pace;
    const { players, prompt, hints, resign } = this.#parts;
    const asked = this.#asked();
    const mine = caughtUp && actions.length > 0 && !this.#sending;
    prompt.show(asked);
    hints.show(asked.hint);
    players.forEach((panel, seat) =>
      panel.show(frame, caughtUp ? seat === actor : frame.words.startsWith(`{${seat}}`)),
    );
    resign.hidden = !["waiting", "playing"].includes(status);
    resign.textContent = moves ? "Resign" : "Leave";
    this.dataset.showing = mine ? "turn" : caughtUp && !this.#sending ? status : "steps";
    document.title = mine ? `Your move · ${TITLE}` : TITLE;
  }

  #asked() {
    const { status, actions, seat, stand_off: standOff, holding } = this.#state;
    if (!this.#pace.caughtUp) {
      const skip = choice({ name: "skip", key: "Escape", click: () => this.#pace.skip() }, "Skip");
      const own = this.#pace.frame.words.startsWith(`{${seat}}`) && !this.#pace.frame.marks.length;
      return { controls: !own && html("div.rv-choices", {}, skip), passing: true };
    }
    if (this.#sending) return { passing: true };
    if (status === "waiting") return { controls: this.#copy("invite") };
    if (status !== "playing") return this.#ending();

    const turn = this.#turn();
    const asked = this.#askOnBoard?.(turn) ?? (actions.length ? plainButtons(turn) : {});
    this.#draft.set(turn.draft);
    if (!actions.length) {
      const waiting = html("span.live", {}, named(this.#match, `Waiting for {${1 - seat}}…`));
      return { ...asked, question: [holding && "You are holding back. ", waiting], passing: true };
    }
    return standOff ? { ...asked, controls: [asked.controls, this.#standOff()] } : asked;
  }

  #turn() {
    const { seat, actions, previews, step, moves } = this.#state;
    const draft = this.#draft.get().moves === moves ? this.#draft.get() : { moves };
    return {
      frame: this.#pace.frame,
      facts: this.#match.facts,
      seat,
      actions,
      previews,
      draft,
      redraft: (changes) => {
        this.#draft.set({ ...draft, ...changes });
        this.#ask();
      },
      play: (...chosen) => this.#send("act", [["step", step], ...chosen.map((each) => ["action", each])]),
    };
  }

  #standOff() {
    return html(
      "p.tb-stand-off",
      {},
      "A stand-off: whoever moves on may lose by it.",
      choice({ name: "hold", key: "H", click: () => this.#send("hold") }, "Hold back to the end"),
    );
  }

  #ending() {
    const { status, seat, closed_because: because, rematch_offered: offered } = this.#state;
    if (status === "abandoned") return { question: because, controls: this.#copy("closed") };
    const { winner } = this.#match;
    const verdict = winner === null ? "A draw." : winner === seat ? "You won!" : "You lost.";
    const offer = offered && named(this.#match, ` {${1 - seat}} asks for a rematch.`);
    const controls = this.#copy("finished");
    if (offer) controls.querySelector("button").textContent = "Accept the rematch";
    return { question: [verdict, offer], controls, hint: this.#pace.frame.hint };
  }

  #resign() {
    if (!this.#state.moves || confirm("Resign this match?")) this.#send("resign");
  }

  async #send(verb, fields) {
    if (this.#sending) return;
    [this.#sending, this.#sentAt] = [true, performance.now()];
    this.#refusal.hidden = true;
    this.#pace.interrupt();
    this.#parts.hints.read();
    if (!this.#pace.caughtUp) this.#pace.skip();
    this.#ask();
    await this.#line.send(verb, fields);
    this.#sending = false;
    this.#ask();
  }

  #copy(template) {
    return this.#templates[template].cloneNode(true);
  }
}

customElements.define("escalera-table", Table);

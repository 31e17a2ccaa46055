// <escalera-table game drawing src token player new>: a match that a person plays. `src` is the
// table's page, `player` their account's number, and `new` says that they are new to the game.
// A game with a value model also has the addresses `analysis` and `frames`, for the match's review.

import { choice } from "../viewer/asking.js";
import { html, refill } from "../viewer/dom.js";
import { addFrames, named } from "../viewer/match.js";
import { stage } from "../viewer/stage.js";
import { hints } from "./hints.js";
import { Line } from "./line.js";
import { remembered } from "./memory.js";
import { Pace, PACES } from "./pace.js";
import { playerPanel, stepList } from "./panels.js";
import { plainButtons, prompt, typedAction } from "./prompt.js";
import { worstDecision } from "./worst.js";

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
  #draft = remembered("sessionStorage", "draft", {});
  #chosenPace;
  #worst;
  #sending = 0;
  #sentAt = -Infinity;

  async connectedCallback() {
    const src = this.getAttribute("src");
    this.#templates = Object.fromEntries(
      [...this.querySelectorAll("template")].map((each) => [each.dataset.name, each.content]),
    );
    this.#chosenPace = remembered("localStorage", `pace ${this.getAttribute("player")}`, "Normal");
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
    for (const type of ["mousedown", "click"]) this.addEventListener(type, swallow, { capture: true });
  }

  #changed(state) {
    const { frames, facts, ...about } = state.match;
    // Others have moved in the same round. New buttons now would lose a press, or what is typed.
    const isStillAsked = state.actions.length > 0 && state.step === this.#state?.step;
    this.#state = state;
    Object.assign(this.#match, about, { facts: { ...facts, near: state.seat } });
    addFrames(this.#match, frames);
    this.dataset.step = state.step;
    if (!this.#parts) this.#build();
    else if (isStillAsked) return;
    else if (state.holding) this.#pace.skip();
    else if (this.#pace.caughtUp) this.#ask();
    else this.#pace.resume();
  }

  #build() {
    const [match, drawing] = [this.#match, this.#drawing];
    const parts = {
      players: match.names.map((_, seat) => playerPanel(match, drawing, seat)),
      stage: stage(match, drawing),
      words: html("p.tb-words", { "aria-live": "polite" }),
      prompt: prompt(drawing.VIEW_BOX),
      hints: hints(match, {
        game: this.getAttribute("game"),
        player: this.getAttribute("player"),
        isNew: this.hasAttribute("new"),
      }),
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
        html("div.tb-far", {}, parts.players.map(({ node }, seat) => seat !== match.seat && node)),
        parts.stage.node,
        html("div.tb-desk", {}, this.#offline, this.#refusal, parts.words, parts.prompt.node, parts.hints.node),
        parts.players[match.seat].node,
        html("div.tb-tools", {}, this.#paceMenu(), parts.hints.toggle, this.#copy("links"), parts.resign),
        parts.steps.node,
      ),
    );
    this.#pace.skip();
    if (this.#state.moves) {
      parts.hints.read({ all: true });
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
    const { status, actions, waiting_for: waitingFor, moves, left, outcomes } = this.#state;
    const { frame, caughtUp } = this.#pace;
    const { players, prompt, hints, resign } = this.#parts;
    const asked = this.#asked();
    const mine = caughtUp && actions.length > 0 && !this.#sending;
    prompt.show(asked);
    hints.show(asked.hint);
    const acting = caughtUp ? waitingFor : frame.movers;
    players.forEach((panel, seat) => panel.show(frame, acting.includes(seat), frame.ends && outcomes[seat]));
    resign.hidden = left || !["waiting", "playing"].includes(status);
    resign.textContent = moves ? "Resign" : "Leave";
    this.dataset.showing = mine ? "turn" : caughtUp && !this.#sending ? status : "steps";
    document.title = mine ? `Your move · ${TITLE}` : TITLE;
  }

  #asked() {
    const { status, actions, accepts, stand_off: standOff } = this.#state;
    if (!this.#pace.caughtUp) {
      const skip = choice({ name: "skip", key: "Escape", click: () => this.#pace.skip() }, "Skip");
      return { controls: !this.#pace.isOwn && html("div.rv-choices", {}, skip), passing: true };
    }
    if (this.#sending) return { passing: true };
    if (status === "waiting") return { controls: this.#copy("invite") };
    if (status !== "playing") return this.#ending();

    const turn = this.#turn();
    const asked = this.#askOnBoard?.(turn) ?? (actions.length ? plainButtons(turn) : {});
    this.#draft.set(turn.draft);
    if (!actions.length) return { ...asked, question: this.#waiting(), passing: true };
    const keep = (typed) => this.#draft.set({ ...turn.draft, typed });
    const more = [accepts && typedAction(turn, keep), standOff && this.#standOff()];
    return { ...asked, controls: [asked.controls, more] };
  }

  #waiting() {
    const { waiting_for: waitingFor, chosen, holding, left } = this.#state;
    const whom = waitingFor.length > 2 ? `${waitingFor.length} players` : waitingFor.map((seat) => `{${seat}}`).join(" and ");
    return [
      left ? "A stand-in plays on for you. " : chosen && `You chose ${chosen}. `,
      holding && "You are holding back. ",
      html("span.live", {}, named(this.#match, `Waiting for ${whom}…`)),
    ];
  }

  #turn() {
    const { seat, actions, previews, step, moves } = this.#state;
    // A draft may hold a secret, and the next person at this computer may be the rival.
    const of = [this.getAttribute("src"), this.getAttribute("player"), seat, moves].join(" ");
    const draft = this.#draft.get().of === of ? this.#draft.get() : { of };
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
    const { status, seat, outcomes, closed_because: because, rematch_from: [asker] } = this.#state;
    if (status === "abandoned") return { question: because, controls: this.#copy("closed") };
    const offer = asker !== undefined && named(this.#match, ` {${asker}} asks for a rematch.`);
    const controls = this.#copy("finished");
    if (offer) controls.querySelector("button").textContent = "Accept the rematch";
    const question = [outcomes[seat].verdict, offer];
    if (this.#match.winner !== 1 - seat || !this.#state.moves || !this.hasAttribute("analysis"))
      return { question, controls, hint: this.#pace.frame.hint };
    this.#worst ??= worstDecision({
      analysisUrl: this.getAttribute("analysis"),
      framesUrl: `${this.getAttribute("frames")}?seat=${seat}`,
      draw: (frame = this.#pace.frame, move = null) => {
        this.#parts.stage.show(frame, 0, move);
        this.#parts.players.forEach((panel, each) => panel.show(frame, false, outcomes[each]));
        this.#parts.stage.node.scrollIntoView({ block: "nearest" });
      },
    });
    return { question, controls: [this.#worst, controls] };
  }

  #resign() {
    const isUnderWay = this.#state.moves || this.#sending;
    if (!isUnderWay || confirm("Resign this match?")) this.#send("resign");
  }

  async #send(verb, fields) {
    if (this.#sending && verb !== "resign") return;
    this.#sending += 1;
    this.#sentAt = performance.now();
    this.#refusal.hidden = true;
    this.#pace.interrupt();
    this.#parts.hints.read();
    if (!this.#pace.caughtUp) this.#pace.skip();
    this.#ask();
    await this.#line.send(verb, fields);
    this.#sending -= 1;
    this.#ask();
  }

  #copy(template) {
    return this.#templates[template].cloneNode(true);
  }
}

customElements.define("escalera-table", Table);

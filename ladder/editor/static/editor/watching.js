// The replay of a run or of a ladder match, with what the bot printed and saw at each step.

import { TurnSeen } from "../matches/turn.js";
import { html, refill } from "../viewer/dom.js";

const part = (id) => document.getElementById(id);

export class Watching {
  #empty = part("replay").firstElementChild;
  #drawing;
  #turn;
  #id;

  /** `ask({match, seat, step})` puts a decision to the present code. */
  constructor(drawing, ask) {
    this.#drawing = drawing;
    this.#turn = new TurnSeen(part("turn"), ({ seat, index }) => {
      const click = () => ask({ match: this.#id, seat, step: index });
      return html("button.button.small", { click }, "What would my code do now?");
    });
    part("replay").addEventListener("step", ({ detail }) => this.#showStep(detail));
  }

  /** It plays from the start, unless the bot failed: then it shows the end. */
  openRun({ id, url }, { failed }) {
    const step = failed ? Number.MAX_SAFE_INTEGER : null;
    this.#open({ id, step, replay: `${url}replay/`, log: `${url}log/`, turns: `${url}turn/` });
  }

  /** A step of a ladder match, with its turn in sight. */
  openMoment(moment) {
    this.#open({ ...moment, turns: `${moment.turns}?of=${moment.seat}` });
    part("turn").open = true;
  }

  /** For a run that gave no match. The site has forgotten the one before it. */
  close() {
    this.#turn.open(null);
    part("step").hidden = true;
    refill(part("replay"), this.#empty);
  }

  #open({ id, step, replay, log, turns }) {
    this.#id = id;
    this.#turn.open(turns);
    const attributes = { drawing: this.#drawing, src: replay, download: log, filename: "match.json", step };
    refill(part("replay"), html("escalera-replay", { embedded: "", ...attributes }));
  }

  #showStep({ match, frame }) {
    const prints = match.reports.flatMap((report) => report.prints);
    const [index, text] = prints.findLast(([at]) => at <= frame.index) ?? [];
    const heading = text ? `Printed at step ${index}:` : "What your bot prints shows here, step by step.";
    refill(part("printed"), html("span.muted", {}, heading, "\n"), text);
    part("step").hidden = false;
    this.#turn.follow({ match, frame });
  }
}

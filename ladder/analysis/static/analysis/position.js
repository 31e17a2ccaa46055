// <escalera-position drawing src action>: one moment of a match, with an action drawn on it.
// The script inside it has the JSON of that action's preview.

import { html, refill } from "../viewer/dom.js";
import { loadMatch } from "../viewer/match.js";
import { sides } from "../viewer/seats.js";
import { stage } from "../viewer/stage.js";

class Position extends HTMLElement {
  async connectedCallback() {
    const preview = JSON.parse(this.querySelector("script").textContent) ?? undefined;
    try {
      const [drawing, match] = await Promise.all([
        import(this.getAttribute("drawing")),
        loadMatch(this.getAttribute("src")),
      ]);
      match.names = match.short_names = match.names.map((_, seat) => (seat === match.seat ? "This bot" : "Its rival"));
      const { far, near } = sides(match, drawing);
      const [board, own, frame] = [stage(match, drawing), match.seat ? far : near, match.frames.at(-1)];
      board.show(frame, 0, { seat: match.seat, action: this.getAttribute("action"), preview });
      own.show(frame);
      refill(this, board.node, own.node);
    } catch (error) {
      refill(this, html("p.muted", {}, `The position could not be loaded: ${error.message}.`));
    }
  }
}

customElements.define("escalera-position", Position);

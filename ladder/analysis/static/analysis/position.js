// <escalera-position drawing src>: one moment of a match, as the game draws it.

import { html, refill } from "../viewer/dom.js";
import { loadMatch } from "../viewer/match.js";
import { sides } from "../viewer/seats.js";
import { stage } from "../viewer/stage.js";

class Position extends HTMLElement {
  async connectedCallback() {
    try {
      const [drawing, match] = await Promise.all([
        import(this.getAttribute("drawing")),
        loadMatch(this.getAttribute("src")),
      ]);
      const { far, near } = sides(match, drawing);
      const parts = [stage(match, drawing), match.seat ? far : near];
      for (const part of parts) part.show({ ...match.frames.at(-1), ends: false }, 0);
      refill(this, parts.map((part) => part.node));
    } catch (error) {
      refill(this, html("p.muted", {}, `The position could not be loaded: ${error.message}.`));
    }
  }
}

customElements.define("escalera-position", Position);

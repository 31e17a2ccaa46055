// <escalera-replay drawing src analysis download long>: loads a replay and starts its viewer.
//
// `src` is the replay for the whole table. A seat's is at `src-0`, `src-1` and so on where
// given, and otherwise at `src` with `?seat=`. A game may lack `analysis`.
// A `long` match first shows one frame, which `src` gives with `?glimpse=`.
// An `embedded` replay leaves the page's address alone. Each frame shown sends a "step" event.

import { linked, urlOf } from "./address.js";
import { html, refill } from "./dom.js";
import { loadMatch } from "./match.js";
import { sides } from "./seats.js";
import { stage } from "./stage.js";

const SIDEWAYS = matchMedia("(height < 30rem) and (width >= 34rem)"); // as in replay.css

/** The board alone, while the rest of a long match is on its way. */
function glimpse(match, drawing) {
  const { far, near } = sides(match, drawing);
  const parts = [far, stage(match, drawing), near];
  for (const part of parts) part.show(match.frames[0], 0);
  const waiting = html("p.rv-words", { role: "status" }, "Loading the rest of this long match…");
  const nodes = parts.map((part) => part.node);
  return html("div.rv-layout", {}, nodes, html("div.rv-caption", {}, waiting));
}

/** Loading the rest would take the processor from the first picture. A hidden tab paints none. */
function painted() {
  return new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, 200);
  });
}

class Replay extends HTMLElement {
  #connection;

  async connectedCallback() {
    this.#connection = new AbortController();
    refill(this, html("p.rv-message", { role: "status" }, "Loading the replay…"));
    const { step, seat, better } = linked();
    try {
      const [drawing, first] = await Promise.all([
        import(this.getAttribute("drawing")),
        this.#loadFirst(seat, step),
      ]);
      this.#fitWindow();
      if (first.glimpse) {
        refill(this, glimpse(first, drawing));
        await painted();
      }
      // The first picture needs none of the viewer's own modules, so it does not wait for them.
      const [{ Viewer }, match] = await Promise.all([
        import("./viewer.js"),
        first.glimpse ? loadMatch(urlOf(this, "src", seat)) : first,
      ]);
      new Viewer(this, drawing, this.#connection.signal).open(match, step, better);
      this.#fillLowWindow();
    } catch (error) {
      const words = `The replay could not be loaded: ${error.message}. Reload the page to try again.`;
      refill(this, html("p.rv-message", { role: "alert" }, words));
    }
  }

  disconnectedCallback() {
    this.#connection.abort();
  }

  /** The whole replay, or only that frame if the match is long. The page preloads frame 0. */
  #loadFirst(seat, step) {
    const url = new URL(urlOf(this, "src", seat));
    const frame = this.hasAttribute("long") && step > 0 ? Math.min(step, 1e9) : 0;
    if (url.protocol !== "data:") url.searchParams.set("glimpse", frame);
    return loadMatch(url);
  }

  /** On a phone held sideways, the board and its buttons need the room of the page's heading. */
  #fillLowWindow() {
    if (!this.hasAttribute("embedded") && !scrollY && SIDEWAYS.matches) this.scrollIntoView();
  }

  /** Tell the style sheet how much of the window the page has used above the replay. */
  #fitWindow() {
    const measure = () =>
      this.style.setProperty("--above", `${this.getBoundingClientRect().top + scrollY}px`);
    measure();
    addEventListener("resize", measure, { signal: this.#connection.signal });
  }
}

customElements.define("escalera-replay", Replay);

// <escalera-demo drawing src>: a board and its caption that play by themselves while in sight.

import { playButton } from "./controls.js";
import { html, refill } from "./dom.js";
import { loadMatch } from "./match.js";
import { reducedMotion } from "./motion.js";
import { Playhead } from "./playhead.js";
import { caption, stage } from "./stage.js";

const REST = 5000; // on the ending, before it starts again

class Demo extends HTMLElement {
  #stop;

  async connectedCallback() {
    try {
      this.#start(
        ...(await Promise.all([
          import(this.getAttribute("drawing")),
          loadMatch(this.getAttribute("src")),
        ])),
      );
    } catch (error) {
      refill(this, html("p.rv-message", {}, `The match could not be loaded: ${error.message}.`));
    }
  }

  disconnectedCallback() {
    this.#stop?.();
  }

  #start(drawing, match) {
    const [board, words] = [stage(match, drawing), caption(match)];
    let again;
    const playhead = new Playhead(match.frames, (duration) => {
      board.show(playhead.frame, duration);
      words.show(playhead.frame, true);
      button.show();
      clearTimeout(again);
      if (playhead.index === playhead.last && !reducedMotion.matches)
        again = setTimeout(() => playhead.toggle(), REST);
    });
    const button = playButton(playhead);
    refill(this, board.node, html("div.rv-demo-foot", {}, words.node, button.node));
    playhead.go(Math.floor(playhead.last / 3)); // by now there is something on the board

    let waiting = !reducedMotion.matches;
    const sight = new IntersectionObserver((entries) => {
      const seen = entries.at(-1).isIntersecting;
      if (seen ? waiting : playhead.playing) {
        playhead.toggle();
        waiting = !seen;
      }
    });
    sight.observe(this);
    this.#stop = () => {
      sight.disconnect();
      playhead.go(0);
    };
  }
}

customElements.define("escalera-demo", Demo);

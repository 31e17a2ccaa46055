// A drawing always draws the finished frame; motion only shows how things got there.

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const place = ({ x, y, scale = 1 }) => `translate(${x}px, ${y}px) scale(${scale})`;

/** The moves of one step. Each takes the part of the step from `start` to `end` (0 to 1). */
export class Motion {
  #duration;

  /** A duration of 0 makes every move do nothing. */
  constructor(duration) {
    this.#duration = reducedMotion.matches ? 0 : duration;
  }

  play(node, keyframes, start = 0, end = 1) {
    if (this.#duration) {
      const [delay, duration] = [start * this.#duration, (end - start) * this.#duration];
      node.animate(
        keyframes.map((key) => ({ easing: "ease-in-out", ...key })),
        { delay, duration, fill: "backwards" },
      );
    }
    return node;
  }

  /** Take a group made by `at` through spots, each with an optional `offset` in time. */
  travel(node, spots, start, end) {
    return this.play(
      node,
      spots.map((spot) => ({ transform: place(spot), offset: spot.offset })),
      start,
      end,
    );
  }

  /** Spring up around the node's own origin. */
  pop(node, start, end) {
    const grow = [
      { transform: "scale(0)", opacity: 0 },
      { transform: "scale(1.2)", opacity: 1, offset: 0.7 },
      { transform: "scale(1)" },
    ];
    return this.play(node, grow, start, end);
  }

  appear(node, start, end) {
    return this.play(node, [{ opacity: 0 }, {}], start, end);
  }

  /** Show something that the finished frame no longer has, and fade it away. */
  vanish(node, start, end) {
    node.setAttribute("opacity", 0);
    return this.#duration ? this.play(node, [{ opacity: 1 }, { opacity: 0 }], start, end) : null;
  }

  tumble(node, turn, start, end) {
    const thrown = {
      transform: `translate(${turn * 14}px, -16px) rotate(${turn * 260}deg) scale(0.4)`,
      opacity: 0,
      easing: "ease-out",
    };
    return this.play(node, [thrown, { transform: "none", opacity: 1 }], start, end);
  }
}

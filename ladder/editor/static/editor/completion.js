// Completes `turn.` and the keys of the game's view.

const TURN = {
  actions: "The legal answers, as strings.",
  view: "All that your seat may know, as a dict.",
  events: "(actor, step) for each step since you were last asked.",
  seat: "Your seat, counted from 0.",
  time_left: "The seconds on your clock.",
  game: "The game's name.",
  sample_state: "A state that agrees with the view, to try actions on.",
};

/** `top` and `inner` give an example for each key at the top of a view, and further in. */
export function completion({ top, inner }) {
  return (context) => {
    const attribute = context.matchBefore(/\bturn\.\w*/);
    if (attribute) return offer(attribute.from + "turn.".length, TURN, "info");
    const key = context.matchBefore(/(\[|\.get\()["']\w*/);
    if (!key) return null;
    const isTop = context.matchBefore(/view(\[|\.get\()["']\w*/);
    return offer(key.from + key.text.search(/["']/) + 1, isTop ? top : inner, "detail");
  };
}

function offer(from, meanings, shownAs) {
  const options = Object.entries(meanings).map(([label, meaning]) => ({
    label,
    type: "property",
    [shownAs]: meaning,
  }));
  return { from, options, validFor: /^\w*$/ };
}

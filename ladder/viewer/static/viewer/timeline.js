// The graph of who is ahead, with the marks over it and a slider over both.

import { html, icon, refill, svg } from "./dom.js";
import { named, nameOf, plain } from "./match.js";

// A game's kinds of mark take these shapes in order: cross, diamond, ring, flag.
const SHAPES = [
  "M-4-2.4-2.4-4 0-1.6 2.4-4 4-2.4 1.6 0 4 2.4 2.4 4 0 1.6-2.4 4-4 2.4-1.6 0z",
  "M0-6 6 0 0 6-6 0z",
  "M0-6A6 6 0 1 0 0 6 6 6 0 1 0 0-6zM0-3A3 3 0 1 1 0 3 3 3 0 1 1 0-3z",
  "M-3-6 5-2.5-1.5.5V6H-3z",
];
// Where a seat's marks go, in percent of the height, and how several at one step stack.
const LANES = { 0: [11, 15], null: [50, 15], 1: [89, -15] };
const SNAP_PIXELS = 5;

export function timeline(match, playhead) {
  const last = match.frames.length - 1;
  const percent = (index) => `${(100 * index) / last}%`;
  const shape = (kind) =>
    svg("path", { d: SHAPES[Object.keys(match.marks).indexOf(kind) % SHAPES.length] });
  const marked = match.frames.filter((frame) => frame.marks.length);

  const marks = marked.map((frame) =>
    frame.marks.map(([kind, seat], index) => {
      const stacked = frame.marks.slice(0, index).filter(([, other]) => other === seat).length;
      const [edge, inwards] = LANES[seat];
      const place = { x: percent(frame.index), y: `${edge + inwards * stacked}%` };
      return svg(`svg.rv-mark.rv-seat-${seat ?? "none"}`, place, shape(kind));
    }),
  );
  const chart = svg("svg.rv-chart", { "aria-hidden": "true" }, graph(match.frames), marks);
  const future = html("div.rv-future");
  const tip = html("div.rv-tip", { hidden: "" });

  // The slider is there for the keyboard and screen readers. Pointers snap to nearby marks.
  const slider = html("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": "Timeline",
    input: () => playhead.go(slider.valueAsNumber),
  });
  function under(event) {
    const { left, width } = chart.getBoundingClientRect();
    const exact = Math.max(0, Math.min(1, (event.clientX - left) / width)) * last;
    const distance = (frame) => (Math.abs(frame.index - exact) * width) / last;
    const near = marked.filter((frame) => distance(frame) <= SNAP_PIXELS);
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? match.frames[Math.round(exact)];
  }
  const track = html(
    "div.rv-track",
    {
      pointerdown(event) {
        track.setPointerCapture(event.pointerId);
        playhead.go(under(event).index);
      },
      pointermove(event) {
        const frame = under(event);
        if (track.hasPointerCapture(event.pointerId) && frame !== playhead.frame)
          playhead.go(frame.index);
        refill(tip, html("b", {}, frame.chapter), " ", named(match, frame.words));
        tip.style.left = percent(frame.index);
        tip.style.translate = `-${percent(frame.index)}`;
        tip.hidden = event.pointerType === "touch";
      },
      pointerleave: () => (tip.hidden = true),
    },
    chart,
    slider,
    future,
    tip,
  );

  const legend = html(
    "ul.rv-legend",
    {},
    html(
      "li.rv-legend-lead",
      { title: `An estimate: ${match.lead}` },
      "Who is ahead: ",
      nameOf(match, 0),
      " above, ",
      nameOf(match, 1),
      " below",
    ),
    Object.entries(match.marks).map(([kind, label]) =>
      html("li", {}, icon("-7 -7 14 14", shape(kind)), label),
    ),
  );

  return {
    node: html("div.rv-timeline", {}, html("div.rv-track-frame", {}, track), legend),
    show(frame) {
      const ahead = Math.abs(frame.lead) < 0.05 ? "Level" : `{${frame.lead > 0 ? 0 : 1}} is ahead`;
      slider.value = frame.index;
      slider.setAttribute(
        "aria-valuetext",
        plain(match, `Step ${frame.index}, ${frame.chapter}. ${ahead}.`),
      );
      future.style.left = percent(frame.index);
    },
  };
}

function graph(frames) {
  const last = frames.length - 1;
  const area = (seat, limit) => {
    const points = frames.map((frame) => `${frame.index},${-limit(0, frame.lead)}`);
    return svg(`polygon.rv-seat-${seat}`, { points: `0,0 ${points.join(" ")} ${last},0` });
  };
  return svg(
    "svg.rv-graph",
    { viewBox: `0 -1.25 ${last} 2.5`, preserveAspectRatio: "none" },
    area(0, Math.max),
    area(1, Math.min),
    svg("line", { x2: last }),
  );
}

// The graph, with the marks over it and a slider over both. It shows the chance of winning once
// the match has its review, and otherwise the game's own guess at who is ahead.

import { html, icon, refill, svg } from "./dom.js";
import { named, plain } from "./match.js";
import { chanceInWords } from "./review.js";

// A game's kinds of mark take these shapes in order: cross, diamond, ring, flag.
const SHAPES = [
  "M-4-2.4-2.4-4 0-1.6 2.4-4 4-2.4 1.6 0 4 2.4 2.4 4 0 1.6-2.4 4-4 2.4-1.6 0z",
  "M0-6 6 0 0 6-6 0z",
  "M0-6A6 6 0 1 0 0 6 6 6 0 1 0 0-6zM0-3A3 3 0 1 1 0 3 3 3 0 1 1 0-3z",
  "M-3-6 5-2.5-1.5.5V6H-3z",
];
// The review's moments, which sit on the graph's edge: a star, a disc with "!", and a large one.
const DISC = "M0-7A7 7 0 1 0 0 7 7 7 0 1 0 0-7z";
const MOMENTS = {
  luck: ["Luck", "M0-6.5 1.8-1.8 6.5 0 1.8 1.8 0 6.5-1.8 1.8-6.5 0-1.8-1.8z"],
  loss: ["Costly", `${DISC}M-1.3-4.5H1.3L.9 1.3H-.9zM-1.1 2.6H1.1V4.8H-1.1z`],
  worst: ["Worst", `${DISC}M-3.3-4H-.9L-1.3 1.2H-2.9zM-3.1 2.3H-1.1V4.3H-3.1zM.9-4H3.3L2.9 1.2H1.3zM1.1 2.3H3.1V4.3H1.1z`],
};
const REACH = 1.25; // of the graph above and below its middle, where a certain win is 1
const [TOP_LANE, BOTTOM_LANE, STACKED] = [11, 89, 15]; // in percent of the height
const SNAP_PIXELS = { mark: 5, moment: 11 };

/** `choose(frame)` goes to a frame that the reader has pressed. */
export function timeline(match, playhead, choose) {
  const last = match.frames.length - 1;
  const percent = (index) => `${(100 * index) / last}%`;
  const shape = (kind) =>
    svg("path", { d: SHAPES[Object.keys(match.marks).indexOf(kind) % SHAPES.length] });
  const marked = () => match.frames.filter((frame) => frame.marks.length || frame.moment);

  const marks = (frame) =>
    frame.marks.map(([kind, seat], index) => {
      const stacked = frame.marks.slice(0, index).filter(([, other]) => other === seat).length;
      const lane = laneOf(seat, match.names.length);
      const y = lane + (lane > 50 ? -STACKED : STACKED) * stacked;
      const place = { x: percent(frame.index), y: `${y}%` };
      return svg(`svg.rv-mark.rv-seat-${seat ?? "none"}`, place, shape(kind));
    });
  const moment = (frame) =>
    svg(
      `svg.rv-moment.rv-${frame.moment.kind}.rv-seat-${frame.moment.seat}`,
      { x: percent(frame.index), y: `${50 - (50 * leadOf(frame)) / REACH}%` },
      frame.moment.kind !== "luck" && svg("circle", { r: 6 }),
      svg("path", { d: MOMENTS[frame.moment.kind][1] }),
    );
  const chart = svg("svg.rv-chart", { "aria-hidden": "true" });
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
    const near = marked()
      .filter((frame) => distance(frame) <= SNAP_PIXELS[frame.moment ? "moment" : "mark"])
      .sort((a, b) => distance(a) - distance(b));
    return near.find((frame) => frame.moment) ?? near[0] ?? match.frames[Math.round(exact)];
  }
  const isBare = !match.review && !match.lead && !Object.keys(match.marks).length;
  const track = html(
    `div.rv-track${isBare ? ".rv-bare" : ""}`,
    {
      pointerdown(event) {
        track.setPointerCapture(event.pointerId);
        choose(under(event));
      },
      pointermove(event) {
        const frame = under(event);
        if (track.hasPointerCapture(event.pointerId) && frame !== playhead.frame) choose(frame);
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

  const legend = html("ul.rv-legend");

  function draw() {
    const reviewed = match.review?.ready;
    const moments = match.frames.filter((frame) => frame.moment);
    const graphed = reviewed || match.lead;
    refill(chart, graphed && graph(match.frames), match.frames.map(marks), moments.map(moment));
    const key = (path, label) => html("li", {}, icon("-7 -7 14 14", path), label);
    refill(
      legend,
      graphed &&
        html(
          "li.rv-legend-lead",
          { title: `An estimate: ${reviewed ? "the analyst's model" : match.lead}` },
          reviewed ? "Chance of winning: " : "Who is ahead: ",
          named(match, "{0} above, {1} below"),
        ),
      Object.entries(match.marks).map(([kind, label]) => key(shape(kind), label)),
      reviewed && Object.values(MOMENTS).map(([label, d]) => key(svg("path", { d }), label)),
    );
  }
  draw();

  function standing(frame) {
    if (match.review?.ready) return ` ${chanceInWords(frame)}.`;
    if (!match.lead) return "";
    return Math.abs(frame.lead) < 0.05 ? " Level." : ` {${frame.lead > 0 ? 0 : 1}} is ahead.`;
  }

  return {
    node: html("div.rv-timeline", {}, html("div.rv-track-frame", {}, track), legend),
    draw,
    show(frame) {
      slider.value = frame.index;
      slider.setAttribute(
        "aria-valuetext",
        plain(match, `Step ${frame.index}, ${frame.chapter}.${standing(frame)}`),
      );
      future.style.left = percent(frame.index);
    },
  };
}

/** How far down a seat's marks go. Those of no seat go in the middle. */
function laneOf(seat, seats) {
  if (seat === null || seats === 1) return 50;
  return TOP_LANE + ((BOTTOM_LANE - TOP_LANE) * seat) / (seats - 1);
}

/** From 1, if seat 0 is sure to win, to -1. */
function leadOf(frame) {
  return frame.chance === undefined ? frame.lead : 2 * frame.chance - 1;
}

function graph(frames) {
  const last = frames.length - 1;
  const area = (seat, limit) => {
    const points = frames.map((frame) => `${frame.index},${-limit(0, leadOf(frame))}`);
    return svg(`polygon.rv-seat-${seat}`, { points: `0,0 ${points.join(" ")} ${last},0` });
  };
  return svg(
    "svg.rv-graph",
    { viewBox: `0 ${-REACH} ${last} ${2 * REACH}`, preserveAspectRatio: "none" },
    area(0, Math.max),
    area(1, Math.min),
    svg("line", { x2: last }),
  );
}

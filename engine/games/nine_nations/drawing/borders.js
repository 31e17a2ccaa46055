// The lines of a variant's borders. Each goes round any other country that lies in its way.

const CLEARANCE = 3;
const LANE = 3; // between two lines that turn at one corner
const TURN = 20; // what a turn costs, as a length, and as much again for each line already there

/** For each border, the points of its line. */
export function routesOf(borders, spots, box) {
  const boxes = Object.entries(spots).map(([name, { x, y, scale }]) => {
    return { name, x, y, across: (box.width * scale) / 2 + CLEARANCE, down: (box.height * scale) / 2 + CLEARANCE };
  });
  const corners = boxes.flatMap((each) =>
    [-1, 1].flatMap((right) => [-1, 1].map((below) => ({ of: each, right, below, uses: 0 }))),
  );
  return borders.map((ends) => {
    const others = boxes.filter(({ name }) => !ends.includes(name));
    const turns = corners.filter(({ of }) => others.includes(of)).map(pointAt);
    const route = shortest(spots[ends[0]], spots[ends[1]], turns, others);
    for (const { corner } of route) if (corner) corner.uses++;
    return route;
  });
}

function pointAt(corner) {
  const { of, right, below, uses } = corner;
  const out = 1 + LANE * (uses % 3);
  return { x: of.x + right * (of.across + out), y: of.y + below * (of.down + out), corner };
}

/** The shortest way that turns only at `turns` and crosses no box, by A*. */
function shortest(start, end, turns, boxes) {
  const apart = (p, q) => Math.hypot(p.x - q.x, p.y - q.y);
  const ways = new Map([[start, { length: 0, route: [start] }]]);
  const left = new Set([start, end, ...turns]);
  const outlook = (point) => (ways.get(point)?.length ?? Infinity) + apart(point, end);
  for (;;) {
    const here = [...left].reduce((best, point) => (outlook(point) < outlook(best) ? point : best));
    const way = ways.get(here);
    if (!way || here === end) return way?.route ?? [start, end];
    left.delete(here);
    for (const next of left) {
      const length = way.length + apart(here, next) + (next.corner ? TURN * (1 + next.corner.uses) : 0);
      if (length < (ways.get(next)?.length ?? Infinity) && !boxes.some((each) => crosses(here, next, each)))
        ways.set(next, { length, route: [...way.route, next] });
    }
  }
}

/** Whether the line from p to q is ever within both the columns and the rows of the box. */
function crosses(p, q, { x, y, across, down }) {
  const within = (from, to, middle, reach) => {
    const shares = [middle - reach, middle + reach].map((edge) => (edge - from) / (to - from || 1e-9));
    return [Math.min(...shares), Math.max(...shares)];
  };
  const [columns, rows] = [within(p.x, q.x, x, across), within(p.y, q.y, y, down)];
  return Math.max(0, columns[0], rows[0]) < Math.min(1, columns[1], rows[1]);
}

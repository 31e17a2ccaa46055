// Where the countries of a variant go: where its file says, or else where their borders pull them.

const ROUNDS = 300;
const STARTS = 8;
const FILLED = 0.76; // of the way from one country to the next
const SMALLEST_FREE = 0.6; // with smaller boxes, the countries go on a grid

/** Each country's spot by name, scaled so that all the boxes fit the area and none overlap. */
export function placesOf({ countries, borders, places }, area, box) {
  const points = places ? countries.map((name) => places[name]) : arranged(countries, borders);
  const [xs, ys] = [
    stretched(points.map(([x]) => x), area.width, box.width),
    stretched(points.map(([, y]) => y), area.height, box.height),
  ];
  const spread = xs.map((x, index) => [x, ys[index]]);
  const cells = cellsFor(countries.length, area, box);
  const isCrowded = scaleFor(spread, box) < Math.min(SMALLEST_FREE, scaleFor(cells, box));
  const spots = isCrowded ? snapped(spread, cells) : spread;
  const scale = scaleFor(spots, box);
  return Object.fromEntries(countries.map((name, index) => [name, { x: spots[index][0], y: spots[index][1], scale }]));
}

/** How large the boxes can be, with room for borders between them. */
function scaleFor(points, box) {
  const gaps = points.flatMap(([x, y], a) =>
    points.slice(0, a).map((q) => Math.max(Math.abs(x - q[0]) / box.width, Math.abs(y - q[1]) / box.height)),
  );
  return Math.min(1, FILLED * Math.min(...gaps));
}

/** The middles of the largest cells of which so many fit the area. */
function cellsFor(count, area, box) {
  const size = (columns) => Math.min(area.width / columns / box.width, area.height / Math.ceil(count / columns) / box.height);
  const choices = Array.from({ length: count }, (_, index) => index + 1);
  const columns = choices.reduce((best, each) => (size(each) > size(best) ? each : best));
  const rows = Math.ceil(count / columns);
  return Array.from({ length: rows * columns }, (_, cell) => [
    (((cell % columns) + 0.5) * area.width) / columns,
    ((Math.floor(cell / columns) + 0.5) * area.height) / rows,
  ]);
}

/** A cell for each point. Cells are swapped for as long as that brings them nearer to their points. */
function snapped(points, cells) {
  const cost = (index, cell) => (index < points.length ? apart(points[index], cell) ** 2 : 0);
  for (let improved = true; improved; ) {
    improved = false;
    for (const a of points.keys())
      for (const b of cells.keys())
        if (cost(a, cells[b]) + cost(b, cells[a]) < cost(a, cells[a]) + cost(b, cells[b]) - 1e-6) {
          [cells[a], cells[b]] = [cells[b], cells[a]];
          improved = true;
        }
  }
  return cells.slice(0, points.length);
}

function stretched(values, length, size) {
  const [least, most, margin] = [Math.min(...values), Math.max(...values), size / 2 + 16];
  const share = (value) => (most - least < 1e-3 ? 0.5 : (value - least) / (most - least));
  return values.map((value) => margin + share(value) * (length - 2 * margin));
}

/** Points that are about as far apart as their countries are in borders crossed. */
function arranged(countries, borders) {
  const hops = hopsBetween(countries, borders);
  const strain = (points) =>
    points.reduce((sum, p, a) => sum + points.slice(0, a).reduce((part, q, b) => part + (apart(p, q) / hops[a][b] - 1) ** 2, 0), 0);
  // One start may settle with the map folded over, so take the best of several.
  const tries = Array.from({ length: STARTS }, (_, start) =>
    settled(countries.map((_, index) => [Math.cos(index * (start + 1)), Math.sin(index * (start + 1))]), hops),
  );
  return tries.reduce((best, points) => (strain(points) < strain(best) ? points : best));
}

const apart = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]) || 1e-6;

/** Move each point, again and again, to the average of where the others would have it. */
function settled(points, hops) {
  for (let round = 0; round < ROUNDS; round++) {
    points.forEach((p, a) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((q, b) => {
        if (a === b) return;
        const [weight, reach] = [hops[a][b] ** -2, hops[a][b] / apart(p, q)];
        x += weight * (q[0] + (p[0] - q[0]) * reach);
        y += weight * (q[1] + (p[1] - q[1]) * reach);
        total += weight;
      });
      points[a] = [x / total, y / total];
    });
  }
  return points;
}

/** The borders crossed on the shortest way between each two. Islands count as just out of reach. */
function hopsBetween(countries, borders) {
  const hops = countries.map((a) => countries.map((b) => (a === b ? 0 : Infinity)));
  for (const border of borders) {
    const [a, b] = border.map((name) => countries.indexOf(name));
    hops[a][b] = hops[b][a] = 1;
  }
  for (const via of hops.keys())
    for (const row of hops) for (const b of row.keys()) row[b] = Math.min(row[b], row[via] + hops[via][b]);
  const farthest = Math.max(...hops.flat().filter(Number.isFinite));
  return hops.map((row) => row.map((count) => Math.min(count, farthest + 1)));
}

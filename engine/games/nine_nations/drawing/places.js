// Where the countries of a variant go: where its file says, or else where their borders pull them.

const ROUNDS = 300;
const STARTS = 8;

/** Each country's spot by name, scaled so that all the boxes fit the area and none overlap. */
export function placesOf({ countries, borders, places }, area, box) {
  const points = places ? countries.map((name) => places[name]) : arranged(countries, borders);
  const [xs, ys] = [
    stretched(points.map(([x]) => x), area.width, box.width),
    stretched(points.map(([, y]) => y), area.height, box.height),
  ];
  const gaps = xs.flatMap((x, a) =>
    xs.slice(0, a).map((_, b) => Math.max(Math.abs(x - xs[b]) / box.width, Math.abs(ys[a] - ys[b]) / box.height)),
  );
  const scale = Math.max(0.35, Math.min(1, 0.85 * Math.min(...gaps)));
  return Object.fromEntries(countries.map((name, index) => [name, { x: xs[index], y: ys[index], scale }]));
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

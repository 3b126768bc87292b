// The outline of each kind of mark, and what a length or an area measures.

const POINTS_AN_INCH = 72;
export const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);
const legs = (points) => points.slice(1).map((to, at) => [points[at], to]);
const along = ([x, y], length, angle) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
const heading = ([x, y], [toX, toY]) => Math.atan2(toY - y, toX - x);

export function corners([[x, y], [otherX, otherY]]) {
  const [left, right, top, bottom] = [Math.min(x, otherX), Math.max(x, otherX), Math.min(y, otherY), Math.max(y, otherY)];
  return [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]];
}

function bumps([from, to], size) {
  const count = Math.max(1, Math.round(distance(from, to) / size));
  const [radius, angle] = [distance(from, to) / count / 2, heading(from, to)];
  const centers = Array.from({ length: count }, (_, at) => along(from, radius * (2 * at + 1), angle));
  return centers.flatMap((center) => Array.from({ length: 9 }, (_, step) => along(center, radius, angle + Math.PI * (1 + step / 8))));
}

// `unit` is the size of a cloud's bump.
export function outline(shape, points, unit) {
  if (points.length < 2) return points;
  const wing = (side) => along(points[1], 1.5 * unit, heading(points[1], points[0]) + side);
  if (shape === "arrow") return [...points, wing(0.4), points[1], wing(-0.4)];
  if (shape === "cloud") return legs(corners(points)).flatMap((leg) => bumps(leg, unit));
  if (shape === "box") return corners(points);
  return shape === "area" ? [...points, points[0]] : points;
}

// Which side of a line a point is on, or 0 if it is on the line.
const side = ([[x, y], [toX, toY]], [atX, atY]) => Math.sign((toX - x) * (atY - y) - (toY - y) * (atX - x));
const isOn = (leg, point) => !side(leg, point) && point.every((value, axis) => (value - leg[0][axis]) * (value - leg[1][axis]) <= 0);
const straddles = (leg, [from, to]) => side(leg, from) * side(leg, to) < 0;

// Whether a closed outline crosses, touches or doubles back on itself. Its loops would cancel, so it has no area.
export function crossesItself(points) {
  const edges = legs([...points, points[0]]).filter((leg) => distance(...leg));
  const meet = (edge, at, other, otherAt) => {
    const sharesTheCorner = [at, (at + 1) % edges.length].includes(otherAt);
    return (straddles(edge, other) && straddles(other, edge)) || (!sharesTheCorner && isOn(edge, other[0]));
  };
  return edges.length < 3 || edges.some((edge, at) => edges.some((other, otherAt) => meet(edge, at, other, otherAt)));
}

export function measured(shape, points, feetAnInch) {
  const feet = feetAnInch / POINTS_AN_INCH;
  const shown = (value, places) => value.toLocaleString("en-US", { minimumFractionDigits: places, maximumFractionDigits: places });
  if (shape === "length") return `${shown(legs(points).reduce((sum, leg) => sum + distance(...leg), 0) * feet, 1)} ft`;
  const twice = legs([...points, points[0]]).reduce((sum, [[x, y], [toX, toY]]) => sum + x * toY - toX * y, 0);
  const area = (Math.abs(twice) / 2) * feet ** 2;
  return `${shown(area, 0)} sq ft (${shown(area / 43560, 2)} acres)`;
}

export const scaleFrom = (points, feet) => (feet * POINTS_AN_INCH) / distance(...points);

// Decides which units are loaded together. Each part has a fixed cost, and each unit in it costs every call that loads it.

/** Opening a part and its code cache takes about as long as loading this many more characters of unminified code. */
const PART_COST = 12_000;

/**
 * Starts with one part for each set of lessons that use the same units, and merges for as long as that lowers the
 * average cost of a call. The part that most calls load comes first.
 */
export function partition(lessons) {
  const weightOf = (users) => lessons.reduce((sum, { weight }, at) => sum + (users[at] ? weight : 0), 0);
  const partOf = (users, units, size) => ({ users, units, size, cost: weightOf(users) * (PART_COST + size) });
  const usersOfBoth = (a, b) => a.users.map((uses, at) => uses || b.users[at]);
  const gain = (a, b) => a.cost + b.cost - weightOf(usersOfBoth(a, b)) * (PART_COST + a.size + b.size);

  const byUsers = new Map();
  for (const unit of new Set(lessons.flatMap(({ units }) => [...units]))) {
    const users = lessons.map(({ units }) => units.has(unit));
    const { units = [], size = 0 } = byUsers.get(users.join()) ?? {};
    byUsers.set(users.join(), partOf(users, [...units, unit], size + unit.size));
  }
  const parts = new Set();
  let pairs = [];
  const add = (part) => {
    for (const other of parts) pairs.push({ a: part, b: other, gain: gain(part, other) });
    parts.add(part);
  };
  byUsers.forEach(add);
  for (;;) {
    pairs = pairs.filter(({ a, b, gain }) => gain > 0 && parts.has(a) && parts.has(b));
    if (pairs.length === 0) break;
    const { a, b } = pairs.reduce((best, pair) => (pair.gain > best.gain ? pair : best));
    parts.delete(a);
    parts.delete(b);
    add(partOf(usersOfBoth(a, b), [...a.units, ...b.units], a.size + b.size));
  }
  return [...parts].sort((a, b) => weightOf(b.users) - weightOf(a.users)).map(({ units }) => units);
}

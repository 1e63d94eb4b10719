/** Bundled into hooks by lazy-programs.mjs: a table with these keys, whose programs call the real table's. */
export function mirrorTable(load, keys) {
  const table = Object.create(null);
  for (const key of keys ? keys.split("\0") : []) table[key] = (invocation) => load()[key](invocation);
  return table;
}

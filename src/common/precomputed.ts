/** Marks a top-level constant whose value is plain JSON. The hook build works it out, so that no hook call has to. */
export function precomputed<Value>(compute: () => Value): Value {
  return compute();
}

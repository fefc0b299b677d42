// What es-toolkit lacks.

/**
 * As `Map.groupBy`, which Node 20 lacks. es-toolkit's returns a plain object, which reorders numeric keys and mistakes
 * a hostname such as `constructor` or `__proto__` for one of its own properties.
 */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Returns the value of a key, after inserting `make()` if the key is missing. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** For sorting in an inner loop, where es-toolkit's `sortBy` takes twice as long. */
export function compare<Value extends string | number>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Distinct and sorted. */
export function setOf<Value extends string | number>(values: Iterable<Value>): Value[] {
  return [...new Set(values)].sort(compare);
}

/** Splits items into chunks of at most `count` items and `weight` in total. A heavier item gets a chunk to itself. */
export function chunksOf<Item>(
  items: readonly Item[],
  { count = Infinity, weight = Infinity },
  weightOf: (item: Item) => number,
): Item[][] {
  const chunks: Item[][] = [];
  let load = 0;
  for (const item of items) {
    const last = chunks.at(-1);
    load += weightOf(item);
    if (last && last.length < count && load <= weight) last.push(item);
    else {
      chunks.push([item]);
      load = weightOf(item);
    }
  }
  return chunks;
}

/** Turns rows into one array per column, to pass them as the parameters of a statement. */
export function columnsOf<Row extends object>(rows: readonly Row[]): Record<string, unknown[]> {
  const names = Object.keys(rows[0] ?? {}) as (keyof Row & string)[];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
}

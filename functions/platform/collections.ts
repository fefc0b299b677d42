/** The items by key, in the order in which they come. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** The value of a key, which is made if there is none. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** As `lists.flat()`, which is several times slower. */
export function joined<Item>(lists: Iterable<readonly Item[]>): Item[] {
  const items: Item[] = [];
  for (const list of lists) for (const item of list) items.push(item);
  return items;
}

export function sumOf<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += valueOf(item);
  return sum;
}

/** The first item with the greatest value. */
export function greatest<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): Item | undefined {
  let best: { item: Item; value: number } | undefined;
  for (const item of items) {
    const value = valueOf(item);
    if (!best || value > best.value) best = { item, value };
  }
  return best?.item;
}

export function compare<Value extends string | number>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Distinct and sorted. */
export function setOf<Value extends string | number>(values: Iterable<Value>): Value[] {
  return [...new Set(values)].sort(compare);
}

/** Runs of items, each with at most `count` items and, unless it is one item, at most `weight` in all. */
export function chunksOf<Item>(
  items: readonly Item[],
  { count = Infinity, weight = Infinity },
  weightOf: (item: Item) => number = () => 0,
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

/** Rows as parallel lists, which is how many of them go into a statement's parameters. */
export function columnsOf<Row extends object>(rows: readonly Row[]): Record<string, unknown[]> {
  const names = Object.keys(rows[0] ?? {}) as (keyof Row & string)[];
  return Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
}

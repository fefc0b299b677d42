const MIB = 1024 * 1024;
/** The workflow's state holds the batch numbers, and a Map state's history grows with each batch. */
const MAX_BATCHES = 200;
/** Seconds of work, where a Lambda has minutes. A larger object is a batch by itself. */
const BATCH_COST = 96 * MIB;
/** What opening and recording an object costs, in bytes read. */
const OBJECT_COST = 8 * 1024;

function costOf({ size }: { readonly size: number }): number {
  return size + OBJECT_COST;
}

/**
 * Each batch costs a round of inserts, and each new worker about two seconds in V8's compiler, so a small input gets few.
 * An even number keeps two or four workers busy.
 */
function countFor(cost: number): number {
  if (cost < 16 * MIB) return 1;
  return cost < 48 * MIB ? 2 : Math.min(MAX_BATCHES, 4 * Math.ceil(cost / BATCH_COST / 4));
}

/** Splits as many of the first objects as one round can take into batches of about equal size. */
export function splitIntoBatches<Item extends { readonly size: number }>(objects: readonly Item[]): Item[][] {
  const taken: Item[] = [];
  let cost = 0;
  for (const object of objects) {
    if (cost >= MAX_BATCHES * BATCH_COST) break;
    taken.push(object);
    cost += costOf(object);
  }
  const batches = Array.from({ length: Math.min(taken.length, countFor(cost)) }, () => ({
    cost: 0,
    objects: [] as Item[],
  }));
  for (const object of taken.sort((one, other) => other.size - one.size)) {
    const lightest = batches.reduce((least, batch) => (batch.cost < least.cost ? batch : least));
    lightest.objects.push(object);
    lightest.cost += costOf(object);
  }
  return batches.map((batch) => batch.objects);
}

// A report's figures under names that a person can read, and how two sets of them differ.
import { isPlainObject } from 'es-toolkit';
import type { Content } from '../../functions/api/report/content.js';
import { setOf } from '../../functions/platform/collections.js';
import type { Manifest } from './manifest.js';

const BLOCK_COLUMNS = [
  'kind',
  'status',
  'ended_at',
  'mechanism',
  'n_measurements',
  'n_blocked',
  'n_observers',
] as const;

const countsOf = (row: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(row).filter(([name]) => name.startsWith('n_')));

export function figuresOf({
  total,
  by,
  blocks,
  cells,
  n_distinct,
  n_set_aside,
  n_false,
}: Content): Manifest['figures'] {
  return Object.fromEntries([
    ['the period', { n_distinct, n_set_aside, n_false, ...countsOf(total ?? {}) }],
    ...blocks.map((block) => [
      `the block of ${block.input || block.target || 'everything'} on AS${block.probe_asn} from ${block.started_at}`,
      Object.fromEntries(BLOCK_COLUMNS.map((column) => [column, block[column]])),
    ]),
    ...Object.entries(by).flatMap(([grouping, rows]) =>
      rows.map((row) => [`the ${grouping} ${row.key}`, countsOf(row)]),
    ),
    ...cells.map((cell) => [`the checks of ${cell.ts}`, countsOf(cell)]),
  ]) as Manifest['figures'];
}

/** Each place where two JSON values differ, as a sentence. */
export function differences(before: unknown, now: unknown, path: readonly string[] = []): string[] {
  if (isPlainObject(before) && isPlainObject(now)) {
    const names = new Set([...Object.keys(before), ...setOf(Object.keys(now))]);
    return [...names].flatMap((name) => differences(before[name], now[name], [...path, name]));
  }
  const [was, is] = [JSON.stringify(before), JSON.stringify(now)];
  if (was === is) return [];
  const place = path.join(', ');
  if (before === undefined) return [`${place}: is not in the report`];
  return [now === undefined ? `${place}: is not found again` : `${place}: was ${was}, is ${is}`];
}

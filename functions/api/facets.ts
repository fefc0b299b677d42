import { NO_CATEGORY } from '../../rules/categories.js';
import { setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { readCategoryIndex } from '../queries/categories.js';
import type { Conditions } from './conditions.js';
import { many, text } from './parameters.js';

/** Two filters that need more than an equality test on a column. */
export const facets = {
  category: many(text.trim().toUpperCase()).describe(
    'A code of the test lists, like NEWS, or NONE for what is in none. Apps have one too',
  ),
  mechanism: many(text.trim().toLowerCase()).describe('Like tls.reset.sni, or a whole family like dns or tls.reset'),
};

export function filterByMechanisms(where: Conditions, mechanisms: readonly string[]): Conditions {
  const families = mechanisms.map((name) => `startsWith(concat(mechanism, '.'), ${where.bind(`${name}.`, 'String')})`);
  return families.length > 0 ? where.add(families.join(' OR '), ['mechanism']) : where;
}

interface Wanted {
  /** The countries to which the statement is limited. Empty for all. */
  readonly countries: readonly string[];
  /** Empty for all. */
  readonly categories: readonly string[];
  /** Default: `target`. */
  readonly column?: string;
}

/**
 * Keeps the rows in the wanted categories, and returns SQL for the array of a row's wanted categories. A target in no
 * test list gets one category, the empty string. The lists are passed as a lookup table, which costs less than a join.
 */
export async function filterByCategories(
  db: Database,
  where: Conditions,
  { countries, categories, column = 'target' }: Wanted,
): Promise<string> {
  // Each target maps to an index in `sets`. Index 0 means that the row is left out, and 1 that it is unlisted and
  // wanted.
  const sets = ['', ''];
  const unlisted = Number(categories.includes(NO_CATEGORY));
  const numberOf = (codes: readonly string[]): number => {
    if (codes.length === 0) return unlisted;
    const set = setOf(codes.filter((code) => categories.length === 0 || categories.includes(code))).join(',');
    return sets.includes(set) ? sets.indexOf(set) : sets.push(set) - 1;
  };
  const lookUp = (key: string, table: ReadonlyMap<string, readonly string[]>, otherwise: string): string => {
    if (table.size === 0) return otherwise;
    const numbers = [...table.values()].map(numberOf);
    return `transform(${key}, ${where.bind([...table.keys()], 'Array(String)')}, ${where.bind(numbers, 'Array(UInt16)')}, ${otherwise})`;
  };
  const { everywhere, local } = await readCategoryIndex(db, countries);
  const name = `substringIndex(${column}, '/', 1)`;
  // Without the country in the key, the look-up is made once for each distinct target and not for each row.
  const number =
    countries.length === 1
      ? lookUp(
          name,
          new Map([...everywhere, ...[...local].map(([key, codes]) => [key.slice(2), codes] as const)]),
          `toUInt16(${unlisted})`,
        )
      : lookUp(`concat(probe_cc, ${name})`, local, lookUp(name, everywhere, `toUInt16(${unlisted})`));
  if (categories.length > 0) where.add(`${number} > 0`, [column, 'probe_cc']);
  return `splitByChar(',', ${where.bind(sets, 'Array(String)')}[${number} + 1])`;
}

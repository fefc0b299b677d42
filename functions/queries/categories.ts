import { LRUCache } from 'lru-cache';
import { APP_SERVICES, categoriesOfApp } from '../../rules/services.js';
import { siteOf, siteSql, targetsOf } from '../../rules/targets.js';
import { readTimeline } from '../ledger/snapshots.js';
import { sql } from '../platform/assets.js';
import { groupBy, setOf } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';

interface Entry {
  readonly domain: string;
  readonly probe_cc: string;
  readonly category_code: string;
  readonly is_front_page: number;
}

const withoutWww = (hostname: string): string => hostname.replace(/^www\./, '');

/** The lists also name single accounts and articles, whose categories are not those of the host that they are on. */
function entriesFor(target: string, ofSite: readonly Entry[]): readonly Entry[] {
  const frontPages = [withoutWww(target), siteOf(target)].map((hostname) =>
    ofSite.filter(({ domain, is_front_page }) => is_front_page && withoutWww(domain) === hostname),
  );
  return frontPages.find((entries) => entries.length > 0) ?? ofSite;
}

type CategoriesOf = (probe_cc: string, target: string) => string[];

/** The one choice of a target's categories in a country: an app's own, or those of the global and the local test list. */
function categoriesFrom(entries: readonly Entry[]): CategoriesOf {
  const listed = groupBy(entries, ({ domain, probe_cc }) => `${probe_cc}/${siteOf(domain)}`);
  return (probe_cc, target) => {
    const ofSite = ['ZZ', probe_cc].flatMap((cc) => listed.get(`${cc}/${siteOf(target)}`) ?? []);
    return setOf([...categoriesOfApp(target), ...entriesFor(target, ofSite).map(({ category_code }) => category_code)]);
  };
}

/** For these targets, in any country. */
export async function readCategories(db: Database, targets: readonly string[]): Promise<CategoriesOf> {
  const sites = setOf(targets.map(siteOf));
  if (sites.length === 0) return categoriesFrom([]);
  const where = `${siteSql('domain')} IN {sites:Array(String)}`;
  return categoriesFrom(await db.query<Entry>(sql('queries/categories', { where }), { sites }));
}

/** The categories of every hostname and app that has any. */
export interface CategoryIndex {
  readonly everywhere: ReadonlyMap<string, readonly string[]>;
  /** For the sites of a country's own list, by its code followed by the hostname. */
  readonly local: ReadonlyMap<string, readonly string[]>;
}

async function buildIndex(db: Database, countries: readonly string[]): Promise<CategoryIndex> {
  // The global test list, and those of the countries.
  const where = "cc = 'ZZ' OR empty({countries:Array(String)}) OR upper(cc) IN {countries:Array(String)}";
  const entries = await db.query<Entry>(sql('queries/categories', { where }), { countries });
  const categoriesOf = categoriesFrom(entries);
  const apps = Object.values(APP_SERVICES).flatMap(({ apps: names }) => names);
  const everywhere = new Map(apps.map((app) => [app, categoriesOfApp(app)]));
  const local = new Map<string, string[]>();
  for (const { domain, probe_cc } of entries) {
    const [index, prefix] = probe_cc === 'ZZ' ? [everywhere, ''] : [local, probe_cc];
    for (const target of targetsOf(siteOf(domain)))
      if (!index.has(prefix + target)) index.set(prefix + target, categoriesOf(probe_cc, target));
  }
  return { everywhere, local };
}

/** A snapshot's id is a digest of its rows, so an index made from it never goes stale. */
const indexes = new LRUCache<string, CategoryIndex>({
  maxSize: 500_000,
  sizeCalculation: ({ everywhere, local }) => everywhere.size + local.size,
});

/** For some countries, or with none for all. */
export async function readCategoryIndex(db: Database, countries: readonly string[]): Promise<CategoryIndex> {
  const key = [(await readTimeline(db, 'test_lists')).current, ...setOf(countries)].join();
  const index = indexes.get(key) ?? (await buildIndex(db, countries));
  indexes.set(key, index);
  return index;
}

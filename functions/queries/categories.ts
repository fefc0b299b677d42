import { categoriesOfApp } from '../../rules/services.js';
import { siteOf, siteSql } from '../../rules/targets.js';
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

/** The one choice of a target's categories in a country: an app's own, or those of the global and the local test list. */
export async function readCategories(
  db: Database,
  targets: readonly string[],
): Promise<(probe_cc: string, target: string) => string[]> {
  const sites = setOf(targets.map(siteOf));
  const rows =
    sites.length > 0 ? await db.query<Entry>(sql('detection/categories', { site: siteSql('domain') }), { sites }) : [];
  const listed = groupBy(rows, ({ domain, probe_cc }) => `${probe_cc}/${siteOf(domain)}`);
  return (probe_cc, target) => {
    const ofSite = ['ZZ', probe_cc].flatMap((cc) => listed.get(`${cc}/${siteOf(target)}`) ?? []);
    return setOf([...categoriesOfApp(target), ...entriesFor(target, ofSite).map(({ category_code }) => category_code)]);
  };
}

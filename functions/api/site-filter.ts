import { serviceOf, sitesOfService } from '../../rules/services.js';
import { siteSql, targetsOf } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import { groupBy } from '../platform/collections.js';
import type { Database } from '../platform/database/database.js';
import { isExactName, squashed } from '../queries/typed-names.js';
import { Conditions } from './conditions.js';

const MAX_SITES = 50;

/**
 * Keeps every target of the services that these sites belong to. Some targets match only by prefix, like
 * `openvpn/riseup`.
 */
export function filterByServices(where: Conditions, names: readonly string[]): Conditions {
  if (names.length === 0) return where;
  const sites = names.flatMap(sitesOfService);
  const prefixed = sites
    .filter((name) => !name.includes('.'))
    .map((name) => `startsWith(target, ${where.bind(`${name}/`, 'String')})`);
  return where.add([`target IN ${where.bind(sites.flatMap(targetsOf), 'Array(String)')}`, ...prefixed].join(' OR '), [
    'target',
  ]);
}

export interface FoundSite {
  readonly site: string;
  readonly targets: string[];
  /** Whether a filter with the same text selects it. The others are suggestions. */
  readonly is_meant: boolean;
}

/** `b.example` for `a.b.example`. */
function domainsAbove(name: string): string[] {
  const labels = name.split('.');
  return labels.slice(2).map((_, index) => labels.slice(index + 1).join('.'));
}

/** The measured sites and apps that a name may mean, the best match first. `name` is as `nameIn` gives it. */
export async function searchSites(db: Database, name: string): Promise<FoundSite[]> {
  const own = filterByServices(new Conditions(), [name]);
  const domains = domainsAbove(name);
  const above = domains.length > 0 ? filterByServices(new Conditions(own.params), domains) : 'false';
  const found = await db.query<{ target: string; match: string }>(
    sql('api/targets', { site: siteSql(), own: String(own), above: String(above) }),
    { ...own.params, name: squashed(name.replace(/^www\./, '')) },
  );
  // A hostname must match exactly, so that x.com does not select netflix.com.
  const meant = isExactName(name) ? 'own' : found[0]?.match;
  return [...groupBy(found, ({ target }) => serviceOf(target))].slice(0, MAX_SITES).map(([site, rows]) => ({
    site,
    targets: rows.map(({ target }) => target),
    is_meant: rows[0].match === meant,
  }));
}

/**
 * Resolves typed names to sites. A hostname or an app is kept as it is, and a word becomes the best matches of a
 * search.
 */
export async function resolveSites(db: Database, names: string | readonly string[] = []): Promise<string[]> {
  const meant = async (name: string): Promise<string[]> => {
    const found = isExactName(name) ? [] : (await searchSites(db, name)).filter(({ is_meant }) => is_meant);
    return found.length > 0 ? found.map(({ site }) => site) : [name];
  };
  return (await Promise.all([names].flat().map(meant))).flat();
}

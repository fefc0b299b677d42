import { siteOf } from '../../rules/targets.js';
import { sql } from '../platform/assets.js';
import type { Database } from '../platform/database/database.js';
import type { EventFacts } from '../queries/events-identity.js';
import { groupBy, setOf } from './collections.js';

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

/** Gives events the categories of their targets, from the global test list and that of their country. */
export async function withCategories(db: Database, events: readonly EventFacts[]): Promise<EventFacts[]> {
  if (events.length === 0) return [];
  const rows = await db.query<Entry>(sql('detection/categories'));
  const listed = groupBy(rows, ({ domain, probe_cc }) => `${probe_cc}/${siteOf(domain)}`);
  return events.map((event) => {
    const entries = event.targets.flatMap((target) => {
      const ofSite = ['ZZ', event.probe_cc].flatMap((cc) => listed.get(`${cc}/${siteOf(target)}`) ?? []);
      return entriesFor(target, ofSite);
    });
    return { ...event, categories: setOf(entries.map(({ category_code }) => category_code)) };
  });
}

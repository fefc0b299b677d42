// The subjects of an event: which sites its own failures show to be blocked, and which of them to name first.
import { orderBy, partition, sortBy, sumBy } from 'es-toolkit';
import { categoriesOfApp, serviceOf } from '../../rules/services.js';
import { SERVICES, targetsOf } from '../../rules/targets.js';
import { groupBy, setOf } from '../platform/collections.js';
import type { FoldedBlocksRow } from '../platform/rows/blocks.js';
import type { EventFacts } from './events-identity.js';

type Member = Pick<
  FoldedBlocksRow,
  'site' | 'target' | 'input' | 'categories' | 'interval_starts' | 'n_own' | 'n_measurements' | 'n_before'
>;
type Site = readonly [Member, ...Member[]];

/** Any network may fail on a smaller share than this. The share of a recurring block is diluted by its pauses. */
const LEAST_SHARE = 1 / 5;

/** Failures must repeat. Those of a network on which a site mostly works do not count against those of another. */
function isShown(site: Site): boolean {
  const failing = site.filter(
    ({ n_own, n_measurements, interval_starts }) => n_own >= LEAST_SHARE * n_measurements || interval_starts.length > 1,
  );
  return sumBy(failing, ({ n_own }) => n_own) > 1;
}

const isApp = (site: string): boolean => categoriesOfApp(site).length > 0;

/** Apps, and the sites that have an entry of their own among the targets. */
export const isWellKnown = (site: string): boolean =>
  isApp(site) || Object.hasOwn(SERVICES, site) || serviceOf(site) !== site;

/** No wider than the blocks: their pages, the parts of an app if most of it works, their one hostname, or the site. */
function namesOf(blocks: Site): string[] {
  const [{ site }] = blocks;
  const targets = setOf(blocks.map(({ target }) => target));
  if (blocks.every(({ input }) => input !== '')) return setOf(blocks.map(({ input }) => input));
  if (!isApp(site)) return targets.length === 1 ? targets : [site];
  const parts = targetsOf(site).filter((target) => target.includes('/') && !target.endsWith('/all'));
  const isInPart = targets.every((target) => parts.includes(target)) && 2 * targets.length <= parts.length;
  return isInPart ? targets : [site];
}

/** A category characterises a list if it has so many of its sites. */
const LEAST_IN_CATEGORY = 3;

const categoriesOf = (site: Site): string[] => setOf(site.flatMap(({ categories }) => categories));

export function subjectsOf(
  blocks: readonly Member[],
): Pick<EventFacts, 'subjects' | 'inferred_sites' | 'main_categories' | 'main_category_counts'> {
  const sites = [...groupBy(blocks, ({ site }) => site).values()].filter(([{ site }]) => site !== '');
  // A site that is alone in its event was declared on its own evidence.
  const [shown, inferred] = partition(sites, (site) => sites.length === 1 || isShown(site));
  const counts = [...groupBy(shown.flatMap(categoriesOf), String)].map(([code, { length }]) => ({
    code,
    count: length,
  }));
  const categories = orderBy(counts, ['count', 'code'], ['desc', 'asc'])
    .filter(({ count }) => count >= LEAST_IN_CATEGORY)
    .slice(0, 2);
  const ranked = (some: readonly Site[]): Site[] => {
    const rows = some.map((site) => ({
      site,
      name: site[0].site,
      isApp: isApp(site[0].site),
      isWellKnown: isWellKnown(site[0].site),
      isTypical: categoriesOf(site).includes(categories[0]?.code ?? ''),
      // How often volunteers test a site is the only measure of its prominence in the data.
      tests: sumBy(site, ({ n_measurements, n_before }) => n_measurements + n_before),
    }));
    const byName = sortBy(rows, ['name']);
    return orderBy(byName, ['isApp', 'isWellKnown', 'isTypical', 'tests'], ['desc']).map(({ site }) => site);
  };
  return {
    subjects: ranked(shown).flatMap(namesOf),
    inferred_sites: ranked(inferred).map(([{ site }]) => site),
    main_categories: categories.map(({ code }) => code),
    main_category_counts: categories.map(({ count }) => count),
  };
}

// What an event is about, and where.
import { categoryName } from '../../../rules/categories.js';
import { serviceOf } from '../../../rules/services.js';
import { siteOf } from '../../../rules/targets.js';
import type { EventContext } from '../events-context.js';
import type { EventFacts } from '../events-identity.js';
import { isWellKnown } from '../events-subjects.js';
import { APP_NAMES, counted, networkName, number, placeName, shortList, siteName } from './format.js';

/** Without its context, an event's sentences leave out what that would add. */
export type Claimed = EventFacts & Partial<EventContext> & { readonly is_unmeasured?: boolean };

/** Up to so many sites or networks are all named. */
const FEW = 4;

/** Its subjects or, if no site shows the block by itself, the sites that do so together. */
export const namesOf = ({ subjects, inferred_sites }: Claimed): readonly string[] =>
  subjects.length > 0 ? subjects : inferred_sites;

export const isPlural = (event: Claimed): boolean => namesOf(event).length > 1;

const categoryWords = (code: string): string =>
  categoryName(code).replace(/^.(?=[a-z])/, (first) => first.toLowerCase());

/** Describes a long list with no well-known site by its size and category. Undefined for any other list. */
function listOf({
  subjects,
  sites,
  inferred_sites,
  main_categories,
}: Claimed): { size: number; words: string } | undefined {
  const size = sites.length - inferred_sites.length;
  if (size <= FEW || main_categories.length === 0 || isWellKnown(siteOf(subjects[0] ?? ''))) return undefined;
  return {
    size,
    words: `${subjects.some((name) => name.includes('://')) ? 'All or part of ' : ''}${counted(size, 'site')}`,
  };
}

/** For a headline, in which an app stands for its website too. */
export function briefSubjectOf(event: Claimed): string {
  const names = namesOf(event);
  const apps = names.filter((name) => Object.hasOwn(APP_NAMES, name));
  const brief = names.filter((name) => apps.includes(name) || !apps.includes(serviceOf(name)));
  const [list, [category = ''], [count = 0]] = [listOf(event), event.main_categories, event.main_category_counts];
  if (!list) return shortList(brief.map(siteName), 2);
  return `${list.words}, ${2 * count > list.size ? 'mostly' : 'including'} ${categoryWords(category)},`;
}

export function subjectOf(event: Claimed): string {
  const [names, list] = [namesOf(event).map(siteName), listOf(event)];
  if (!list) return shortList(names);
  const [first, ...others] = event.main_categories.map(
    (code, index) =>
      `${number(event.main_category_counts[index] ?? 0)} in ${index === 0 ? 'the category ' : ''}${categoryWords(code)}`,
  );
  return `${list.words}, among them ${shortList([`${first} (such as ${shortList(names.slice(0, 2))})`, ...others])},`;
}

export const ownerOf = ({ network_names = [] }: Claimed, asn: number): string =>
  networkName(asn, network_names.find(([own]) => own === asn)?.[1]);

export function networksOf(event: Claimed, asns = event.asns): string {
  return asns.length > FEW ? counted(asns.length, 'network') : shortList(asns.map((asn) => ownerOf(event, asn)));
}

export function whereOf(event: Claimed): string {
  const country = `in ${placeName(event.probe_cc)}`;
  return event.kind === 'shutdown' && event.is_national ? country : `on ${networksOf(event)} ${country}`;
}

/** Like `the address 192.0.2.1`, or `the hosting provider Example (AS64496)`. */
export function hostOf(event: Claimed): string {
  return shortList(
    event.hosts.map((cause) => {
      if (cause.startsWith('AS')) return `the hosting provider ${ownerOf(event, Number(cause.slice(2)))}`;
      return `the ${cause.includes('/') ? 'address range' : 'address'} ${cause}`;
    }),
  );
}

/** What was done to it. A site that is slowed is not said to be blocked. */
export function verbOf({ mechanisms }: Pick<Claimed, 'mechanisms'>): string {
  if (!mechanisms.includes('throttle')) return 'blocked';
  return mechanisms.length === 1 ? 'slowed' : 'blocked or slowed';
}

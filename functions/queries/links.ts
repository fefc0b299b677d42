/** A collector's uid begins with the microsecond of receipt. Those that we make up, in the demo too, have only zeros there. */
const COLLECTOR_UID = /^\d{14}\.(?!0+_)\d{1,6}_[A-Z]{2}_[\w-]+_[0-9a-f]+$/i;
const LEGACY_UID = /^01\d{8}[0-9a-f]{30}$/;

/** A measurement's page in OONI Explorer, if the uid is one that OONI gave. */
export function explorerUrl(uid: string): string | undefined {
  return COLLECTOR_UID.test(uid) || LEGACY_UID.test(uid) ? `https://explorer.ooni.org/m/${uid}` : undefined;
}

type Value = string | number | boolean | null | undefined;
export type Query = Readonly<Record<string, Value | readonly Value[]>>;

/** An address with a query. A list repeats its parameter, and an empty value is left out. */
export function href(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === '' ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export const FEED_PATH = '/api/v1/feed.atom';

/** The parameters of the filter of events. A page hands them to the API and the feed as they are in its address. */
export const FILTER_NAMES = [
  'probe_cc',
  'kind',
  'status',
  'mark',
  'category',
  'target',
  'probe_asn',
  'since',
  'until',
] as const;

/** The filter that the name in a page's path stands for, by the page's section. */
const SUBJECTS: Readonly<Record<string, string>> = { countries: 'probe_cc', sites: 'target', networks: 'probe_asn' };

/** The filter of the events that a page of the dashboard is about. */
export function filterOfPage({ pathname, searchParams }: Pick<URL, 'pathname' | 'searchParams'>): Query {
  const [, section = '', segment = ''] = pathname.split('/');
  const name = new URLSearchParams(`name=${segment}`).get('name');
  const given = Object.fromEntries(FILTER_NAMES.map((filter) => [filter, searchParams.getAll(filter)]));
  if (name) return Object.hasOwn(SUBJECTS, section) ? { ...given, [String(SUBJECTS[section])]: name } : {};
  return section === '' || section === 'events' ? given : {};
}

export const feedOfPage = (url: Pick<URL, 'pathname' | 'searchParams'>): string => href(FEED_PATH, filterOfPage(url));

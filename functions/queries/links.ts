import { EVENT_KINDS } from '../../rules/event-kinds.js';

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
const FEED_FILTERS = ['probe_cc', 'kind', 'status', 'category', 'target', 'probe_asn', 'since', 'until'];

/** The feed of the events that a page of the dashboard is about. */
export function feedOfPage({ pathname, searchParams }: Pick<URL, 'pathname' | 'searchParams'>): string {
  const [, section, segment = ''] = pathname.split('/');
  const name = new URLSearchParams(`name=${segment}`).get('name');
  // Dates there only choose what a chart shows.
  if (section === 'countries' && name) return href(FEED_PATH, { probe_cc: name });
  if (section === 'sites' && name) return href(FEED_PATH, { target: name, probe_cc: searchParams.getAll('probe_cc') });
  if (section !== '' && (section !== 'events' || name)) return FEED_PATH;
  const filters = Object.fromEntries(FEED_FILTERS.map((filter) => [filter, searchParams.getAll(filter)]));
  return href(FEED_PATH, { ...filters, ...(filters.kind?.includes('all') && { kind: EVENT_KINDS }) });
}

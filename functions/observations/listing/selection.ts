import { siteOf } from '../../../rules/targets.js';
import { type ArchiveKey, compactTestName, parseArchiveKey } from '../../platform/archive-key.js';
import { setOf } from '../../platform/collections.js';
import type { LedgerBatchesRow, LedgerListingsRow } from '../../platform/rows/objects.js';
import { hostnameIn, rangeOf, type Scope } from '../../platform/scope.js';
import { DAY, HOUR, type Seconds, startOfHour, stepsOf, toIso } from '../../platform/time.js';
import type { Measurement } from '../measurement/measurement.js';
import { fullTestName } from '../nettests/registry.js';

/** An object to read. Its `object_key` is the bucket's, wherever its tree lies; a file with no key has its path. */
export type Source = Pick<LedgerBatchesRow<Seconds>, 'arrival_hour' | 'object_key' | 'etag' | 'size' | 'location'>;
export type Listed = LedgerListingsRow<Seconds>;

export interface Listing {
  /** Includes the JSONL twins of postcans. */
  readonly sources: Source[];
  /** What was listed in full. */
  readonly covered: Listed[];
  /** Files that are hidden or are not measurements. */
  readonly skipped: number;
}

/** The conditions of a scope that an object's key cannot decide, and that are checked on each measurement. */
export interface Filter {
  /** As the ledger has it. Empty if the whole object is wanted. */
  readonly name: string;
  accepts(measurement: Pick<Measurement, 'probe_cc' | 'probe_asn' | 'test_name' | 'input'>, arrival: Seconds): boolean;
}

function admits(wanted: readonly string[], value: string): boolean {
  return wanted.length === 0 || value === '' || wanted.includes(value);
}

export function testsOf({ tests }: Scope): string[] {
  return [...new Set(tests.map(compactTestName))].sort();
}

/** Whether an object may hold something of the scope. An hour that the range overlaps is taken whole. */
export function isInScope({ arrivalHour, country, test }: ArchiveKey, scope: Scope): boolean {
  const { from, to } = rangeOf(scope);
  return (
    arrivalHour >= startOfHour(from) &&
    arrivalHour < to &&
    admits(scope.countries, country) &&
    admits(testsOf(scope), test)
  );
}

export function filterOf({ object_key }: Source, scope: Scope): Filter {
  const key = parseArchiveKey(object_key);
  const countries = key?.country ? [] : [...new Set(scope.countries)].sort();
  const tests = key?.test ? [] : testsOf(scope);
  const [sites, asns] = [setOf(scope.sites.map(siteOf)), setOf(scope.asns)];
  const times = key ? {} : scope;
  const { from, to } = rangeOf(times);
  const parts = [
    countries.join(),
    tests.join(),
    sites.length > 0 ? `sites ${sites.join()}` : '',
    asns.map((asn) => `AS${asn}`).join(),
    from > 0 ? `from ${toIso(from)}` : '',
    'to' in times && times.to ? `to ${toIso(to)}` : '',
  ];
  return {
    name: parts.filter(Boolean).join(' '),
    accepts: ({ probe_cc, probe_asn, test_name, input }, arrival) =>
      admits(countries, probe_cc) &&
      admits(tests, compactTestName(test_name)) &&
      (asns.length === 0 || asns.includes(probe_asn)) &&
      // An app is named like its nettest.
      (sites.length === 0 || sites.includes(test_name) || sites.includes(siteOf(hostnameIn(input ?? '')))) &&
      arrival >= from &&
      arrival < to,
  };
}

/** The input of a run whose filter has this name: the reverse of `filterOf`. */
export function scopeOfFilter(name: string): object {
  const scope: Record<string, unknown> = {};
  const words = name.split(' ').filter(Boolean);
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (word === 'from' || word === 'to') scope[word] = words.shift();
    else if (word === 'sites') scope.sites = words.shift()?.split(',');
    else scope[/^AS\d/.test(word) ? 'asns' : /^[A-Z]/.test(word) ? 'countries' : 'tests'] = word.split(',');
  }
  return scope;
}

/** The key of the postcan whose twin this would be: a JSONL file of the same measurements, without their uids. */
function postcanOf({ object_key }: Pick<Source, 'object_key'>): string | undefined {
  return /^raw\/.*\.jsonl\.gz$/.test(object_key) ? object_key.replace(/jsonl\.gz$/, 'tar.gz') : undefined;
}

/** Leaves out the twin of each postcan that is listed, unless that postcan is damaged. */
export function withoutTwins(sources: readonly Source[], isDamaged = (_: Source): boolean => false): Source[] {
  const sound = new Set(sources.filter((source) => !isDamaged(source)).map(({ object_key }) => object_key));
  return sources.filter((source) => !sound.has(postcanOf(source) ?? ''));
}

/** The hours for which a key stands. */
export function hoursOf({ layout, arrivalHour }: ArchiveKey): Seconds[] {
  return layout === 'raw' ? [arrivalHour] : stepsOf({ from: arrivalHour, to: arrivalHour + DAY }, HOUR);
}

/** The ledger's rows for hours that were listed in full, as far as the scope and the place listed allow. */
export function coverageOf(hours: readonly Seconds[], scope: Scope, { country = '', test = '' } = {}): Listed[] {
  // A run on some sites or networks does not show how much a country measured, so it gives no evidence of a shutdown.
  if (scope.sites.length + scope.asns.length > 0) return [];
  const narrowest = (own: string, wanted: readonly string[]): readonly string[] =>
    own || wanted.length === 0 ? [own] : wanted;
  const tests = narrowest(test, testsOf(scope)).map(fullTestName);
  return hours.flatMap((arrival_hour) =>
    narrowest(country, scope.countries).flatMap((probe_cc) =>
      tests.map((test_name) => ({ arrival_hour, probe_cc, test_name })),
    ),
  );
}

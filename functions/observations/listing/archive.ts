import { parseArchiveKey, UPLOAD_SECONDS } from '../../platform/archive-key.js';
import { type Bucket, listFolders, listObjects } from '../../platform/object-store/s3.js';
import { rangeOf, type Scope } from '../../platform/scope.js';
import {
  DAY,
  fromIso,
  HOUR,
  type Seconds,
  startOfDay,
  startOfHour,
  stepsOf,
  type TimeRange,
  toIso,
} from '../../platform/time.js';
import { mayHoldMeasurements } from '../formats/entries.js';
import { type Buckets, CANS_MOVED } from './buckets.js';
import { coverageOf, isInScope, type Listing, type Source, testsOf } from './selection.js';

const ARCHIVE_START = fromIso('2012-12-05');
const RAW_START = fromIso('2020-10-20');
const CANS_END = fromIso('2020-10-22');
/** Listing an hour of all countries takes about this many requests, so for more countries it is cheaper to list it whole. */
const FEW_COUNTRIES = 3;
const REQUESTS_AT_ONCE = 8;

const dashed = (day: Seconds): string => toIso(day).slice(0, 10);
const digits = (day: Seconds): string => dashed(day).replaceAll('-', '');

async function eachOf<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result[]>,
): Promise<Result[]> {
  const results: Result[][] = [];
  for (let at = 0; at < items.length; at += REQUESTS_AT_ONCE) {
    results.push(...(await Promise.all(items.slice(at, at + REQUESTS_AT_ONCE).map(work))));
  }
  return results.flat();
}

async function sourcesUnder(bucket: Bucket, prefix: string): Promise<Source[]> {
  return (await listObjects(bucket, prefix)).flatMap(({ key, etag, size }) => {
    const parsed = parseArchiveKey(key);
    // A .json.gz among the cans is an index.
    if (!parsed || !mayHoldMeasurements(key) || /^canned\/.*\.json\.gz$/.test(key)) return [];
    return { arrival_hour: parsed.arrivalHour, object_key: key, etag, size, location: `s3://${bucket.name}/${key}` };
  });
}

/** Those of the days that have a folder. One listing of folders saves a request for each day that has none. */
async function daysPresent(bucket: Bucket, prefix: string, days: readonly Seconds[]): Promise<readonly Seconds[]> {
  if (days.length <= REQUESTS_AT_ONCE) return days;
  const folders = new Set((await listFolders(bucket, prefix)).map((folder) => folder.replaceAll('-', '')));
  return days.filter((day) => folders.has(digits(day)));
}

async function* listRaw(buckets: Buckets, range: TimeRange, { countries }: Scope): AsyncGenerator<Source[]> {
  const bucket = await buckets.named(buckets.config.bucket);
  const few = countries.length > 0 && countries.length <= FEW_COUNTRIES;
  for (const day of await daysPresent(bucket, 'raw/', stepsOf(range, DAY))) {
    const hours = stepsOf({ from: Math.max(day, range.from), to: Math.min(day + DAY, range.to) }, HOUR);
    const folders = hours.map((hour) => `raw/${digits(day)}/${toIso(hour).slice(11, 13)}/`);
    const whole = hours.length === DAY / HOUR ? [`raw/${digits(day)}/`] : folders;
    const prefixes = few ? folders.flatMap((folder) => [...new Set(countries)].map((cc) => `${folder}${cc}/`)) : whole;
    yield await eachOf(prefixes, (prefix) => sourcesUnder(bucket, prefix));
  }
}

/** The converted files are keyed by test and country first, so each pair takes a request, however many the days. */
async function* listConverted(bucket: Bucket, days: readonly Seconds[], scope: Scope): AsyncGenerator<Source[]> {
  const [first, last] = [digits(days[0] ?? 0), digits(days.at(-1) ?? 0)];
  const differsAt = [...first].findIndex((digit, at) => digit !== last[at]);
  const shared = differsAt < 0 ? first : first.slice(0, differsAt);
  const wanted = new Set(days);
  for (const test of scope.tests.length > 0 ? testsOf(scope) : await listFolders(bucket, 'jsonl/')) {
    const countries =
      scope.countries.length > 0 ? [...new Set(scope.countries)] : await listFolders(bucket, `jsonl/${test}/`);
    const sources = await eachOf(countries, (cc) => sourcesUnder(bucket, `jsonl/${test}/${cc}/${shared}`));
    yield sources.filter(({ arrival_hour }) => wanted.has(arrival_hour));
  }
}

/** Cans are the originals. Their JSONL conversion lacks some measurements, so it is read only for days that have no cans. */
async function* listLegacy(buckets: Buckets, days: readonly Seconds[], scope: Scope): AsyncGenerator<Source[]> {
  const { bucket, legacy_bucket } = buckets.config;
  const canned = new Set<Seconds>();
  const homes = [
    { name: legacy_bucket, days: days.filter((day) => day < CANS_MOVED) },
    { name: bucket, days: days.filter((day) => day >= CANS_MOVED) },
  ];
  for (const { name, days: own } of homes) {
    try {
      const home = await buckets.named(name);
      for (const day of await daysPresent(home, 'canned/', own)) {
        const cans = await sourcesUnder(home, `canned/${dashed(day)}/`);
        if (cans.length > 0) canned.add(day);
        yield cans;
      }
    } catch (error) {
      // A mirror may have the main bucket alone.
      if (name === bucket || !(error instanceof Error && error.name === 'NoSuchBucket')) throw error;
    }
  }
  const rest = days.filter((day) => !canned.has(day));
  if (rest.length > 0) yield* listConverted(await buckets.named(bucket), rest, scope);
}

/** The objects of a scope, in parts of about a day, from whichever bucket and layout each era has. */
export async function* archiveSources(buckets: Buckets, scope: Scope): AsyncGenerator<Source[]> {
  const { from, to } = rangeOf(scope);
  const oldDays = stepsOf({ from: Math.max(from, ARCHIVE_START), to: Math.min(to, CANS_END) }, DAY);
  const eras = [
    listLegacy(
      buckets,
      oldDays.filter((day) => day >= startOfHour(from)),
      scope,
    ),
    ...(to > RAW_START ? [listRaw(buckets, { from: Math.max(from, RAW_START), to }, scope)] : []),
  ];
  for (const era of eras) {
    for await (const sources of era) {
      yield sources.filter(({ object_key }) => {
        const key = parseArchiveKey(object_key);
        return key && isInScope(key, scope);
      });
    }
  }
}

/** `now` is the time before the listing began: only hours whose uploads had ended by then count as listed in full. */
export async function listArchive(buckets: Buckets, scope: Scope, now: Seconds): Promise<Listing> {
  const parts = [];
  for await (const sources of archiveSources(buckets, scope)) parts.push(sources);
  const { from, to } = rangeOf(scope);
  const hours = stepsOf(
    { from: Math.max(from, ARCHIVE_START), to: Math.min(to, startOfHour(now - UPLOAD_SECONDS)) },
    HOUR,
  );
  // An old day is listed with its first hour or not at all.
  const listed = hours.filter((hour) => hour >= CANS_END || startOfDay(hour) >= startOfHour(from));
  return { sources: parts.flat(), covered: coverageOf(listed, scope), skipped: 0 };
}

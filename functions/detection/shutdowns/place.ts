import { DETECTION } from '../../../rules/detection.js';
import { windowOf } from '../../ledger/calendar.js';
import { sourcesSql } from '../../ledger/voted-hours.js';
import { entryOf, sumOf } from '../../platform/collections.js';
import type { Database } from '../../platform/database/database.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, HOUR, type Seconds } from '../../platform/time.js';
import { BLANK, type Block, isOpen, latestEnd, latestStart } from '../blocks/block.js';
import { type Changepoint, changepointOf } from '../changepoints/ooni-rows.js';
import { eventOfBlock, newEvent } from '../events/assign.js';
import type { Counts } from './rhythm.js';
import { dueIn, evidenceOfSilence, findReturn, rhythmBefore, type Run, silences, type Volume } from './silence.js';

const SHUTDOWN = DETECTION.shutdown;

export type Shutdown = Block<'silent'>;

/** One country's shutdowns while a day is examined. */
export interface Country {
  readonly db: Database;
  readonly probe_cc: string;
  readonly day: Seconds;
  readonly networks: ReadonlyMap<number, Counts>;
  readonly blocks: Shutdown[];
  readonly changed: Set<Shutdown>;
  readonly changepoints: Changepoint[];
}

/** A network, or with AS 0 the whole country. */
export interface Place extends Volume {
  readonly probe_asn: number;
}

const timeOf = ({ day }: Country, hour: number): Seconds => windowOf(day).from + hour * HOUR;
const hourOf = ({ day }: Country, time: Seconds): number => (time - windowOf(day).from) / HOUR;

function sumBetween(counts: Counts | undefined, from: number, to: number): number {
  return sumOf(counts?.subarray(Math.max(0, from), Math.max(0, to)) ?? [], (count) => count || 0);
}

interface Source {
  /** By hour of the day. */
  readonly before: readonly number[];
  readonly since: readonly [hour: Seconds, sessions: number][];
}

function readSources(country: Country, { probe_asn }: Place, start: number): Promise<Source[]> {
  const { db, probe_cc, day } = country;
  const onset = timeOf(country, start);
  const from = Math.max(windowOf(day).from, onset - SHUTDOWN.baselineDays * DAY);
  return db.query(sourcesSql('sources'), { probe_cc, probe_asn, onset, from, to: day + DAY });
}

/** One volunteer who switches a probe off is no shutdown, however busy it was: the others must have gone too. */
function isOfManySources(sources: readonly Source[], run: Run, until: Seconds): boolean {
  const known = sources.filter(({ before }) => before.some(Boolean));
  // A probe that runs all night hides that the others rest then.
  const hours = Array.from({ length: run.hour + 1 - run.start }, (_, index) => (run.start + index) % 24);
  const usual = (own: readonly Source[]): number =>
    sumOf(own, ({ before }) => sumOf(hours, (hour) => before[hour] ?? 0));
  const expected = (run.expected * usual(known.slice(1))) / usual(known);
  const seen = sumOf(sources.slice(1), ({ since }) => sumOf(since, ([hour, count]) => (hour < until ? count : 0)));
  return (
    known.length >= DETECTION.independence.observers &&
    evidenceOfSilence(expected, seen) >= SHUTDOWN.evidenceWithoutBusiest
  );
}

function open(country: Country, place: Place, run: Run): void {
  const { probe_cc, blocks } = country;
  const [started_at, until] = [timeOf(country, run.start), timeOf(country, run.hour + 1)];
  const isNear = (block: Shutdown): boolean =>
    Math.abs(block.event_started_at - started_at) <= DETECTION.events.sameNetworkHours * HOUR ||
    (block.probe_asn === place.probe_asn && started_at - latestEnd(block) <= DETECTION.events.stageDays * DAY) ||
    (isOpen(block) && (block.is_national || place.probe_asn === 0));
  const earlier = blocks.find(isNear);
  const places = [{ service: '', target: '', probe_asn: place.probe_asn }];
  const event = earlier
    ? eventOfBlock(earlier)
    : newEvent({ probe_cc, kind: 'shutdown', places, started_at, last_good_at: started_at });
  const before = (counts: Counts): number => sumBetween(counts, run.start - SHUTDOWN.baselineDays * 24, run.start);
  const networks = [...country.networks].filter(
    ([asn, counts]) => (place.probe_asn === 0 || asn === place.probe_asn) && before(counts) > 0,
  );
  const all = sumOf(networks, ([, counts]) => before(counts));
  for (const [probe_asn, counts] of networks) {
    const known = blocks.find((block) => block.probe_asn === probe_asn && isOpen(block));
    const block: Shutdown = known ?? {
      ...BLANK,
      ...{ probe_cc, probe_asn, kind: 'shutdown', failure: 'silent', evidence: run.sum, ...event },
      block_id: digestOf([probe_cc, probe_asn, started_at]),
      starts: [started_at],
      ends: [],
      detected_at: until,
      last_detected_at: until,
      n_expected: Math.round((run.expected * before(counts)) / all),
      n_seen: sumBetween(counts, run.start, run.hour + 1),
    };
    block.is_national ||= place.probe_asn === 0;
    country.changed.add(block);
    if (known) continue;
    blocks.push(block);
    country.changepoints.push(
      changepointOf({ block, direction: 1, until, evidence: run.sum, threshold: SHUTDOWN.evidence }),
    );
  }
}

/** What a block's network sent in an hour before it, from what it has missed so far. */
function usualOf(block: Shutdown, until: Seconds): number {
  return block.n_expected / Math.max(1, (until - latestStart(block)) / HOUR);
}

/** Ends the open blocks of a place if its sessions are back, and says in which hour that was clear. */
function close(country: Country, place: Place, blocks: readonly Shutdown[]): number | undefined {
  const today = hourOf(country, country.day);
  const onset = hourOf(country, Math.min(...blocks.map(latestStart)));
  const rhythm = onset >= 0 ? rhythmBefore(place, Math.floor(onset / 24)) : undefined;
  // Once the days before a long shutdown have left the window, only the mean of what was due is known.
  const flat = sumOf(blocks, (block) => usualOf(block, Math.max(block.detected_at, country.day)));
  const dueAt = (hour: number): number | undefined =>
    rhythm ? dueIn(place, rhythm, hour) : Number.isNaN(place.own[hour]) ? undefined : flat;
  const from = Math.max(
    hourOf(country, Math.max(...blocks.map(({ detected_at }) => detected_at))),
    today - (SHUTDOWN.days - 1) * 24,
  );
  const run = findReturn(place.own, from, dueAt, rhythm?.dispersion ?? 1);
  if (!run) return undefined;
  const until = Math.max(country.day + HOUR, timeOf(country, run.hour + 1));
  for (const block of blocks) {
    const seen = sumBetween(country.networks.get(block.probe_asn), run.start, run.hour + 1);
    const due = (run.expected * usualOf(block, Math.max(block.detected_at, country.day))) / flat;
    // A network that is clearly still silent does not come back with its country.
    if (place.probe_asn === 0 && evidenceOfSilence(due, seen) >= SHUTDOWN.evidenceWithoutBusiest) continue;
    country.changed.add(Object.assign(block, { ends: [timeOf(country, run.start)], end_detected_at: until }));
    country.changepoints.push(
      changepointOf({ block, direction: -1, until, evidence: run.sum, threshold: SHUTDOWN.endEvidence }),
    );
  }
  return run.hour;
}

/** Follows a place through the day: into a shutdown, out of it, and perhaps into another. */
export async function examinePlace(country: Country, place: Place): Promise<void> {
  const today = hourOf(country, country.day);
  const isOwn = (block: Shutdown): boolean =>
    place.probe_asn === 0 ? block.is_national : block.probe_asn === place.probe_asn;
  for (let judged = today - 1; ;) {
    const own = country.blocks.filter(isOwn);
    if (own.some(isOpen)) {
      const hour = close(country, place, own.filter(isOpen));
      if (hour === undefined || own.some(isOpen)) return;
      judged = Math.max(judged, hour);
    }
    const from = Math.max(
      0,
      today - (SHUTDOWN.days - 1) * 24,
      ...own.map((block) => hourOf(country, latestEnd(block))),
    );
    let found: Run | undefined;
    const sources = new Map<number, Promise<Source[]>>();
    for (const run of silences(place, from)) {
      if (run.hour <= judged) continue;
      const senders = await entryOf(sources, run.start, () => readSources(country, place, run.start));
      if (!isOfManySources(senders, run, timeOf(country, run.hour + 1))) continue;
      found = run;
      break;
    }
    if (!found) return;
    open(country, place, found);
    judged = found.hour;
  }
}

/** Adds the day's loaded hours to what each block has missed, or takes off those that proved to lie after its end. */
export function countMissing(country: Country, before: ReadonlySet<string>): void {
  for (const block of country.blocks) {
    if (!isOpen(block) && !country.changed.has(block)) continue;
    const counted = before.has(block.block_id) ? country.day : block.detected_at;
    const counts = country.networks.get(block.probe_asn);
    const [from, to] = [
      hourOf(country, counted),
      Math.min(hourOf(country, latestEnd(block)), hourOf(country, country.day + DAY)),
    ];
    const [first, last, sign] = to < from ? [to, from, -1] : [from, to, 1];
    const loaded = counts?.subarray(Math.max(0, first), last).filter((count) => !Number.isNaN(count)).length ?? 0;
    block.n_expected = Math.max(0, Math.round(block.n_expected + sign * loaded * usualOf(block, counted)));
    block.n_seen = Math.max(0, block.n_seen + sign * sumBetween(counts, first, last));
    country.changed.add(block);
  }
}

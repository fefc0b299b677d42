import { chunk, maxBy, sumBy } from 'es-toolkit';
import { DETECTION } from '../../../rules/detection.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { digestOf } from '../../platform/digest.js';
import { DAY, HOUR, type Seconds, stepsOf } from '../../platform/time.js';
import { type Block, type Decisions, isOpen, newBlock, newProgress } from './block.js';
import type { Country, Silence } from './country.js';
import { endBlock } from './ends.js';
import { newEventId } from './events.js';
import { openBlock } from './onsets.js';

const { remaining, collectorHealthy, leastBaselineHours, dispersionHours, weeklyFactor } = DETECTION.shutdown;
const { runDays } = DETECTION.baseline;
const { stageDays, togetherHours, several } = DETECTION.events;
const WEEK = 7 * DAY;

export interface SourceHour {
  readonly hour: Seconds;
  readonly probe_asn: number;
  readonly source: number;
  readonly sessions: number;
}

/** Who sent measurements of any test, on the day and the `runDays` before it. */
export interface Presence {
  readonly sources: readonly SourceHour[];
  /** The sessions of all countries, in each hour for which all that this country sent is loaded. */
  readonly world: ReadonlyMap<Seconds, number>;
}

type Counts = (hour: Seconds) => number;

/** A network, or with AS 0 the country: what it sent in an hour and what was due, with and without its busiest source. */
interface Volume {
  readonly seen: Counts;
  readonly seenOfRest: Counts;
  readonly due: Counts;
  readonly dueOfRest: Counts;
  /** How many times more than chance its counts vary. */
  readonly dispersion: number;
}

interface Watched {
  readonly asn: number;
  readonly rows: readonly SourceHour[];
  readonly volume: Volume;
}

function countsOf(rows: readonly SourceHour[]): Counts {
  const counts = new Map<Seconds, number>();
  for (const { hour, sessions } of rows) counts.set(hour, (counts.get(hour) ?? 0) + sessions);
  return (hour) => counts.get(hour) ?? 0;
}

/** The mean of each hour of the day and its neighbours. */
function rhythmOf(counts: Counts, hours: readonly Seconds[]): Counts {
  const near = groupBy(
    hours.flatMap((hour) => [-HOUR, 0, HOUR].map((step) => ({ at: (hour + step) % DAY, count: counts(hour) }))),
    ({ at }) => at,
  );
  const means = new Map([...near].map(([at, own]) => [at, sumBy(own, ({ count }) => count) / own.length]));
  return (hour) => means.get(hour % DAY) ?? 0;
}

/** Nothing where the place has too short a past, or too few sources to tell a shutdown from a probe that is switched off. */
function volumeOf(
  rows: readonly SourceHour[],
  { world }: Presence,
  usual: readonly Seconds[],
  isNetwork: boolean,
): Volume | undefined {
  const known = groupBy(
    rows.filter(({ hour }) => hour <= (usual.at(-1) ?? 0)),
    ({ source }) => source,
  );
  const total = (source: number): number => sumBy(known.get(source) ?? [], ({ sessions }) => sessions);
  // With fewer sessions, days of silence would prove nothing.
  if (usual.length < leastBaselineHours || known.size < several || sumBy([...known.keys()], total) < usual.length / 2)
    return undefined;
  const busiest = maxBy(setOf(known.keys()), total);
  const [seen, seenOfRest] = [countsOf(rows), countsOf(rows.filter(({ source }) => source !== busiest))];
  const others: Counts = (hour) => (world.get(hour) ?? 0) - seen(hour);
  const [own, rest, elsewhere] = [rhythmOf(seen, usual), rhythmOf(seenOfRest, usual), rhythmOf(others, usual)];
  const health: Counts = (hour) => {
    const share = Math.min(1, others(hour) / elsewhere(hour));
    return elsewhere(hour) >= 1 && share >= collectorHealthy ? share : 0;
  };
  const lastWeek = (hour: Seconds): number => {
    const reach = (dispersionHours / 2) * HOUR;
    const around = stepsOf({ from: hour - WEEK - reach, to: hour - WEEK + reach + HOUR }, HOUR);
    const isKnown = isNetwork && around.every((each) => world.has(each));
    return isKnown ? (weeklyFactor * sumBy(around, seen)) / around.length : Infinity;
  };
  const due: Counts = (hour) => Math.min(own(hour) * health(hour), lastWeek(hour));
  // The square root makes the variance of a Poisson count a quarter, whatever its mean.
  const residuals = chunk(usual.filter(health), dispersionHours).map(
    (hours) => 4 * (Math.sqrt(sumBy(hours, seen)) - Math.sqrt(sumBy(hours, own))) ** 2,
  );
  const dispersion = Math.max(1, sumBy(residuals, Number) / (residuals.length || 1));
  return { seen, seenOfRest, due, dueOfRest: (hour) => (due(hour) * rest(hour)) / (own(hour) || 1), dispersion };
}

/** The Poisson log-likelihood ratio of a silence. */
const silenceGain = (due: number, seen: number): number => due * (1 - remaining) + seen * Math.log(remaining);

/** One step of a CUSUM. An hour gives at most half of the cost, so that one lost object starts nothing. */
function step(silence: Silence | undefined, hour: Seconds, volume: Volume, cost: number): Silence | undefined {
  const [due, seen] = [volume.due(hour), volume.seen(hour)];
  if (due === 0) return silence;
  const { start = hour, evidence = 0, of_rest = 0, n_expected = 0, n_seen = 0 } = silence ?? {};
  const sum = evidence + Math.min(cost / 2, silenceGain(due, seen) / volume.dispersion);
  const rest = of_rest + silenceGain(volume.dueOfRest(hour), volume.seenOfRest(hour));
  return sum > 0
    ? { start, evidence: sum, of_rest: rest, n_expected: n_expected + due, n_seen: n_seen + seen }
    : undefined;
}

/** Opens a block on each network of a silent place that has none, with its part of what is missing. */
function declare(country: Country, decisions: Decisions, place: Watched, silence: Silence, now: Seconds): void {
  const [{ probe_cc, shutdowns }, { start, evidence, of_rest, n_expected }] = [country, silence];
  const { shutdown_cost: cost, source_cost } = decisions.thresholds;
  const [{ rows }, is_national] = [place, place.asn === 0];
  const earlier = shutdowns.find((block) =>
    isOpen(block)
      ? is_national || block.is_national || Math.abs((block.starts[0] ?? 0) - start) <= togetherHours * HOUR
      : rows.some(({ probe_asn }) => probe_asn === block.probe_asn) && start - (block.ends[0] ?? 0) <= stageDays * DAY,
  );
  const event_id = earlier?.event_id ?? newEventId(probe_cc, start, 'shutdown', is_national || rows[0]?.probe_asn);
  const sessionsIn = (own: readonly SourceHour[], from: Seconds, to: Seconds): number =>
    sumBy(own, ({ hour, sessions }) => (hour >= from && hour < to ? sessions : 0));
  const scopes = [
    { kind: 'shutdown', scope: is_national ? 'country' : 'network', score: Math.round(evidence - cost) },
    { kind: 'suspected', scope: 'one source', score: Math.round(evidence - cost - of_rest + source_cost) },
  ];
  for (const [probe_asn, own] of groupBy(rows, (row) => row.probe_asn)) {
    const known = shutdowns.find((block) => block.probe_asn === probe_asn && isOpen(block));
    if (known && is_national && !known.is_national) decisions.changed.add(Object.assign(known, { is_national }));
    const due = (n_expected * sessionsIn(own, 0, start)) / sessionsIn(rows, 0, start);
    if (known || due === 0) continue;
    const ofEvent = { event_id, event_started_at: earlier?.event_started_at ?? start, is_national, scopes };
    const identity = { probe_cc, probe_asn, block_id: digestOf([probe_cc, probe_asn, start]), ...ofEvent };
    const counts = { evidence: Math.round(evidence), n_expected: due, n_seen: sessionsIn(own, start, now) };
    // Its baseline is the sessions that it is due in an hour, since the days before it will leave the window.
    const progress = { ...newProgress(0, now - HOUR), baseline: (due * HOUR) / (now - start) };
    const block = newBlock({ kind: 'shutdown', failure: 'silent', ...identity, ...counts, progress }, now);
    shutdowns.push(block);
    openBlock(decisions, block, { at: start, now, threshold: cost });
  }
}

/** Adds an hour to what some blocks have missed, and ends them once their sessions are back. */
function follow(
  decisions: Decisions,
  blocks: readonly [Block, ...Block[]],
  seenOn: (asn: number) => number,
  hour: Seconds,
): void {
  const { shutdown_cost: cost, source_cost } = decisions.thresholds;
  const gainOf = ({ probe_asn, progress }: Block): number =>
    -silenceGain(progress.baseline * collectorHealthy, seenOn(probe_asn));
  const [{ progress: lead }] = blocks;
  const fall = Math.max(0, lead.fall + Math.min(cost / 2, sumBy(blocks, gainOf)));
  for (const block of blocks) {
    const { progress } = block;
    progress.good += seenOn(block.probe_asn);
    progress.fall = fall;
    if (fall === 0) {
      block.n_expected += (progress.baseline * (hour - progress.last_failed)) / HOUR;
      block.n_seen += progress.good;
      Object.assign(progress, { good: 0, last_failed: hour });
      decisions.changed.add(block);
    }
    const due = (progress.baseline * (hour - progress.last_failed)) / HOUR;
    if (fall < cost) continue;
    const end = { at: progress.last_failed + HOUR, now: hour + HOUR, evidence: fall, threshold: cost };
    // A network that is clearly still silent does not come back with its country.
    if (silenceGain(due, progress.good) > source_cost) Object.assign(progress, { fall: 0, failed: 1 });
    else endBlock(decisions, block, end);
  }
}

/** A day's shutdowns: of the country and of each network, against its own rhythm and the volume of the rest of the world. */
export function findShutdowns(country: Country, decisions: Decisions, presence: Presence, day: Seconds): void {
  const { silences } = country;
  const { shutdown_cost: cost, source_cost } = decisions.thresholds;
  const hours = stepsOf({ from: day, to: day + DAY }, HOUR).filter((hour) => presence.world.has(hour));
  if (hours.length === 0) return;
  const from = day - runDays * DAY;
  const rows = presence.sources.filter(({ hour }) => hour >= from && hour < day + DAY);
  country.shutdowns = country.shutdowns.filter((block) => isOpen(block) || (block.ends[0] ?? 0) >= from);
  const blocksOf = (asn: number): Block[] =>
    country.shutdowns.filter((block) => (asn === 0 ? block.is_national : block.probe_asn === asn));
  const networks = groupBy(rows, ({ probe_asn }) => probe_asn);
  const places = [[0, rows] as const, ...networks].flatMap(([asn, own]) => {
    // A silence that is building up must not become its own baseline.
    const [until, blocks] = [Math.min(day, silences.get(asn)?.start ?? day), blocksOf(asn)];
    const isUsual = (hour: Seconds): boolean =>
      presence.world.has(hour) &&
      !blocks.some(({ starts: [start = 0], ends: [end = Infinity] }) => hour >= start && hour < end);
    const volume =
      own.length >= leastBaselineHours / 2 &&
      volumeOf(own, presence, stepsOf({ from, to: until }, HOUR).filter(isUsual), asn !== 0);
    return volume ? { asn, rows: own, volume } : [];
  });
  for (const asn of silences.keys()) if (!places.some((place) => place.asn === asn)) silences.delete(asn);
  for (const hour of hours) {
    const together = groupBy(country.shutdowns.filter(isOpen), (block) =>
      block.is_national && !block.progress.failed ? 0 : block.probe_asn,
    );
    for (const blocks of together.values())
      follow(decisions, blocks, (asn) => countsOf(networks.get(asn) ?? [])(hour), hour);
    for (const place of places) {
      const { asn, volume } = place;
      const silence = blocksOf(asn).some(isOpen) ? undefined : step(silences.get(asn), hour, volume, cost);
      if (silence) silences.set(asn, silence);
      else silences.delete(asn);
      // One volunteer who switches a probe off is no shutdown, however busy it was: the others must have gone too.
      if (silence && silence.evidence >= cost && silence.of_rest >= source_cost)
        declare(country, decisions, place, silence, hour + HOUR);
    }
  }
}

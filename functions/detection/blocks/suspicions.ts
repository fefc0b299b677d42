import { DETECTION } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { DAY, HOUR, startOfHour } from '../../platform/time.js';
import type { Reading } from '../changepoints/baseline.js';
import { inOrder, oneEach, repeatsIn, retestsOf } from '../changepoints/pools.js';
import { findRise, type Rise } from '../changepoints/rise.js';
import type { Failure, Series } from '../votes/vote.js';
import { isOpen, latestEnd } from './block.js';
import type { CountryHour } from './country-hour.js';

const { setDiscount, setServices } = DETECTION.rise;

/** A rise in some series that is strong enough to be declared, unless it is one probe's or something explains it. */
export interface Suspicion extends Rise {
  /** Names the series within the hour. */
  readonly name: string;
  readonly address?: string;
  /** Whether it is of blocks that have lately ended. */
  readonly isReturn?: boolean;
}

interface Pool extends Omit<Suspicion, keyof Rise> {
  readonly readings: readonly Reading[];
  readonly discount: number;
}

type Read = (series: readonly Series[]) => Reading[];

/** One reading for each service in each observer's hour. */
function byService(readings: readonly Reading[]): Reading[] {
  return inOrder([...groupBy(readings, ({ series }) => series.service).values()].flatMap(oneEach));
}

const wholes = (series: readonly Series[]): Series[] => series.filter(({ input }) => input === '');

/** Each page and each target of a service over all networks, and the service as a whole. */
function poolsOfService(now: CountryHour, failing: readonly Series[], read: Read): Pool[] {
  const all = now.seriesOf(failing[0]?.service ?? '');
  const subjectOf = ({ target, input }: Series): string => `${target} ${input}`;
  const subjects = groupBy(all, subjectOf);
  const pools = setOf(failing.map(subjectOf)).map((name) => ({
    name,
    readings: inOrder(read(subjects.get(name) ?? [])),
  }));
  if (new Set(all.map(({ target }) => target)).size > 1) {
    pools.push({ name: `service ${failing[0]?.service}`, readings: oneEach(read(wholes(all))) });
  }
  return pools.map((pool) => ({ ...pool, discount: 0 }));
}

function poolsOfAddresses(now: CountryHour, read: Read): Pool[] {
  const { addresses } = now.inputs.call;
  const readings = addresses.length > 0 ? read(wholes(now.inputs.series)) : [];
  const found = groupBy(
    readings.filter(({ vote }) => vote.layer !== 'dns'),
    ({ vote }) => vote.address,
  );
  return addresses.map((address) => ({
    name: `address ${address}`,
    readings: byService(found.get(address) ?? []),
    address,
    discount: 0,
  }));
}

/** For each network, and for the country: the targets that had just failed and were tested again. */
function poolsOfRetests(now: CountryHour, failing: readonly Series[], read: Read): Pool[] {
  return [...setOf(failing.map(({ probe_asn }) => probe_asn)), 0].flatMap((asn) => {
    // The screen lists every lapse amid a run of repeats. Without such a run there is nothing to weigh them against.
    const listed = now.repeatsOn(asn);
    if (!listed.some(({ hour }) => hour === now.until - HOUR)) return [];
    const repeats = [...groupBy(listed, ({ service }) => service)].flatMap(([service, own]) => {
      const series = wholes(now.seriesOf(service)).filter(({ probe_asn }) => asn === 0 || probe_asn === asn);
      return repeatsIn(oneEach(read(series))).filter(({ vote }) =>
        own.some(({ hour }) => hour === startOfHour(vote.time)),
      );
    });
    if (new Set(repeats.map(({ series }) => series.service)).size < setServices) return [];
    const readings = retestsOf(repeats, now.inputs.call.retests.get(asn)?.lapses ?? []);
    return { name: `retests ${asn}`, readings, discount: setDiscount };
  });
}

/** For each event that has lately ended on a series that now fails: all that it has ended on. */
function poolsOfRecurrences(now: CountryHour, failing: readonly Series[], failure: Failure, read: Read): Pool[] {
  const since = now.until - DETECTION.events.stageDays * DAY;
  // An outage that has ended gives no reason to expect a block.
  const earlier = failing
    .flatMap((series) => now.blocksAt(series))
    .filter(({ kind }) => CENSORSHIP_KINDS.includes(kind));
  const events = setOf(earlier.map(({ event_id }) => event_id));
  const ended = events.length > 0 ? now.blocks.filter((block) => !isOpen(block) && latestEnd(block) >= since) : [];
  return events.map((event_id) => {
    const readings = ended
      .filter((block) => block.event_id === event_id && block.failure === failure)
      .flatMap((block) => {
        const series = now.seriesUnder(block);
        return read(series ? [series] : []).filter(
          ({ failed, vote }) => !failed || (vote.symptom === block.symptom && !vote.is_cut_off),
        );
      });
    const pool = { name: `return ${event_id}`, readings: byService(readings), isReturn: true };
    return { ...pool, discount: setDiscount };
  });
}

/** Every series or set, among those that these failures belong to, whose rise is over its threshold. The strongest first. */
export function findSuspicions(now: CountryHour, failing: readonly Series[], failure: Failure): Suspicion[] {
  const read: Read = (series) => series.flatMap((each) => now.freshReadings(each, failure));
  const pools = [
    ...[...groupBy(failing, ({ service }) => service).values()].flatMap((own) => poolsOfService(now, own, read)),
    ...poolsOfAddresses(now, read),
    ...poolsOfRetests(now, failing, read),
    ...poolsOfRecurrences(now, failing, failure, read),
  ];
  return pools
    .map((pool) => ({ ...pool, ...findRise(pool.readings) }))
    .filter(({ evidence, discount }) => evidence + discount >= now.inputs.threshold)
    .filter(({ readings }) => readings.some(({ failed, vote }) => failed && vote.time >= now.until - HOUR))
    .sort((a, b) => b.evidence + b.discount - a.evidence - a.discount);
}

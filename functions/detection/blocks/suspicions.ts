import { DETECTION } from '../../../rules/detection.js';
import { CENSORSHIP_KINDS } from '../../../rules/event-kinds.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { DAY, HOUR, startOfHour } from '../../platform/time.js';
import type { Reading } from '../changepoints/baseline.js';
import { inOrder, oneEach, repeatsIn, retestsOf } from '../changepoints/pools.js';
import { findRise, type Rise } from '../changepoints/rise.js';
import type { Failure, Series } from '../votes/vote.js';
import { isOpen, latestEnd } from './block.js';
import type { CountryDay } from './country-day.js';

const { setDiscount } = DETECTION.rise;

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
function poolsOfService(day: CountryDay, failing: readonly Series[], read: Read): Pool[] {
  const all = day.seriesOf(failing[0]?.service ?? '');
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

function poolsOfAddresses(day: CountryDay, read: Read): Pool[] {
  const { addresses } = day.inputs.screened;
  const readings = addresses.length > 0 ? read(wholes(day.inputs.series)) : [];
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
function poolsOfRetests(day: CountryDay, failing: readonly Series[], read: Read): Pool[] {
  return [...setOf(failing.map(({ probe_asn }) => probe_asn)), 0].flatMap((asn) => {
    // The screen lists every lapse amid a run of repeats. Without such a run there is nothing to weigh them against.
    const listed = day.repeatsOn(asn).filter(({ hour }) => hour < day.until);
    if (!listed.some(({ hour }) => hour === day.until - HOUR)) return [];
    const repeats = [...groupBy(listed, ({ service }) => service)].flatMap(([service, own]) => {
      const series = wholes(day.seriesOf(service)).filter(({ probe_asn }) => asn === 0 || probe_asn === asn);
      return repeatsIn(oneEach(read(series))).filter(({ vote }) =>
        own.some(({ hour }) => hour === startOfHour(vote.time)),
      );
    });
    if (new Set(repeats.map(({ series }) => series.service)).size < 2) return [];
    const lapses = day.inputs.screened.retests.get(asn)?.lapses ?? [];
    const readings = retestsOf(
      repeats,
      lapses.filter((time) => time < day.until),
    );
    return { name: `retests ${asn}`, readings, discount: setDiscount };
  });
}

/** For each event that has lately ended on a series that now fails: all that it has ended on. */
function poolsOfRecurrences(day: CountryDay, failing: readonly Series[], failure: Failure, read: Read): Pool[] {
  const since = day.until - DETECTION.events.stageDays * DAY;
  // An outage that has ended gives no reason to expect a block.
  const earlier = failing
    .flatMap((series) => day.blocksAt(series))
    .filter(({ kind }) => CENSORSHIP_KINDS.includes(kind));
  const events = setOf(earlier.map(({ event_id }) => event_id));
  const ended = events.length > 0 ? day.blocks.filter((block) => !isOpen(block) && latestEnd(block) >= since) : [];
  return events.map((event_id) => {
    const readings = ended
      .filter((block) => block.event_id === event_id && block.failure === failure)
      .flatMap((block) => {
        const series = day.seriesUnder(block);
        return read(series ? [series] : []).filter(
          ({ failed, vote }) => !failed || (vote.symptom === block.symptom && !vote.is_cut_off),
        );
      });
    const pool = { name: `return ${event_id}`, readings: byService(readings), isReturn: true };
    return { ...pool, discount: setDiscount };
  });
}

/** Every series or set, among those that these failures belong to, whose rise is over its threshold. The strongest first. */
export function findSuspicions(day: CountryDay, failing: readonly Series[], failure: Failure): Suspicion[] {
  const read: Read = (series) => series.flatMap((each) => day.freshReadings(each, failure));
  const pools = [
    ...[...groupBy(failing, ({ service }) => service).values()].flatMap((own) => poolsOfService(day, own, read)),
    ...poolsOfAddresses(day, read),
    ...poolsOfRetests(day, failing, read),
    ...poolsOfRecurrences(day, failing, failure, read),
  ];
  return pools
    .map((pool) => ({ ...pool, ...findRise(pool.readings) }))
    .filter(({ evidence, discount }) => evidence + discount >= day.inputs.threshold)
    .filter(({ readings }) => readings.some(({ failed, vote }) => failed && vote.time >= day.until - HOUR))
    .sort((a, b) => b.evidence + b.discount - a.evidence - a.discount);
}

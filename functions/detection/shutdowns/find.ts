import { setImmediate } from 'node:timers/promises';
import { DETECTION } from '../../../rules/detection.js';
import { SHUTDOWNS, windowOf } from '../../ledger/calendar.js';
import { isLoaded } from '../../ledger/coverage.js';
import { sourcesSql } from '../../ledger/voted-hours.js';
import { groupBy, setOf } from '../../platform/collections.js';
import { HOUR } from '../../platform/time.js';
import { lastsAt } from '../blocks/block.js';
import { readShutdowns } from '../blocks/checkpoint.js';
import type { Work } from '../blocks/find.js';
import { openChangeOf, type Outcome } from '../outcome.js';
import { type Country, countMissing, examinePlace } from './place.js';
import { type Counts, mayHaveRhythm } from './rhythm.js';

const { leastBaselineHours } = DETECTION.shutdown;

interface NetworkRow {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly hours: readonly number[];
  readonly observers: readonly number[];
}

/** Some counts, with the sessions of some networks added or taken off. */
function withSessions(counts: Counts, networks: readonly NetworkRow[], sign = 1): Counts {
  const sums = counts.slice();
  for (const { hours, observers } of networks)
    hours.forEach((hour, index) => (sums[hour] = (sums[hour] ?? 0) + sign * (observers[index] ?? 0)));
  return sums;
}

/** The day's shutdowns: of every country and network, against its own rhythm and the volume of the rest of the world. */
export async function findShutdowns({ db, calendar, day }: Work): Promise<Outcome[]> {
  const window = windowOf(day);
  const coverage = calendar.coverage.filter(({ hour }) => hour >= window.from && hour < window.to);
  if (coverage.length < leastBaselineHours) return [];
  const [rows, before] = await Promise.all([
    db.query<NetworkRow>(sourcesSql('sessions_by_network'), { ...window }),
    readShutdowns(db, day),
  ]);
  const world = withSessions(new Float64Array((window.to - window.from) / HOUR), rows);
  const [byCountry, known] = [groupBy(rows, ({ probe_cc }) => probe_cc), groupBy(before, ({ probe_cc }) => probe_cc)];
  const shared = { db, day, changepoints: [] as Country['changepoints'] };
  const changed: Country['blocks'] = [];
  for (const probe_cc of setOf([...byCountry.keys(), ...known.keys()])) {
    // Lots in the same process would wait for all this arithmetic to send their next statement.
    await setImmediate();
    const own = byCountry.get(probe_cc) ?? [];
    const blocks = (known.get(probe_cc) ?? []).map((block) => ({ ...block }));
    const unloaded = new Float64Array(world.length).fill(NaN);
    for (const each of coverage) if (isLoaded(each, probe_cc)) unloaded[(each.hour - window.from) / HOUR] = 0;
    const asns = setOf([...own, ...blocks].map(({ probe_asn }) => probe_asn));
    const sentFrom = (asn: number): NetworkRow[] => own.filter(({ probe_asn }) => asn === 0 || probe_asn === asn);
    const networks = new Map(asns.map((asn) => [asn, withSessions(unloaded, sentFrom(asn))]));
    const country: Country = { ...shared, probe_cc, networks, blocks, changed: new Set() };
    for (const probe_asn of [0, ...asns]) {
      const concerns = ({ is_national, probe_asn: asn }: Country['blocks'][number]): boolean =>
        probe_asn === 0 ? is_national : asn === probe_asn;
      const counts = networks.get(probe_asn) ?? withSessions(unloaded, own);
      if (!mayHaveRhythm(counts) && !blocks.some(concerns)) continue;
      await examinePlace(country, {
        probe_asn,
        own: counts,
        others: withSessions(world, sentFrom(probe_asn), -1),
        mayRestWeekly: probe_asn !== 0,
        isSilenced: (hour) => blocks.some((block) => concerns(block) && lastsAt(block, window.from + hour * HOUR)),
      });
    }
    countMissing(country, new Set(before.map(({ block_id }) => block_id)));
    changed.push(...country.changed);
  }
  return [
    { probe_cc: SHUTDOWNS, changed, open_change: openChangeOf(before, changed), changepoints: shared.changepoints },
  ];
}

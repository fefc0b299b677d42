import { DETECTION } from '../../../rules/detection.js';
import { SHUTDOWNS, windowOf } from '../../ledger/calendar.js';
import { isLoaded } from '../../ledger/coverage.js';
import { sql } from '../../platform/assets.js';
import { groupBy, setOf, sumOf } from '../../platform/collections.js';
import { HOUR, type Seconds, type TimeRange } from '../../platform/time.js';
import { lastsAt } from '../blocks/block.js';
import { readShutdowns } from '../blocks/checkpoint.js';
import type { Work } from '../blocks/find.js';
import { openChangeOf, type Outcome } from '../outcome.js';
import { type Country, countMissing, examinePlace } from './place.js';
import type { Counts } from './rhythm.js';

const { leastSessionsPerHour, leastBaselineHours } = DETECTION.shutdown;

interface NetworkRow {
  readonly probe_cc: string;
  readonly probe_asn: number;
  readonly hours: readonly [Seconds, number][];
}

function countsOf(networks: readonly NetworkRow[], { from, to }: TimeRange): Counts {
  const sums = new Float64Array((to - from) / HOUR);
  for (const { hours } of networks)
    for (const [hour, count] of hours) sums[(hour - from) / HOUR] = (sums[(hour - from) / HOUR] ?? 0) + count;
  return sums;
}

/** The day's shutdowns: of every country and network, against its own rhythm and the volume of the rest of the world. */
export async function findShutdowns({ db, calendar, day }: Work): Promise<Outcome[]> {
  const window = windowOf(day);
  const coverage = calendar.coverage.filter(({ hour }) => hour >= window.from && hour < window.to);
  if (coverage.length < leastBaselineHours) return [];
  const [rows, before] = await Promise.all([
    db.query<NetworkRow>(sql('detection/sessions_by_network'), { ...window }),
    readShutdowns(db, day),
  ]);
  const world = countsOf(rows, window);
  const [byCountry, known] = [groupBy(rows, ({ probe_cc }) => probe_cc), groupBy(before, ({ probe_cc }) => probe_cc)];
  const shared = { db, day, changepoints: [] as Country['changepoints'] };
  const changed: Country['blocks'] = [];
  for (const probe_cc of setOf([...byCountry.keys(), ...known.keys()])) {
    const own = byCountry.get(probe_cc) ?? [];
    const blocks = (known.get(probe_cc) ?? []).map((block) => ({ ...block }));
    const loaded = new Set(
      coverage.filter((hour) => isLoaded(hour, probe_cc)).map(({ hour }) => (hour - window.from) / HOUR),
    );
    const ifLoaded = (counts: Counts): Counts => counts.map((count, hour) => (loaded.has(hour) ? count : NaN));
    const asns = setOf([...own, ...blocks].map(({ probe_asn }) => probe_asn));
    const sent = (asn: number): NetworkRow[] => own.filter(({ probe_asn }) => asn === 0 || probe_asn === asn);
    const networks = new Map(asns.map((asn) => [asn, ifLoaded(countsOf(sent(asn), window))]));
    const country: Country = { ...shared, probe_cc, networks, blocks, changed: new Set() };
    for (const probe_asn of [0, ...asns]) {
      const concerns = ({ is_national, probe_asn: asn }: Country['blocks'][number]): boolean =>
        probe_asn === 0 ? is_national : asn === probe_asn;
      const sessions = sumOf(sent(probe_asn), ({ hours }) => sumOf(hours, ([, count]) => count));
      if (sessions < leastSessionsPerHour * leastBaselineHours && !blocks.some(concerns)) continue;
      const counts = countsOf(sent(probe_asn), window);
      await examinePlace(country, {
        probe_asn,
        own: ifLoaded(counts),
        others: world.map((count, hour) => count - (counts[hour] ?? 0)),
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

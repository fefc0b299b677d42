import { expect, it } from 'vitest';
import { addRows, END } from '../../../bench/judged-rows.js';
import { createApp } from '../../../functions/api/app.js';
import { BUSY_ROWS } from '../../../functions/ledger/count-ahead.js';
import { countedPeriods, type Unit } from '../../../functions/ledger/counted.js';
import { checksumHours } from '../../../functions/ledger/hours.js';
import { queryOne, takeVersion } from '../../../functions/platform/database/database.js';
import { ALL_TIME, DAY, HOUR, monthOf, toIso } from '../../../functions/platform/time.js';
import { exclude } from '../../../functions/queries/exclusions.js';
import { testServices } from '../../support/services.js';

const services = await testServices();
const { db } = services;
const [first, quiet, last] = [END - 3 * DAY, END - 2 * DAY, END - DAY];
for (const from of [first, quiet, last]) await addRows(db, { from, to: from + DAY }, from === quiet ? 600 : BUSY_ROWS);
// A busy month of quiet days, and a quiet month.
const [busyMonth, quietMonth] = [monthOf(END, -3), monthOf(END, -5)];
await addRows(db, busyMonth, BUSY_ROWS);
await addRows(db, quietMonth, 600);
await db.command(
  `INSERT INTO citizenlab_snapshots SELECT 'test', concat('site', toString(number), '.example'), '', 'ZZ', 'NEWS' FROM numbers(50)`,
);
await db.insert('reference_snapshots', [{ reference_set: 'test_lists', snapshot_id: 'test' }]);
const counted = async (unit: Unit) => (await countedPeriods(db, unit, ALL_TIME)).map(({ from }) => from);
const app = {
  measurement_uid: 'app',
  test_name: 'telegram',
  probe_cc: 'AB',
  probe_asn: 1,
  measurement_start_time: toIso(last),
};
await db.insert('analysis_web_measurement', [
  { ...app, domain: 'a', tcp_ok: 1 },
  { ...app, domain: 'b', tcp_blocked: 0.75 },
]);

const api = createApp({ ...services, now: () => END + 9 * DAY });
const WHOLE = `since=${toIso(first)}&until=${toIso(END)}`;
const QUERIES = [
  `${WHOLE}&axis_x=measurement_start_day&axis_y=probe_cc&time_grain=day`,
  `${WHOLE}&axis_x=blocking_type&axis_y=test_name&probe_cc=AB,AC`,
  `${WHOLE}&axis_x=probe_asn&mechanism=tls`,
  `since=2014-04-09&probe_asn=101,202,1&axis_x=measurement_start_day&axis_y=blocking_type`,
  `since=${toIso(busyMonth.from + DAY)}&probe_asn=101&probe_cc=AB&axis_x=test_name`,
  `${WHOLE}&axis_x=measurement_start_day`,
  `${WHOLE}&domain=site19999.example,site9000.example,site5000.example`,
  `since=${toIso(first + HOUR)}&until=${toIso(END)}`,
  `since=${toIso(first)}&until=${toIso(END - HOUR)}`,
  `since=${toIso(last)}&until=${toIso(END)}`,
];
async function counts(query: string) {
  const response = await api.request(`/api/v1/aggregation?${query}`);
  expect(response.status).toBe(200);
  return ((await response.json()) as any).result;
}
const get = async (path: string) => (await (await api.request(`/api/${path}`)).json()) as any;
const TOTALS = [
  '_/global_overview',
  '_/global_overview_by_month',
  '_/countries',
  '_/country_overview?probe_cc=AB',
  '_/networks',
  '_/domains',
  'v1/countries',
];
const all = () => Promise.all([...QUERIES.map(counts), ...TOTALS.map(get)]);

it('gives the same replies from days and months that were counted ahead', async () => {
  const cold = await all();
  await checksumHours(db, { from: first, to: END - DAY });
  expect([await counted('day'), await counted('month')]).toEqual([[first], [monthOf(first).from]]);
  await checksumHours(db, ALL_TIME);
  expect([await counted('day'), await counted('month')]).toEqual([
    [first, last],
    [busyMonth.from, monthOf(first).from],
  ]);
  expect(await all()).toEqual(cold);
  expect(await get('_/global_overview')).toEqual(
    await queryOne(
      db,
      `SELECT uniqExact(probe_asn) AS network_count, uniqExact(probe_cc) AS country_count, count() AS measurement_count FROM fastpath`,
    ),
  );
});

it('counts a day and its month afresh from when tier 1 touches them until they have a new checksum', async () => {
  const totals = async () => [
    (await counts(WHOLE)).measurement_count,
    (await counts('since=2014-04-09&probe_asn=1')).measurement_count,
    (await get('_/global_overview')).measurement_count,
  ];
  const before = await totals();
  const after = before.map((n) => n + 1);
  await db.insert('measurements', [{ ...app, measurement_id: 'speed', test_name: 'ndt' }]);
  expect(await totals()).toEqual(before);
  await db.insert('ledger_hours', [{ start_hour: last, row_version: await takeVersion(db) }]);
  expect([await counted('day'), await counted('month'), await totals()]).toEqual([[first], [busyMonth.from], after]);
  await checksumHours(db, [last]);
  expect([await counted('day'), await counted('month'), await totals()]).toEqual([
    [first, last],
    [busyMonth.from, monthOf(first).from],
    after,
  ]);
});

it('loses a network that is set aside, at once and after it has been counted again', async () => {
  const left = async () => [
    (await counts('since=2014-04-09&probe_asn=101')).measurement_count,
    (await get('_/networks')).results.some(({ probe_asn }: any) => probe_asn === 101),
  ];
  expect(await left()).toEqual([expect.toSatisfy((n) => n > 100), true]);
  await exclude(db, { subject: 'network', value: '101', range: ALL_TIME, reason: 'A test' }, END);
  expect([await counted('day'), await counted('month'), await left()]).toEqual([[], [], [0, false]]);
  await checksumHours(db, ALL_TIME);
  expect([(await counted('month')).length, await left()]).toEqual([2, [0, false]]);
});

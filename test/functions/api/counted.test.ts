import { pick } from 'es-toolkit';
import { expect, it } from 'vitest';
import { addRows, END } from '../../../bench/judged-rows.js';
import { createApp } from '../../../functions/api/app.js';
import { RANKED_JUDGMENTS } from '../../../functions/api/chart-rows.js';
import { readContent } from '../../../functions/api/report/content.js';
import { BUSY_ROWS } from '../../../functions/ledger/count-ahead.js';
import { countedPeriods, targetCountedDays, type Unit } from '../../../functions/ledger/counted.js';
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
  `${WHOLE}&axis_x=domain&axis_y=test_name&probe_cc=AB&time_grain=day`,
  `${WHOLE}&domain=site1.example&axis_x=probe_asn&axis_y=blocking_type`,
  `${WHOLE}&domain=site1.example&axis_x=measurement_start_day&time_grain=day`,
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
/** Part of a busy day, a quiet day, and a whole busy day. */
const PART = `since=${toIso(first + HOUR)}&until=${toIso(END)}`;
const OF_JUDGMENTS = [
  ...['network', 'site', 'mechanism', 'category'].map((by) => `countries/AC/findings?${PART}&group_by=${by}`),
  `countries/AB/findings?${PART}&group_by=target&probe_asn=101&probe_asn=1`,
  `cells?${PART}&witness=false&group_by=probe_cc&group_by=mechanism&time_grain=day`,
  `cells?${PART}&witness=false&group_by=probe_asn&category=NEWS&time_grain=week`,
  `series?${PART}&witness=false&probe_asn=101`,
  `countries?${PART}`,
  ...['probe_cc=AB&verdict=ok', 'probe_asn=101', 'test_name=telegram', 'site=site1.example'].map(
    (filter) => `analysis?${PART}&count=true&${filter}`,
  ),
];
async function judgments(path: string) {
  const response = await api.request(`/api/v1/${path}`);
  expect(response.status).toBe(200);
  return (await response.text()).replace(/"query_time":[\d.]+/, '');
}
const report = async () =>
  pick(await readContent(db, { probe_cc: 'AB', range: { from: first, to: END } }), ['n_distinct', 'n_set_aside']);
const all = () => Promise.all([...QUERIES.map(counts), ...TOTALS.map(get), ...OF_JUDGMENTS.map(judgments), report()]);

it('gives the same replies from days and months that were counted ahead', async () => {
  const cold = await all();
  await checksumHours(db, { from: first, to: END - DAY });
  expect([await counted('day'), await counted('month')]).toEqual([[first], [monthOf(first).from]]);
  await checksumHours(db, ALL_TIME);
  expect([await counted('day'), await counted('month')]).toEqual([
    [first, last],
    [busyMonth.from, monthOf(first).from],
  ]);
  expect((await targetCountedDays(db, ALL_TIME)).map(({ from }) => from)).toEqual([first, last]);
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

it('gives the same judgments, set aside or not, from days that were counted again as from tier 2', async () => {
  const replies = () => Promise.all([...OF_JUDGMENTS.map(judgments), report()]);
  const warm = await replies();
  expect(warm.at(-1)).toMatchObject({ n_set_aside: expect.toSatisfy((n) => n > 100) });
  await db.command('TRUNCATE TABLE target_counts');
  expect(await targetCountedDays(db, ALL_TIME)).toEqual([]);
  expect(await replies()).toEqual(warm);
});

it.each(['DESC', 'ASC'])('pages a list in %s order as one sort would, past rows that were replaced', async (order) => {
  const ofPlace = `FROM analysis_web_measurement FINAL WHERE probe_cc = 'AD' AND measurement_start_time >= ${first}`;
  const sorted = `${ofPlace} ORDER BY measurement_start_time ${order}, measurement_id ${order}`;
  await db.command('SYSTEM STOP MERGES analysis_web_measurement');
  await db.command(
    `INSERT INTO analysis_web_measurement SELECT * REPLACE (2 AS row_version, 1 AS is_deleted) ${sorted} LIMIT 30`,
  );
  const uids = (rows: any[]) => rows.map(({ measurement_uid }) => measurement_uid);
  for (const offset of [0, 70, 900]) {
    const { results } = await get(`v1/analysis?${WHOLE}&probe_cc=AD&order=${order}&limit=10&offset=${offset}`);
    expect(uids(results)).toEqual(uids(await db.query(`SELECT measurement_uid ${sorted} LIMIT 10 OFFSET ${offset}`)));
    expect(results).toHaveLength(10);
  }
});

it('charts a row with a block first, even if it failed too little to be ranked among so many', async () => {
  const from = END + DAY;
  await addRows(db, { from, to: from + DAY }, 1.2 * RANKED_JUDGMENTS, { only_country: 1 });
  const range = `since=${toIso(from)}&until=${toIso(from + DAY)}`;
  const { target } = await queryOne<{ target: string }>(
    db,
    `SELECT target FROM analysis_web_measurement WHERE measurement_start_time >= ${from}
     GROUP BY target HAVING countIf(verdict != 'ok') = 1 ORDER BY target LIMIT 1`,
  );
  const started_at = toIso(from);
  await db.insert('folded_blocks', [
    {
      probe_cc: 'AB',
      probe_asn: 100,
      target,
      block_id: 'b',
      kind: 'blocking',
      started_at,
      interval_starts: [started_at],
      last_measured_at: started_at,
    },
  ]);
  const { totals, n_rows } = await get(`v1/series?${range}&probe_cc=AB&top=3&witness=false`);
  expect(totals.map((row: any) => row.target)).toEqual([target, 'site1.example', expect.any(String)]);
  expect(n_rows).toBeGreaterThan(1500);
});

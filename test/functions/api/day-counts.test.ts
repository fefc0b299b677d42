import { expect, it } from 'vitest';
import { addRows, END } from '../../../bench/judged-rows.js';
import { createApp } from '../../../functions/api/app.js';
import { BUSY_DAY_ROWS, countedDays } from '../../../functions/ledger/day-counts.js';
import { surveyHours } from '../../../functions/ledger/hours.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import { ALL_TIME, DAY, HOUR, toIso } from '../../../functions/platform/time.js';
import { exclude } from '../../../functions/queries/exclusions.js';
import { testServices } from '../../support/services.js';

const services = await testServices();
const { db } = services;
const [first, quiet, last] = [END - 3 * DAY, END - 2 * DAY, END - DAY];
for (const from of [first, quiet, last])
  await addRows(db, { from, to: from + DAY }, from === quiet ? 600 : BUSY_DAY_ROWS);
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

const api = createApp(services);
const WHOLE = `since=${toIso(first)}&until=${toIso(END)}`;
const QUERIES = [
  `${WHOLE}&axis_x=measurement_start_day&axis_y=probe_cc&time_grain=day`,
  `${WHOLE}&axis_x=blocking_type&axis_y=test_name&probe_cc=AB,AC`,
  `${WHOLE}&axis_x=probe_asn&mechanism=tls`,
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
const all = () => Promise.all(QUERIES.map(counts));

it('gives the same replies from days that were counted ahead, which they are once they are over', async () => {
  const cold = await all();
  await surveyHours(db, { from: first, to: END - HOUR });
  expect(await countedDays(db, ALL_TIME)).toEqual([first]);
  await surveyHours(db, ALL_TIME);
  expect(await countedDays(db, ALL_TIME)).toEqual([first, last]);
  expect(await all()).toEqual(cold);
});

it('counts a day afresh from when tier 1 touches it until it has been surveyed again', async () => {
  const total = async () => (await counts(WHOLE)).measurement_count;
  const before = await total();
  await db.insert('measurements', [{ ...app, measurement_id: 'speed', test_name: 'ndt' }]);
  expect(await total()).toBe(before);
  await db.insert('ledger_hours', [{ start_hour: last, row_version: await takeVersion(db) }]);
  expect([await countedDays(db, ALL_TIME), await total()]).toEqual([[first], before + 1]);
  await surveyHours(db, [last]);
  expect([await countedDays(db, ALL_TIME), await total()]).toEqual([[first, last], before + 1]);
});

it('leaves what is excluded out of a day that was counted before, and of its next count', async () => {
  const total = async () => (await counts(WHOLE)).measurement_count;
  const all = await total();
  const range = { from: last, to: END };
  await exclude(db, { subject: 'network', value: '1', probe_cc: 'AB', range, reason: 'forged' }, END);
  expect(await countedDays(db, ALL_TIME)).toEqual([first]);
  const cold = await total();
  expect(cold).toBeLessThan(all);
  await surveyHours(db, [last]);
  expect([await countedDays(db, ALL_TIME), await total()]).toEqual([[first, last], cold]);
});

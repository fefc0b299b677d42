// What is stale, and that one country which fails holds up no other.
import { expect, test } from 'vitest';
import { runDetection } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { detect, plan, rollUp } from '../../../functions/detection/handler.js';
import { detectedDays } from '../../../functions/ledger/detected-days.js';
import { DAY, fromIso, HOUR, stepsOf, toIso } from '../../../functions/platform/time.js';
import { readStatus } from '../../../functions/queries/status.js';
import { brokenIn } from '../../support/failures.js';
import { testServices } from '../../support/services.js';
import { insertRows, tier2Row } from '../../support/tier2-rows.js';

const DAY_ONE = fromIso('2021-08-16');
const [VISIT] = tinyVisits();
const rowAt = (probe_cc: string, time: number) =>
  tier2Row({ ...VISIT!, probe: { ...VISIT!.probe, probe_cc }, time, sessionStart: time });
const daysFrom = (length: number) => stepsOf({ from: DAY_ONE, to: DAY_ONE + length * DAY }, DAY);

test('a country that fails is recorded, holds up no other, and is tried again by the next run', async () => {
  const services = await testServices();
  await insertRows(
    services.db,
    daysFrom(2).flatMap((day) => ['XA', 'XB', 'XC'].map((probe_cc) => rowAt(probe_cc, day))),
  );
  const states = async (countries?: string[]) =>
    (await detectedDays(services.db, undefined, countries)).map(({ state }) => state);
  expect(await runDetection(brokenIn(services, 'XB'))).toMatchObject({ detect: { failed: 2, remaining: 0 } });
  expect(await states(['XB'])).toEqual(['stale', 'failed']);
  expect(await states(['XA', 'XC'])).toEqual(['done', 'done']);
  expect((await readStatus(services.db)).failed_steps).toEqual([
    { step: 'detect', unit: toIso(DAY_ONE), error: 'XB: Broken' },
  ]);
  expect(await runDetection(services)).toMatchObject({ detect: { done: 2, failed: 0 } });
});

test("late data has all its own country's later days detected again, and not the distant ones of the others", async () => {
  const services = await testServices();
  await insertRows(
    services.db,
    daysFrom(120).flatMap((day) => ['XA', 'XB'].map((probe_cc) => rowAt(probe_cc, day))),
  );
  await runDetection(services);
  await insertRows(services.db, [rowAt('XA', DAY_ONE + 10 * DAY + HOUR)]);
  await plan.run({ state: {} }, services);
  const stale =
    "SELECT probe_cc, count() AS days FROM ledger_days FINAL WHERE step = 'detect' AND day > {since:DateTime} AND row_version > {version:UInt64} GROUP BY ALL ORDER BY ALL";
  const [{ version }] = await services.db.query<any>('SELECT max(row_version) AS version FROM ledger_days');
  expect((await detectedDays(services.db)).filter(({ state }) => state === 'stale')).toHaveLength(110);
  await runDetection(services);
  expect(await services.db.query(stale, { version, since: DAY_ONE + 99 * DAY })).toEqual([
    { probe_cc: 'XA', days: 20 },
  ]);
  expect(new Set((await detectedDays(services.db)).map(({ state }) => state))).toEqual(new Set(['done']));
});

test('a new hour starts from the checkpoint of its day, and a bounded run leaves older days for later', async () => {
  const services = await testServices();
  const days = daysFrom(60);
  await insertRows(
    services.db,
    days.map((day) => rowAt('XA', day)),
  );
  await runDetection(services);
  await insertRows(services.db, [rowAt('XA', days[59]! + HOUR), rowAt('XA', days[2]! + HOUR)]);
  const range = { from: days[53]!, to: days[59]! + DAY };
  expect(await runDetection(services, { range })).toMatchObject({ detect: { done: 1 } });
  expect(await runDetection(services)).toMatchObject({ detect: { done: 60 } });
});

test('a batch whose function is lost is split into its countries, and one that is lost alone is left out', async () => {
  const services = await testServices();
  await insertRows(
    services.db,
    ['XA', 'XB'].map((probe_cc) => rowAt(probe_cc, DAY_ONE)),
  );
  const lost = { Error: 'Runtime.OutOfMemory' };
  const first: any = await plan.run({ state: {} }, services);
  expect(first.batches).toEqual([['XA', 'XB']]);
  const second: any = await plan.run({ state: { ...first, results: [lost] } }, services);
  expect(second).toMatchObject({ batches: [['XA'], ['XB']], more: true });
  const results = [lost, await detect.run({ countries: ['XB'] }, services)];
  expect(await plan.run({ state: { ...second, results } }, services)).toMatchObject({
    ...{ batches: [], more: false, failed: 1 },
    error: { Error: lost.Error, Cause: expect.stringContaining('XA') },
  });
});

test('a country that is days behind has a batch of its own, and goes on from where its time ran out', async () => {
  const services = await testServices();
  const days = daysFrom(100);
  await insertRows(services.db, [
    ...days.map((day) => rowAt('XA', day)),
    rowAt('XB', days[99]!),
    rowAt('XC', days[99]!),
  ]);
  expect(await plan.run({ state: {} }, services)).toMatchObject({ batches: [['XB', 'XC'], ['XA']] });
  const hurried = { ...services, secondsLeft: () => 10 };
  const done = [];
  for (let round = 0; round < 4; round++) done.push((await detect.run({ countries: ['XA'] }, hurried)).days);
  expect(done).toEqual([92, 7, 1, 0]);
});

test('the roll-up takes a year of every country at once, as after a change of the test lists', async () => {
  const services = await testServices();
  await services.db.command(`INSERT INTO ledger_days (step, probe_cc, day, status, row_version)
    SELECT 'detect', char(65 + number % 10, 65 + intDiv(number, 10) % 17), ${DAY_ONE} + intDiv(number, 170) * 86400, 'done', 1 FROM numbers(62050)`);
  await rollUp.run({}, services);
  expect(await services.db.query("SELECT count() AS days FROM ledger_days FINAL WHERE step = 'fold'")).toEqual([
    { days: 62050 },
  ]);
});

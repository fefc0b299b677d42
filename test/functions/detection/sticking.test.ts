// One country that is too much holds up no other.
import { expect, test } from 'vitest';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { detect, fold, plan } from '../../../functions/detection/handler.js';
import { detectedDays } from '../../../functions/ledger/detected-days.js';
import type { Services } from '../../../functions/platform/services.js';
import { DAY, fromIso, HOUR, stepsOf, toIso } from '../../../functions/platform/time.js';
import { readStatus } from '../../../functions/queries/status.js';
import { tooMuchIn } from '../../support/failures.js';
import { testServices } from '../../support/services.js';
import { detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

const DAY_ONE = fromIso('2025-06-01');
const [visit] = tinyVisits({ endsAt: DAY_ONE + DAY });
const rowAt = (probe_cc: string, time: number) =>
  tier2Row({ ...visit!, probe: { ...visit!.probe, probe_cc }, time, sessionStart: time });

/** Statements with these parameters are stopped as the server stops one that takes too long. */
function timingOut(services: Services, when: (params: any) => boolean): Services {
  const error = Object.assign(new Error('Timeout exceeded'), { type: 'TIMEOUT_EXCEEDED', code: '159' });
  const query: Services['db']['query'] = (statement, params) =>
    when(params ?? {}) ? Promise.reject(error) : services.db.query(statement, params);
  return { ...services, db: { ...services.db, query } };
}

test('a lot that times out is split until only the bad day of the bad country has failed, and that is tried again', async () => {
  const services = await testServices();
  const days = ['2099-01-01', '2021-08-17', '2021-08-16', '2020-09-21'].map(fromIso);
  await insertRows(
    services.db,
    days.flatMap((day) => ['XA', 'XB', 'XC'].map((probe_cc) => rowAt(probe_cc, day))),
  );
  const broken = timingOut(services, ({ day, countries }) => day === days[2] && countries?.includes('XB'));
  const states = async (countries?: string[]) =>
    (await detectedDays(services.db, undefined, countries)).map(({ state }) => state);

  expect(await detect.run({}, broken)).toMatchObject({ days: 3, failed: 1, remaining: 0 });
  expect(await states(['XB'])).toEqual(['done', 'done', 'failed', 'done']);
  expect(await states(['XA', 'XC'])).toEqual(['done', 'done', 'done', 'done']);
  expect(await detect.run({}, services)).toMatchObject({ days: 1, failed: 0, remaining: 0 });

  // Late data is looked at in its own country, on the days whose window holds it.
  await insertRows(services.db, [rowAt('XC', days[2]! + HOUR)]);
  expect(await states()).toEqual(['done', 'stale', 'stale', 'done']);
  expect(await plan.run({ state: {} }, services)).toMatchObject({ lots: [['XC']], remaining: 2 });
  expect(await detect.run({ from: toIso(days[1]!) }, services)).toMatchObject({ days: 1, remaining: 0 });
});

test('an hour that is too much to cast in one country holds up no other, counts as failed, and is tried again', async () => {
  const [services, whole] = [await testServices(), await testServices()];
  const { visits } = twoCountries({ start: DAY_ONE, onset: 12, end: 22, sessionsPerHour: 4 });
  const old = DAY_ONE - 10 * DAY;
  const rows = [...visits.map(tier2Row), ...['XA', 'XB', 'XC'].map((probe_cc) => rowAt(probe_cc, old))];
  for (const { db } of [services, whole]) await insertRows(db, rows);
  const weak = tooMuchIn(services, 'XA', old);
  expect(await detect.run({}, weak)).toMatchObject({ failed: 1, remaining: 0 });
  expect(await detect.run({}, weak)).toEqual({ days: 0, changepoints: 0, failed: 1, remaining: 0 });
  expect(await fold.run({}, services)).toMatchObject({ events: 2 });
  expect(await detectedDays(services.db)).toMatchObject([{ state: 'done' }, { day: old, state: 'failed' }]);
  expect(await detectedDays(services.db, undefined, ['XB', 'XC'])).toMatchObject([
    { state: 'done' },
    { state: 'done' },
  ]);
  expect((await readStatus(services.db)).failed_steps).toEqual([
    { step: 'cast', unit: toIso(old), error: 'XA: Memory limit exceeded' },
  ]);

  for (const each of [services, whole]) await detectAndFold(each);
  expect((await readStatus(services.db)).failed_steps).toEqual([]);
  expect(await detectionRows(services)).toEqual(await detectionRows(whole));
});

test('a lot whose function is lost is split into its countries, and one that is lost alone is left out', async () => {
  const services = await testServices();
  await insertRows(
    services.db,
    ['XA', 'XB'].map((probe_cc) => rowAt(probe_cc, DAY_ONE)),
  );
  const lost = { Error: 'Runtime.OutOfMemory' };
  const first: any = await plan.run({ state: {} }, services);
  expect(first.lots).toEqual([['XA', 'XB']]);
  const second: any = await plan.run({ state: { ...first, results: [lost] } }, services);
  expect(second).toMatchObject({ lots: [['XA'], ['XB']], more: true });
  const results = [lost, await detect.run({ countries: ['XB'] }, services)];
  expect(await plan.run({ state: { ...second, results } }, services)).toMatchObject({
    ...{ lots: [], more: false, failed: 1 },
    error: { Error: lost.Error, Cause: expect.stringContaining('XA') },
  });
});

test('a country that is days behind does not share a lot with those that lack only today', async () => {
  const services = await testServices();
  const days = stepsOf({ from: DAY_ONE, to: DAY_ONE + 3 * DAY }, DAY);
  await insertRows(services.db, [...days.map((day) => rowAt('XA', day)), rowAt('XB', days[2]!), rowAt('XC', days[2]!)]);
  expect(await plan.run({ state: {} }, services)).toMatchObject({ lots: [['XB', 'XC'], ['XA']] });
});

test('behind a long backlog, a function that has time for little detects today first', async () => {
  const range = { from: DAY_ONE, to: DAY_ONE + 50 * DAY };
  const services = await testServices({ now: () => range.to - HOUR });
  await insertRows(
    services.db,
    stepsOf(range, DAY).map((day) => rowAt('XA', day)),
  );
  await plan.run({ state: {} }, services);
  let days = 0;
  const hurried = { ...services, secondsLeft: () => (days < 7 ? 800 : 10), progress: () => void days++ };
  await detect.run({ countries: ['XA'] }, hurried);
  const states = (await detectedDays(services.db)).map(({ state }) => state);
  expect(states).toEqual([...Array(7).fill('done'), ...Array(43).fill('stale')]);
});

test('a day is not recorded if another run began to cast its votes again while they were read', async () => {
  const services = await testServices();
  await insertRows(services.db, [rowAt('XA', DAY_ONE)]);
  await plan.run({ state: {} }, services);
  const [cast] = await services.db.query<any>('SELECT * FROM ledger_votes FINAL');
  const query: Services['db']['query'] = async (statement, params) => {
    if (params?.least_repeats)
      await services.db.insert('ledger_votes', [{ ...cast, row_version: cast.row_version + 2 }]);
    return services.db.query(statement, params);
  };
  await detect.run({ countries: ['XA'] }, { ...services, db: { ...services.db, query } });
  expect(await detectedDays(services.db)).toMatchObject([{ state: 'stale' }]);
});

test('the fold takes a year of every country at once, as after a change of the test lists', async () => {
  const services = await testServices();
  await services.db.command(`INSERT INTO ledger_days (step, probe_cc, day, status, row_version)
    SELECT 'detect', char(65 + number % 10, 65 + intDiv(number, 10) % 17), ${DAY_ONE} + intDiv(number, 170) * 86400, 'done', 1 FROM numbers(62050)`);
  await fold.run({}, services);
  expect(await services.db.query("SELECT count() AS days FROM ledger_days FINAL WHERE step = 'fold'")).toEqual([
    { days: 62050 },
  ]);
});

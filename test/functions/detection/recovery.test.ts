// Steps that die half way, or are too much for the server, and data that is taken back.
import { expect, test } from 'vitest';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { detect } from '../../../functions/detection/detect.js';
import { fold } from '../../../functions/detection/events/fold.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, HOUR } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { listEvents } from '../../../functions/queries/events.js';
import { exclude, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { brokenIn, failing, TOO_MUCH } from '../../support/failures.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

/** A Sunday, so that the blocks begin in another week than the votes before them. */
const START = Date.UTC(2025, 5, 1) / 1000;
const { hours, urls, visits } = twoCountries({ start: START, onset: 30, end: 56, sessionsPerHour: 3 });

const LOST = Object.assign(new Error('Connection lost'), { code: 'ECONNRESET' });
const dieAt = (services: Services, statement: RegExp) =>
  expect(detectAndFold(failing(services, LOST, (text) => statement.test(text)))).rejects.toThrow(LOST);

const cold = (async () => {
  const services = await testServices();
  await addVisits(services, visits);
  return services;
})();

test("a block's counts before its onset reach into earlier weeks", async () => {
  const [block] = await listBlocks((await cold).db, { countries: ['XA'] });
  const before = visits.filter(
    ({ probe, url, time }) => probe.probe_cc === 'XA' && url === urls[0] && time < Date.parse(block!.started_at) / 1000,
  );
  expect(block!.n_before).toBe(before.length);
});

test('a fold that dies between events and blocks leaves no event behind when late rows move the onset', async () => {
  const services = await testServices();
  const isLate = ({ time }: Visit) => time >= hours(28, 42).from && time < hours(28, 42).to;
  await insertRows(services.db, visits.filter((visit) => !isLate(visit)).map(tier2Row));
  await dieAt(services, /^folded_blocks$/);
  await addVisits(services, visits.filter(isLate));
  expect(await detectionRows(services)).toEqual(await detectionRows(await cold));
});

test('a block that is excluded leaves no state on later days, also after a fold that died with it restored', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row), [hours(0, 56)]);
  await detectAndFold(services);
  const setAside = () =>
    exclude(services.db, { subject: 'network', value: '64500', range: ALL_TIME, reason: 'A test' }, START);
  const left = () =>
    services.db.query(
      `SELECT probe_cc FROM event_detector_cusums FINAL UNION DISTINCT SELECT probe_cc FROM source_hours FINAL
       UNION DISTINCT SELECT probe_cc FROM events`,
    );
  const id = await setAside();
  await detectAndFold(services);
  expect(await left()).toEqual([{ probe_cc: 'XB' }]);

  await withdrawExclusion(services.db, id, START);
  await dieAt(services, /INSERT INTO event_detector_cusums\nSELECT t/);
  await setAside();
  await detectAndFold(services);
  expect(await left()).toEqual([{ probe_cc: 'XB' }]);
});

test('an event forgets a block that a fold died before storing, if that block is then excluded', async () => {
  const services = await testServices();
  const [early, late] = [hours(24, 44), hours(24, 48)].map(({ from, to }, index) =>
    visits
      .filter(({ probe, time }) => probe.probe_cc === 'XA' && time >= from && time < to)
      .map((visit) => ({
        ...visit,
        probe: { ...visit.probe, name: visit.probe.name + index, probe_asn: 64500 + index },
      })),
  );
  await addVisits(services, early!);
  // On the next day, so that the first block's day stays as it is.
  const nextDay = (visit: Visit) => ({
    ...visit,
    time: visit.time + 24 * HOUR,
    sessionStart: visit.sessionStart! + 24 * HOUR,
  });
  await insertRows(services.db, late!.map(nextDay).map(tier2Row));
  await dieAt(services, /^folded_blocks$/);
  expect(await listEvents(services.db)).toMatchObject([{ asns: [64500, 64501] }]);
  await exclude(services.db, { subject: 'network', value: '64501', range: hours(48, 99), reason: 'A test' }, START);
  await detectAndFold(services);
  expect(await listEvents(services.db)).toMatchObject([{ asns: [64500], n_blocks: 1 }]);
});

test('hours that are too many to cast are halved, and a country that is too much to fold holds up no other', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row));
  const weak = failing(services, TOO_MUCH, (statement, params) =>
    statement.includes('INSERT INTO votes (')
      ? params.hours.length > 24
      : statement.includes('INSERT INTO block_weeks') && params.probe_cc.includes('XA'),
  );
  await expect(detectAndFold(weak)).rejects.toThrow('The fold failed for XA: Memory limit exceeded');
  expect(await listEvents(services.db)).toMatchObject([{ probe_cc: 'XB', kind: 'blocking' }]);
  await detectAndFold(services);
  expect(await detectionRows(services)).toEqual(await detectionRows(await cold));
});

test('an event of the first release is buried when its day is detected, also if that failed at first', async () => {
  const [services, { db }] = [await testServices(), await cold];
  await insertRows(services.db, visits.map(tier2Row));
  const [event] = await db.query<object>("SELECT * FROM folded_events FINAL WHERE probe_cc = 'XA'");
  await services.db.insert('folded_events', [{ ...event, event_id: 'old', n_blocks: 0, row_version: 1 }]);
  await detect(brokenIn(services, 'XA'), ALL_TIME);
  await fold(services.db);
  expect(await listEvents(services.db)).toContainEqual(expect.objectContaining({ event_id: 'old' }));
  await detectAndFold(services);
  expect(await listEvents(services.db)).toEqual(await listEvents(db));
});

test('a lot that waits its turn is not begun when the time is up', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row));
  // Countries that have failed get a lot each.
  await detect(brokenIn(services, 'XA', 'XB'), ALL_TIME);
  await detect({ ...services, secondsLeft: () => 0 }, ALL_TIME, 1);
  const begun = "SELECT DISTINCT probe_cc FROM ledger_days FINAL WHERE status = 'done' AND probe_cc != ''";
  expect(await services.db.query(begun)).toHaveLength(1);
});

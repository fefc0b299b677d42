// Steps that die half way, or are too much for the server, and data that is taken back.
import { expect, test } from 'vitest';
import { runDetection } from '../../../cli/local/pipeline.js';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, DAY, HOUR, toIso } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { findEvent, listEvents } from '../../../functions/queries/events.js';
import { exclude, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { readStatus } from '../../../functions/queries/status.js';
import { brokenIn, failingInserts, TOO_MUCH } from '../../support/failures.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectEvents, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

/** A Sunday, so that the blocks begin in another week than the votes before them. */
const START = Date.UTC(2025, 5, 1) / 1000;
const { hours, urls, visits } = twoCountries({ start: START, onset: 30, end: 56, sessionsPerHour: 3 });

const dieAt = (services: Services, table: string) =>
  expect(detectEvents(failingInserts(services, new Error('Broken'), table))).rejects.toThrow(
    /could not be detected|Broken/,
  );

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

test('a roll-up that dies between blocks and events leaves no event behind when late rows move the onset', async () => {
  const services = await testServices();
  const isLate = ({ time }: Visit) => time >= hours(28, 42).from && time < hours(28, 42).to;
  await insertRows(services.db, visits.filter((visit) => !isLate(visit)).map(tier2Row));
  await dieAt(services, 'folded_events');
  await addVisits(services, visits.filter(isLate));
  expect(await detectionRows(services)).toEqual(await detectionRows(await cold));
});

test('a block that is excluded leaves no state on later days, also after a run that died with it restored', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row), [hours(0, 56)]);
  await detectEvents(services);
  const setAside = () =>
    exclude(services.db, { subject: 'network', value: '64500', range: ALL_TIME, reason: 'A test' }, START);
  const left = () =>
    services.db.query(
      `SELECT probe_cc FROM event_detector_cusums FINAL UNION DISTINCT SELECT probe_cc FROM source_hours FINAL
       UNION DISTINCT SELECT probe_cc FROM events`,
    );
  const id = await setAside();
  await detectEvents(services);
  expect(await left()).toEqual([{ probe_cc: 'XB' }]);

  await withdrawExclusion(services.db, id, START);
  await dieAt(services, 'detector_checkpoints');
  await setAside();
  await detectEvents(services);
  expect(await left()).toEqual([{ probe_cc: 'XB' }]);
});

test('an event forgets a block that is excluded after a roll-up died with it stored', async () => {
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
  await dieAt(services, 'folded_events');
  expect(await listBlocks(services.db)).toHaveLength(2);
  await exclude(services.db, { subject: 'network', value: '64501', range: hours(48, 99), reason: 'A test' }, START);
  await detectEvents(services);
  expect(await listEvents(services.db)).toMatchObject([{ asns: [64500], n_blocks: 1 }]);
});

test('an execution detects its days although another starts on the same votes, and dies', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row));
  let writes = 0;
  const insert: Services['db']['insert'] = async (table, rows) => {
    await services.db.insert(table, rows);
    if (table !== 'ledger_votes' || ++writes !== 2) return;
    const started = rows.map(({ hour, row_version }: any) => ({ hour, row_version: row_version + 1 }));
    await services.db.insert(table, started);
  };
  const overtaken = { ...services, db: { ...services.db, insert } };
  expect(await runDetection(overtaken, { retryMs: 0 })).toMatchObject({ fold: { events: 2 } });
  expect(writes).toBe(4);
});

test('hours whose votes are too much are recorded as failed, hold up no other, and are tried again one by one', async () => {
  const services = await testServices();
  const old = { ...tier2Row(visits[0]!), measurement_start_time: toIso(START - 10 * DAY), probe_cc: 'XC' };
  await insertRows(services.db, [old]);
  const execute: Services['db']['execute'] = (statement, params, name) =>
    (params?.hours as number[] | undefined)?.includes(START - 10 * DAY)
      ? Promise.reject(TOO_MUCH)
      : services.db.execute(statement, params, name);
  const weak = { ...services, db: { ...services.db, execute } };
  expect(await runDetection(weak)).toMatchObject({ detect: { failed: 1, remaining: 0 } });
  await insertRows(services.db, visits.map(tier2Row));
  expect(await runDetection(weak)).toMatchObject({ detect: { failed: 1, remaining: 0 }, fold: { events: 2 } });
  expect((await readStatus(services.db)).failed_steps).toEqual([
    { step: 'votes', unit: toIso(START - 10 * DAY), error: TOO_MUCH.message },
  ]);
  await detectEvents(services);
  expect((await readStatus(services.db)).failed_steps).toEqual([]);
  expect(await detectionRows(services)).toEqual(await detectionRows(await cold));
});

test('a slow build of votes that ends after a later one leaves none of its own rows', async () => {
  const services = await testServices();
  await insertRows(services.db, visits.map(tier2Row));
  const gone = visits.filter(({ outcome }) => outcome !== 'ok').slice(0, 5);
  let overtake: (() => Promise<unknown>) | undefined = async () => {
    overtake = undefined;
    const row_version = await takeVersion(services.db);
    await addVisits(services, gone, { is_deleted: 1, row_version });
  };
  const execute: Services['db']['execute'] = (...args) => services.db.execute(...args).finally(() => overtake?.());
  await detectEvents({ ...services, db: { ...services.db, execute } });
  await detectEvents(services);
  const fresh = await testServices();
  await addVisits(
    fresh,
    visits.filter((visit) => !gone.includes(visit)),
  );
  expect(await detectionRows(services)).toEqual(await detectionRows(fresh));
});

test('an event without blocks is replaced when its day is detected, also if that failed at first, and its id leads on', async () => {
  const [services, { db }] = [await testServices(), await cold];
  await insertRows(services.db, visits.map(tier2Row));
  const [event] = await db.query<object>("SELECT * FROM folded_events FINAL WHERE probe_cc = 'XA'");
  await services.db.insert('folded_events', [{ ...event, event_id: 'old', n_blocks: 0, row_version: 1 }]);
  await runDetection(brokenIn(services, 'XA'));
  expect(await listEvents(services.db)).toContainEqual(expect.objectContaining({ event_id: 'old' }));
  await detectEvents(services);
  expect(await listEvents(services.db)).toEqual(await listEvents(db));
  expect(await findEvent(services.db, 'old')).toMatchObject({ event_id: (event as any).event_id, status: 'ongoing' });

  // The id of an event that is found no more says so, though it was never announced or marked.
  await exclude(services.db, { subject: 'network', value: '64500', range: ALL_TIME, reason: 'A test' }, START);
  await detectEvents(services);
  expect(await findEvent(services.db, 'old')).toMatchObject({ event_id: 'old', status: 'retracted' });
});

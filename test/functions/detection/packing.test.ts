import { expect, onTestFinished, test } from 'vitest';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { cause, loss, visitsOf } from '../../../cli/synthetic/world.js';
import { packHours } from '../../../functions/detection/packing.js';
import { surveyHours } from '../../../functions/ledger/hours.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import { migrate } from '../../../functions/platform/database/migrate.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, DAY, HOUR, startOfHour } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { DETECTION } from '../../../rules/detection.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const range = { from: START, to: START + 4 * DAY };
const url = 'https://a.example/';

async function packedSince({ db }: Services, version: number) {
  const statement =
    'SELECT DISTINCT toUInt32(hour) AS start FROM hourly_votes WHERE row_version > {version:UInt64} ORDER BY 1';
  return (await db.query<any>(statement, { version })).map(({ start }) => start);
}

test('a run packs only the hours that changed, and ends as a run from nothing does', async () => {
  const networks = ['XA', 'XB'].flatMap((probe_cc) =>
    [64500, 64501].map((probe_asn) => ({ probe_cc, probe_asn, probes: 10, sessionsPerHour: 1.5 })),
  );
  const blocks = [
    cause('tls_reset', { probe_cc: 'XA', range: { from: START + 80 * HOUR, to: Infinity } }),
    cause('tcp_timeout', { probe_cc: 'XB', range: { from: START + 30 * HOUR, to: START + 40 * HOUR } }),
  ];
  const visits = [...visitsOf({ range, urls: [url], networks, influences: [loss(0.02), ...blocks] }, seededRandom(5))];
  const [lateHour, newHour] = [START + 81 * HOUR, range.to - HOUR];
  const isHeld = ({ time }: { time: number }) => [lateHour, newHour].includes(startOfHour(time));
  const services = await testServices();
  const { db } = services;
  await insertRows(db, visits.filter((visit) => !isHeld(visit)).map(tier2Row), [range]);
  await detectAndFold(services);
  expect(await listEvents(db)).toMatchObject([{ probe_cc: 'XA' }, { probe_cc: 'XB' }]);

  const version = Date.now() * 1000;
  await insertRows(db, visits.filter(isHeld).map(tier2Row), [range]);
  await detectAndFold(services);
  expect(await packedSince(services, version)).toEqual([lateHour, newHour]);

  // Rows that are deleted by hand, rows that are excluded afterwards, and an hour that a crash left half written.
  const ofB = visits.filter(({ probe, outcome }) => probe.probe_cc === 'XB' && outcome === 'tcp_timeout');
  for (const visit of ofB.filter(({ time }) => time >= START + 35 * HOUR && time < START + 40 * HOUR)) {
    const measurement_ids = [tier2Row(visit).measurement_id];
    const finding = { uid: crypto.randomUUID(), start_hour: startOfHour(visit.time), measurement_ids, is_excluded: 1 };
    await db.insert('faulty_measurements', [finding]);
  }
  const remove = (table: string, where: string) =>
    db.command(`ALTER TABLE ${table} DELETE WHERE ${where} SETTINGS mutations_sync = 1`);
  await remove(
    'analysis_web_measurement',
    `toUInt32(measurement_start_time) BETWEEN ${START + 29 * HOUR} AND ${START + 35 * HOUR}`,
  );
  await remove('hourly_votes', `toUInt32(hour) = ${START + 82 * HOUR} AND n_measurements > 0`);
  await surveyHours(db, ALL_TIME);
  await detectAndFold(services);
  expect(await listEvents(db, { kinds: ['blocking'] })).toMatchObject([{ probe_cc: 'XA' }]);

  const packed = () =>
    db.query('SELECT hour, shard, arraySort(seconds) FROM hourly_votes FINAL WHERE n_measurements > 0 ORDER BY 1, 2');
  const incremental = [await detectionRows(services), await packed()];
  // From nothing, as a database that was made before the packed tables were.
  for (const table of ['hourly_votes', 'hourly_sessions']) await db.command(`DROP TABLE ${table}`);
  await remove('schema_migrations', 'version = 11');
  expect(await migrate(db)).toEqual(['0011_hourly_votes']);
  for (const table of ['ledger_steps', ...Object.keys(incremental[0]!)]) await db.command(`TRUNCATE TABLE ${table}`);
  await surveyHours(db, ALL_TIME);
  await detectAndFold(services);
  expect([await detectionRows(services), await packed()]).toEqual(incremental);
});

test('rows that were imported and never surveyed are history for a later run, until they are deleted', async () => {
  const services = await testServices();
  const { db } = services;
  const [history, today] = [tinyVisits({ endsAt: START }), tinyVisits({ endsAt: START + DAY })];
  const blocked = today.filter(({ outcome }) => outcome !== 'ok');
  await db.insert('analysis_web_measurement', history.filter(({ outcome }) => outcome === 'ok').map(tier2Row));
  const score = async (visits: typeof blocked) => {
    await db.insert('analysis_web_measurement', visits.map(tier2Row));
    await surveyHours(db, { from: START, to: START + DAY });
    await detectAndFold(services);
    return (await listEvents(db)).map(({ kind }) => kind);
  };
  expect(await score(blocked.slice(0, -1))).toEqual(['blocking']);
  await db.command(
    `ALTER TABLE analysis_web_measurement DELETE WHERE toUInt32(measurement_start_time) < ${START} SETTINGS mutations_sync = 1`,
  );
  expect(await score(blocked.slice(-1))).toEqual(['standing']);
});

test('a block on a small network is found among the good votes of a large one', async () => {
  const networks = [
    { probe_cc: 'XA', probe_asn: 64500, probes: 200, sessionsPerHour: 25 },
    { probe_cc: 'XA', probe_asn: 64501, probes: 10, sessionsPerHour: 0.5 },
  ];
  const block = cause('tls_reset', { asns: [64501], range: { from: START + 3 * DAY, to: Infinity } });
  const services = await testServices();
  await addVisits(
    services,
    visitsOf({ range, urls: [url], networks, idShare: 1, influences: [block] }, seededRandom(1)),
  );
  expect(await listEvents(services.db)).toMatchObject([{ kind: 'blocking', asns: [64501] }]);
});

test('a new version of the detector packs every hour again', async () => {
  const services = await testServices();
  await insertRows(services.db, tinyVisits({ endsAt: START + DAY }).map(tier2Row), [range]);
  await packHours(services, range);
  const [hours, since] = [await packedSince(services, 0), await takeVersion(services.db)];
  expect(hours).toHaveLength(8);
  const { version } = DETECTION;
  onTestFinished(() => void Object.assign(DETECTION, { version }));
  Object.assign(DETECTION, { version: version + 1 });
  await packHours(services, range);
  expect(await packedSince(services, since)).toEqual(hours);
});

test('rows that turn out to be of one report lose their event', async () => {
  const services = await testServices();
  const { db } = services;
  const rows = tinyVisits({ endsAt: START + DAY }).map((visit, index) => ({
    ...tier2Row(visit),
    probe_id: '',
    session_id: '',
    report_id: `report ${index}`,
  }));
  await insertRows(db, rows, [range]);
  await detectAndFold(services);
  expect(await listEvents(db, { kinds: ['blocking'] })).toHaveLength(1);
  await db.command("ALTER TABLE analysis_web_measurement UPDATE report_id = 'one' WHERE 1 SETTINGS mutations_sync = 1");
  await surveyHours(db, ALL_TIME);
  await detectAndFold(services);
  expect(await listEvents(db, { kinds: ['blocking'] })).toEqual([]);
});

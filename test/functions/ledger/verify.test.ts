import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../../cli/synthetic/demo-world.js';
import { awaitedObjects } from '../../../functions/ledger/verify/observations.js';
import { verify } from '../../../functions/ledger/verify/verify.js';
import { DAY } from '../../../functions/platform/time.js';
import { CHECKS } from '../../../functions/queries/health/checks.js';
import { findArrivals } from '../../../functions/scheduling/handler.js';
import { writeTree } from '../../support/archives.js';
import { hasRealData, realData, scratchFolder, testServices } from '../../support/services.js';
import { results } from '../../support/tables.js';

const archive = scratchFolder();
const { keys } = await writeTinyArchive(archive);
const first = readFileSync(join(archive, keys[0]!));
// Copies, within an object and across objects, make the tables hold less than the ledger's totals.
writeTree(archive, { 'twice.jsonl.gz': Buffer.concat([first, first]) });
const services = await testServices({ paths: [archive] });
const { db } = services;
const run = (tiers = [1, 2]) => runWindow(services, { tiers });
await run();
const whole = await results(services);

const health = (later = 0) =>
  CHECKS.find(({ name }) => name === 'lost-rows')!.read({ ...services, now: () => services.now() + later });
const lose = (table: string, where: string) =>
  db.command(`ALTER TABLE ${table} DELETE WHERE ${where} SETTINGS mutations_sync = 2`);
const IN_LAST_HOUR = "measurement_start_time >= '2026-03-08 23:00:00'";

it('finds nothing missing where there are only copies', async () => {
  expect(await verify(services)).toMatchObject({ objects: 9, hours: 8, losses: [], doubts: [] });
  expect(await health()).toMatchObject({ ok: true });
});

it('names each table that is short, and the next run reads and scores only what was hit', async () => {
  const [{ id }] = await db.query<any>(`SELECT min(measurement_id) AS id FROM measurements WHERE ${IN_LAST_HOUR}`);
  await lose('obs_web', `measurement_id = '${id}' AND observation_idx = 1`);
  await lose('obs_web_ctrl', `measurement_id = '${id}' AND observation_idx = 0`);
  await lose('measurements', `measurement_id = '${id}'`);
  await lose('measurement_uids', `measurement_id != '${id}' AND ${IN_LAST_HOUR}`);
  await lose('ledger_hours', "start_hour = '2026-03-08 22:00:00'");
  await lose('ledger_receipts', "arrival_hour = '2026-03-08 21:00:00'");
  await lose('analysis_web_measurement', "toStartOfHour(measurement_start_time) = '2026-03-08 20:00:00'");
  await lose('analysis_by_target', "toHour(measurement_start_time) = 19 AND target = 'news.example'");
  expect((await verify(services)).losses).toEqual([
    { tier: 1, unit: keys[5], missing: { ledger_receipts: 36 } },
    { tier: 1, unit: keys[6], missing: { ledger_hours: 1 } },
    { tier: 1, unit: keys[7], missing: { measurements: 1, obs_web: 1, obs_web_ctrl: 1, measurement_uids: 35 } },
    { tier: 2, unit: '2026-03-08T19:00:00Z', missing: { analysis_by_target: 12 } },
    { tier: 2, unit: '2026-03-08T20:00:00Z', missing: { analysis_web_measurement: 36 } },
  ]);
  expect(await health()).toMatchObject({ ok: false, detail: expect.stringContaining('1 of obs_web') });

  await findArrivals.run({ mode: 'repair' }, services);
  expect(await awaitedObjects(db)).toEqual({ objects: 3, overwritten: 0 });
  expect(await run()).toMatchObject({ ingest: { objects: 3 }, tier2: { score: { done: 5 } } });
  expect(await results(services)).toEqual(whole);
  expect((await verify(services)).losses).toEqual([]);
  expect([(await health()).ok, (await health(DAY + 60)).ok]).toEqual([false, true]);
});

it('repairs by itself, once, when parts are detached, even if the hours are scored before they are read', async () => {
  await db.command('ALTER TABLE obs_web DETACH PARTITION 202603');
  await db.command('TRUNCATE TABLE analysis_web_measurement');
  expect((await health(2 * DAY)).detail).toContain('detached parts of obs_web');
  await run([2]);
  expect(await run()).toMatchObject({ ingest: { objects: 9 }, tier2: { score: { done: 8 } } });
  expect(await results(services)).toEqual(whole);
  expect(await health(2 * DAY)).toMatchObject({ ok: true });
});

it('tells of lost rows that cannot come back, since their object was overwritten', async () => {
  writeTree(archive, { [keys[7]!]: first });
  await run([1]);
  await lose('obs_web', IN_LAST_HOUR);
  await verify(services, { repair: true });
  expect(await awaitedObjects(db)).toEqual({ objects: 1, overwritten: 1 });
});

it('says where it stopped when time runs out', async () => {
  expect(await verify({ db, secondsLeft: () => 10 })).toMatchObject({ objects: 0, stopped_at: '2026-03-08' });
});

it.skipIf(!hasRealData)('finds nothing missing among real measurements of every kind', async () => {
  const paths = ['measurements', 'simulated', 'legacy', 'field/measurements'].map((name) => join(realData, name));
  await runWindow({ ...services, paths: paths.filter(existsSync) }, { tiers: [1, 2] });
  const { objects, losses, doubts } = await verify(services);
  expect({ losses, doubts }).toEqual({ losses: [], doubts: [] });
  expect(objects).toBeGreaterThan(100);
});

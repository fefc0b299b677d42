import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runWindow, runWorkflow } from '../../../cli/local/pipeline.js';
import { writeArchive } from '../../../cli/synthetic/archive.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { cause, visitsOf } from '../../../cli/synthetic/world.js';
import { scoreHours } from '../../../functions/analysis/score.js';
import { ruleSetOf } from '../../../functions/analysis/rule-set.js';
import { scoredHours } from '../../../functions/ledger/scored-hours.js';
import { pinSnapshot } from '../../../functions/ledger/snapshots.js';
import { verify } from '../../../functions/ledger/verify/verify.js';
import type { Services } from '../../../functions/platform/services.js';
import { DAY, HOUR, parseTime, startOfDay, toIso } from '../../../functions/platform/time.js';
import { explainMeasurement } from '../../../functions/queries/explanation.js';
import { runChecks } from '../../../functions/queries/health/checks.js';
import { dropObservations } from '../../../functions/retention/drop.js';
import { overridesSchema } from '../../../rules/overrides.js';
import { addFingerprints } from '../../support/observed.js';
import { scratchFolder, testServices, watched } from '../../support/services.js';
import { results } from '../../support/tables.js';

const count = async ({ db }: Services, from: string) => (await db.query<any>(`SELECT count() AS n FROM ${from}`))[0].n;

async function conclusions(services: Services) {
  const { obs_web, obs_web_ctrl, obs_http_middlebox, ...rest } = await results(services);
  return rest;
}

describe('days that were dropped', async () => {
  const [folder, end] = [scratchFolder(), parseTime('2026-03-01T04')];
  // The first eight hours hold a block and cross the end of a month.
  const visits = tinyVisits({ endsAt: end });
  await writeArchive(folder, [...visits, ...tinyVisits({ endsAt: end + 5 * DAY }).slice(0, 36)]);
  const services = await testServices({ paths: [folder] }, { retention: { observations_days: 2 } });
  const { db } = services;
  const OLD = `FINAL WHERE measurement_start_time < ${end}`;
  await runWindow(services, { tiers: [1] });
  await db.command('ALTER TABLE obs_web UPDATE ip_asn = 64510 WHERE ip IS NOT NULL SETTINGS mutations_sync = 1');
  const unscored = await dropObservations(services);
  await runWindow(services);
  const [before, observations] = [await conclusions(services), await count(services, `obs_web ${OLD}`)];

  it('were first scored, and were not read within a day of the schedule', async () => {
    expect(unscored.hours).toBe(0);
    expect(await runWorkflow('retention', { services, input: {} })).toMatchObject({ hours: 0 });
    const keeping = { ...services, config: { ...services.config, retention: { backup_days: 1 } } };
    expect(await dropObservations(keeping)).toEqual({ hours: 0, kept_from: null });
    expect(await count(services, `obs_web ${OLD}`)).toBe(observations);
  });

  it('are no loss at any step of the dropping, which the next call finishes', async () => {
    await db.insert('obs_web', [{ measurement_id: 'imported', measurement_start_time: toIso(end - HOUR) }]);
    for (let fatal = 1, isDone = false; !isDone; fatal++) {
      let statements = 0;
      const dying = watched(services, () => {
        if (++statements === fatal) throw new Error('died');
      });
      isDone = await dropObservations(dying).then(Boolean, () => false);
      if (fatal % 3 === 0 || isDone) expect(await verify(services)).toMatchObject({ losses: [], doubts: [] });
    }
    expect(await db.query(`SELECT measurement_id FROM obs_web ${OLD}`)).toEqual([{ measurement_id: 'imported' }]);
    for (const table of ['obs_web_ctrl', 'ledger_receipts']) expect(await count(services, `${table} ${OLD}`)).toBe(0);
    expect(await count(services, 'obs_web')).toBeGreaterThan(36);
  });

  it('keep every verdict, block and event, and are not read again', async () => {
    expect(await runWindow(services)).toMatchObject({ ingest: { objects: 0 }, tier2: { score: { done: 0 } } });
    expect(before.events).not.toEqual([]);
    expect(await conclusions(services)).toEqual(before);
  });

  it('give the same votes when those are built again', async () => {
    const votes = () =>
      db.query('SELECT address_asn, count() AS n, sum(content) AS digest FROM votes FINAL GROUP BY 1 ORDER BY 1');
    const built = await votes();
    expect(built).toContainEqual(expect.objectContaining({ address_asn: 64510 }));
    await db.command('TRUNCATE TABLE ledger_votes');
    await runWindow(services);
    expect(await votes()).toEqual(built);
  });

  it('take other weights, and keep their verdicts under other fingerprints', async () => {
    const weights = ruleSetOf(overridesSchema.parse({ tcp: { failure_ctrl_ok: { weights: [0.3, 0.7, 0] } } }));
    expect(await scoreHours(services, {}, weights)).toMatchObject({ hours: 9 });
    await runWindow(services);
    expect(await conclusions(services)).toEqual(before);

    await addFingerprints(db, 'new', ['unused nat XA full 192.88.99.66'], end + 100 * DAY);
    await pinSnapshot(db, { set: 'fingerprints', hours: [end - HOUR], snapshotId: 'new' });
    expect(await runWindow(services)).toMatchObject({ tier2: { score: { done: 1 } } });
    expect((await scoredHours(db)).filter(({ isFrozen }) => isFrozen)).toHaveLength(8);
    expect(await count(services, `analysis_web_measurement ${OLD}`)).toBe(visits.length);
  });

  it('have a late measurement judged beside the verdicts that they hold', async () => {
    const late = scratchFolder();
    await writeArchive(late, [{ ...visits.at(-1)!, probe: { ...visits[0]!.probe, probe_cc: 'XB' } }]);
    await runWindow({ ...services, paths: [late] });
    expect(await count(services, `analysis_web_measurement ${OLD}`)).toBe(visits.length + 1);
    expect((await results(services)).events).toEqual(before.events);
    expect(await verify(services)).toMatchObject({ losses: [] });
    expect(await dropObservations(services)).toMatchObject({ hours: 1 });
  });

  it('come back by the command that explain names, and are then scored by the rules of today', async () => {
    const [{ uid }] = await db.query<any>(`SELECT min(measurement_uid) AS uid FROM measurements ${OLD}`);
    const { remark, judgments } = (await explainMeasurement(db, uid))!;
    expect(judgments).toMatchObject([{ verdict: 'ok', fingerprints_snapshot: '' }]);
    const [, from, to] = /backfill --from (\S+) --to (\S+) --reingest/.exec(remark)!;
    await runWindow(services, { from, to, reingest: true });
    const again = (await explainMeasurement(db, uid))!;
    expect(again).toMatchObject({ remark: '', judgments: [{ verdict: 'ok', fingerprints_snapshot: 'new' }] });
    expect(again.endpoints).not.toEqual([]);
    expect(await verify(services)).toMatchObject({ losses: [] });
  });

  it('hide no real loss', async () => {
    await db.command('TRUNCATE TABLE obs_web_ctrl');
    expect((await verify(services)).losses).not.toEqual([]);
  });
});

const bytesIn = (folder: string) =>
  (readdirSync(folder, { recursive: true }) as string[])
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0);

it.skipIf(!process.env.OONIPIPE_LONG_TESTS)(
  'keeps tier 1 and the backup level for 60 days, with the events of a database that keeps everything',
  { timeout: 3_600_000 },
  async () => {
    const [archive, location] = [scratchFolder(), scratchFolder()];
    const to = startOfDay(Date.now() / 1000) - DAY;
    const from = to - 60 * DAY;
    const urls = ['news', 'chat', 'shop'].map((name) => `https://${name}.example/`);
    const block = (url: string, first: number, last: number) =>
      cause('tls_reset', { probe_cc: 'XA', urls: [url], range: { from: from + first * DAY, to: from + last * DAY } });
    const networks = ['XA', 'XA', 'XB'].map((probe_cc, n) => ({
      probe_cc,
      probe_asn: 64496 + n,
      probes: 20,
      sessionsPerHour: 2,
    }));
    const world = {
      range: { from, to },
      networks,
      urls,
      influences: [block(urls[0]!, 10, 35), block(urls[1]!, 30, 60)],
    };
    await writeArchive(archive, visitsOf(world, seededRandom(1)));

    let clock = from;
    const parts = { paths: [archive], now: () => clock };
    const services = await testServices(parts, { retention: { observations_days: 7 }, backup: { location } });
    const sizes = [];
    for (let day = from; day < to; day += DAY) {
      clock = day + DAY + HOUR / 2;
      await runWindow(services, { from: toIso(day), to: toIso(day + DAY) });
      for (const workflow of ['retention', 'backup'] as const) await runWorkflow(workflow, { services, input: {} });
      // The world has no reference data.
      const failing = (await runChecks(services)).filter(({ name, ok }) => !ok && !name.startsWith('reference-'));
      expect.soft(failing, toIso(day)).toEqual([]);
      const [{ bytes }] = await services.db.query<any>(
        "SELECT sum(total_bytes) AS bytes FROM system.tables WHERE database = currentDatabase() AND startsWith(name, 'obs_')",
      );
      const manifests = readdirSync(join(location, 'manifests')).length;
      sizes.push({ rows: await count(services, 'obs_web'), bytes, manifests, backup: bytesIn(location) });
      if (sizes.length % 10 === 0) console.log(`Day ${sizes.length}`, sizes.at(-1));
    }
    const [middle, last] = [sizes[29]!, sizes[59]!];
    expect.soft(last.rows / middle.rows).toBeLessThan(1.2);
    // A backup grows with the events that it keeps, and none begins or ends in the last three weeks.
    expect.soft(last.backup / sizes[52]!.backup).toBeLessThan(1.1);
    expect.soft(last.manifests).toBe(middle.manifests);
    expect.soft(await verify(services)).toMatchObject({ losses: [], doubts: [] });

    const keeping = await testServices(parts);
    await runWindow(keeping);
    const [dropped, kept] = [await results(services), await results(keeping)];
    expect.soft(kept.events).toHaveLength(2);
    for (const table of ['events', 'folded_blocks', 'analysis_web_measurement'])
      expect.soft(dropped[table]).toEqual(kept[table]);
  },
);

import { describe, expect, test } from 'vitest';
import { score } from '../../../functions/analysis/handler.js';
import { batchesOf } from '../../../functions/analysis/score-batch.js';
import { scoreHours } from '../../../functions/analysis/score.js';
import { checksumHours } from '../../../functions/ledger/hours.js';
import { ruleSetOf } from '../../../functions/analysis/rule-set.js';
import { type ScoredHour, scoredHours } from '../../../functions/ledger/scored-hours.js';
import { pinSnapshot } from '../../../functions/ledger/snapshots.js';
import { readSteps } from '../../../functions/ledger/steps.js';
import type { Database } from '../../../functions/platform/database/database.js';
import { TransientError } from '../../../functions/platform/errors.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, HOUR, toIso } from '../../../functions/platform/time.js';
import { explainMeasurement } from '../../../functions/queries/explanation.js';
import { overridesSchema } from '../../../rules/overrides.js';
import {
  addFingerprints,
  answer,
  connect,
  HOST,
  lookupFails,
  observe,
  OTHER_IP,
  START,
} from '../../support/observed.js';
import { testServices } from '../../support/services.js';

const run = (services: Services) => score.run({ scope: {}, run_id: 'test' }, services);
const rowsOf = (db: Database) =>
  db.query<any>(
    'SELECT * EXCEPT (row_version) FROM analysis_web_measurement FINAL ORDER BY measurement_start_time, measurement_uid',
  );
const statesOf = async (db: Database) => (await scoredHours(db)).map(({ state }) => state);
const touch = (db: Database, hour: number, source_id: string) =>
  db.insert('ledger_hours', [{ start_hour: START + hour * HOUR, source_id, digest: 1 }]);

/** Puts `instead` in the place of each scoring statement. */
function intercept(services: Services, instead: (hours: number[], proceed: () => Promise<void>) => Promise<void>) {
  const execute: Database['execute'] = async (statement, params, name) => {
    if (!/-score-(score|reweigh)-/.test(name?.id ?? '')) return services.db.execute(statement, params, name);
    await instead(params?.hours as number[], () => services.db.command(statement, params, name));
    return { note: '' };
  };
  return { ...services, db: { ...services.db, execute } };
}

describe('an hour through its life', async () => {
  const services = await testServices();
  const { db } = services;
  await addFingerprints(db, 'old', ['unused nat XA full 192.88.99.66']);
  const [lonely = '', diverted = '', timedOut = ''] = await observe(db, [
    { hour: 0, rows: [lookupFails()], control: [], common: { probe_id: 'secret-probe', session_id: 'secret-session' } },
    { hour: 1, rows: [answer(OTHER_IP)] },
    { hour: 1, rows: [answer(), connect('generic_timeout_error')] },
  ]);
  const imported = {
    domain: HOST,
    measurement_start_time: toIso(START + 5),
    tcp_blocked: 0.75,
    top_tcp_failure: 'generic_timeout_error',
  };
  await db.insert(
    'analysis_web_measurement',
    [lonely, 'imported'].map((measurement_uid) => ({ ...imported, measurement_uid })),
  );
  const judgmentOf = async (uid: string) => (await explainMeasurement(db, uid))!.judgments[0]!;

  test('is scored and checksummed once, and replaces only the imported rows of its own measurements', async () => {
    expect(await statesOf(db)).toEqual(['stale', 'stale']);
    expect(await run(services)).toEqual({ hours: 2, measurements: 3, failed: 0, remaining: 0 });
    expect((await rowsOf(db)).map((row) => row.measurement_uid)).toEqual(['imported', lonely, diverted, timedOut]);
    expect(await db.query('SELECT attempt FROM analysis_staging')).toEqual([]);
    expect((await readSteps(db, 'survey', ALL_TIME)).size).toBe(2);
    expect(await run(services)).toMatchObject({ hours: 0 });
  });

  test('an imported row gets a verdict from its scores, and can be explained', async () => {
    expect(await judgmentOf('imported')).toMatchObject({
      verdict: 'likely_blocked',
      mechanism: 'tcp.timeout',
      rule_set: '',
    });
  });

  test('an imported row of an app gets a target, and is blocked only if nothing worked', async () => {
    const { db } = await testServices();
    const app = {
      test_name: 'whatsapp',
      probe_cc: 'XA',
      probe_asn: 1,
      measurement_start_time: START,
      dns_blocked: 0.75,
    };
    const timeout = 'generic_timeout_error';
    await db.insert('analysis_web_measurement', [
      { ...app, measurement_uid: 'a', dns_ok: 1, tcp_ok: 1, tls_ok: 1 },
      { ...app, measurement_uid: 'b', tcp_blocked: 0.75, tcp_ok: 1, top_tcp_failure: timeout },
      { ...app, measurement_uid: 'c', dns_ok: 1, tcp_blocked: 0.75, top_tcp_failure: timeout },
      { ...app, measurement_uid: 'd', dns_ok: 0.25, top_dns_failure: timeout },
    ]);
    expect(
      await db.query(
        "SELECT concatWithSeparator(' ', target, verdict, mechanism) AS says FROM analysis_web_measurement ORDER BY measurement_uid",
      ),
    ).toEqual(
      ['ok ', 'ok ', 'likely_blocked tcp.timeout', 'likely_blocked dns.timeout'].map((each) => ({
        says: `whatsapp/all ${each}`,
      })),
    );
  });

  test('an imported row gives way to its measurement, though that was read with no uid', async () => {
    const own = await testServices();
    await observe(own.db, [{ hour: 0, common: { measurement_id: 'abc', measurement_uid: 'made_up_abc' } }]);
    await own.db.command(
      `INSERT INTO analysis_web_measurement (measurement_uid, measurement_start_time, probe_cc, probe_asn, test_name, input)
       SELECT 'theirs', measurement_start_time, probe_cc, probe_asn, test_name, input FROM measurements`,
    );
    await run(own);
    expect((await rowsOf(own.db)).map((row) => row.measurement_uid)).toEqual(['made_up_abc']);
  });

  test('a late control changes a verdict, and the earlier one stays', async () => {
    await observe(
      db,
      [1, 2].map((probe_asn) => ({ hour: 0, common: { probe_asn } })),
    );
    expect(await run(services)).toMatchObject({ hours: 1 });
    expect(await judgmentOf(lonely)).toMatchObject({
      verdict: 'likely_blocked',
      earlier: [{ verdict: 'insufficient' }],
    });
  });

  test('its checksum, which reads only what the scoring left, is that of all the rows', async () => {
    const checksums = await readSteps(db, 'survey', ALL_TIME);
    await checksumHours(db, ALL_TIME);
    expect(await readSteps(db, 'survey', ALL_TIME)).toEqual(checksums);
  });

  test('an explanation is found by any uid, and names no probe', async () => {
    await db.command(
      `INSERT INTO measurement_uids SELECT * REPLACE ('again' AS measurement_uid) FROM measurement_uids AS u WHERE u.measurement_uid = '${lonely}'`,
    );
    const explanation = await explainMeasurement(db, 'again');
    expect(explanation).toMatchObject({
      measurement_uid: lonely,
      control: [],
      hour_control: [{ hostname: HOST, dns_ok: 2 }],
      snapshots: [{ revision: 'rev-old' }],
      judgments: [
        {
          cell: { verdict: 'insufficient', n_blocked: 1, n_conclusive: 1 },
          findings: [{ failure: 'dns_nxdomain_error', rules: [{ id: 'dns_system_failure_ctrl_ok' }] }],
        },
      ],
    });
    expect(JSON.stringify(explanation)).not.toContain('secret');
    expect(await explainMeasurement(db, 'unknown')).toBeUndefined();
  });

  test('newer fingerprints leave a past hour as it was', async () => {
    const before = await rowsOf(db);
    await addFingerprints(db, 'new', [`found nat XA full ${OTHER_IP}`], START + 100 * HOUR);
    expect(await statesOf(db)).toEqual(['done', 'done']);
    await touch(db, 1, 'another read');
    expect(await run(services)).toMatchObject({ hours: 1 });
    expect(await rowsOf(db)).toEqual(before);
  });

  test('its history has only the verdicts that changed', async () => {
    const history = await db.query('SELECT measurement_uid FROM analysis_history FINAL WHERE row_version > 0');
    expect(history).toEqual([{ measurement_uid: lonely }]);
  });

  test('an hour that is pinned to newer fingerprints takes them', async () => {
    await pinSnapshot(db, { set: 'fingerprints', hours: [START + HOUR], snapshotId: 'new' });
    await run(services);
    expect(await judgmentOf(diverted)).toMatchObject({
      verdict: 'blocked',
      fingerprints_snapshot: 'new',
      earlier: [{ verdict: 'insufficient', fingerprints_snapshot: 'old' }],
    });
  });

  test('weights and order change from tier 2 alone, and change back', async () => {
    const before = await rowsOf(db);
    await db.command('TRUNCATE TABLE obs_web');
    const registry = overridesSchema.parse({
      tcp: { failure_ctrl_ok: { weights: [0.3, 0.7, 0] } },
      dns: { answer_unverified: { before: 'country_consistent_blockpage' } },
    });
    expect(await scoreHours(services, {}, ruleSetOf(registry))).toMatchObject({ hours: 2, failed: 0 });
    expect(await judgmentOf(timedOut)).toMatchObject({ verdict: 'down', is_current_rule_set: false });
    expect(await judgmentOf(diverted)).toMatchObject({ verdict: 'insufficient' });
    await run(services);
    expect(await rowsOf(db)).toEqual(before);
  });
});

test('a slower, older attempt leaves nothing that the newer one did not produce', async () => {
  const services = await testServices();
  const { db } = services;
  const [kept, gone] = await observe(db, [{ hour: 0 }, { hour: 0 }]);
  const slow = intercept(services, async (_, proceed) => {
    await proceed();
    // Its rows are held back until a newer attempt, which no longer sees one measurement, has come and gone.
    const late = await db.query<object>('SELECT * FROM analysis_web_measurement');
    await db.command('TRUNCATE TABLE analysis_web_measurement');
    await db.command(
      `INSERT INTO obs_web SELECT * REPLACE (row_version + 1 AS row_version, 1 AS is_deleted) FROM obs_web WHERE measurement_uid = '${gone}'`,
    );
    await touch(db, 0, 'a reingest');
    await run(services);
    expect(late).toHaveLength(2);
    await db.insert('analysis_web_measurement', late);
  });
  expect(await run(slow)).toMatchObject({ failed: 0 });
  expect((await rowsOf(db)).map((row) => row.measurement_uid)).toEqual([kept]);
  expect(await statesOf(db)).toEqual(['done']);
});

describe('faults', async () => {
  const services = await testServices();
  await observe(
    services.db,
    [0, 1, 2, 3].map((hour) => ({ hour })),
  );
  const breaking = (error?: Error) =>
    intercept(services, async (hours) => {
      if (error && hours.includes(START + 2 * HOUR)) throw error;
    });

  test('a passing one is thrown, and leaves the hours stale', async () => {
    await expect(run(breaking(new TransientError('later')))).rejects.toThrow('later');
    expect(await statesOf(services.db)).toEqual(['stale', 'stale', 'stale', 'stale']);
  });

  test('a lasting one holds up no other hour, and rounds that are short of time still end', async () => {
    const hurried = { ...breaking(new Error('broken')), secondsLeft: () => 1 };
    const rounds = [await run(hurried)];
    while (rounds.at(-1)!.remaining > 0 && rounds.length < 9) rounds.push(await run(hurried));
    expect(rounds.length).toBeGreaterThan(1);
    expect(rounds.at(-1)!.remaining).toBe(0);
    expect(rounds.reduce((sum, { failed }) => sum + failed, 0)).toBe(1);
    expect(await statesOf(services.db)).toEqual(['done', 'failed', 'done', 'done']);
  });

  test('the next run tries the failed hour again', async () => {
    expect(await run(breaking())).toMatchObject({ hours: 1, failed: 0 });
  });
});

test('a batch has one snapshot and a bounded number of measurements, but never splits an hour', () => {
  const hours = [
    [60_000, 'a'],
    [10, 'b'],
    [30_000, 'a'],
    [200_000, 'a'],
    [10, 'b'],
  ].map(([measurements, snapshot], hour) => ({ hour, measurements, snapshot }) as ScoredHour);
  expect(batchesOf(hours).map((batch) => batch.map(({ hour }) => hour))).toEqual([[0, 2], [1, 4], [3]]);
});

// The stack's own bundles and state machines on ClickHouse's HTTP server, against the embedded engine.
// The two long archives take minutes each, and run only with OONIPIPE_LONG_TESTS=1.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadDemoReference } from '../../cli/demo-reference.js';
import { runWindow } from '../../cli/local/pipeline.js';
import { writeDemoArchive, writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { loadConfig } from '../../functions/platform/config.js';
import { localServices } from '../../functions/platform/services.js';
import { awsAccount } from '../support/aws/account.js';
import { synthesize } from '../support/aws/template.js';
import { balancer, PASS, rowsWritten } from '../support/clickhouse/balancer.js';
import { laggingReplica, STRANGER } from '../support/clickhouse/lagging-replica.js';
import { clickHouseServer, newDatabase, urlOf } from '../support/clickhouse/server.js';
import { startS3 } from '../support/s3.js';
import { hasRealData, realData, scratchFolder, testServices } from '../support/services.js';
import { results } from '../support/tables.js';

const isLong = Boolean(process.env.OONIPIPE_LONG_TESTS);
const ARCHIVES = [
  { name: 'a tiny archive', skip: false, from: '2026-03-08', to: '2026-03-09', write: writeTinyArchive },
  { name: 'the demo', skip: !isLong, from: '2026-02-01', to: '2026-03-09', write: writeDemoArchive },
  {
    name: 'the Kenya series',
    skip: !isLong || !hasRealData,
    from: '2023-11-29',
    to: '2023-11-30',
    write: async (folder: string) =>
      cpSync(
        join(realData, 'field/series/kenya-telegram-2023.jsonl.gz'),
        join(folder, 'raw/20231129/23/KE/telegram/all.jsonl.gz'),
      ),
  },
];

const template = synthesize({ archive: { bucket: 'mirror', signed: true } });
const buckets = scratchFolder();
const mirror = join(buckets, 'mirror');
const [s3, server] = await Promise.all([
  startS3(buckets),
  clickHouseServer(scratchFolder(), { databases: ['ooni'], users: STRANGER }),
]);
const front = await balancer(server.origin);
afterAll(async () => {
  for (const part of [front, server]) await part.close();
});

async function emptyDatabase() {
  await server.admin('DROP DATABASE IF EXISTS ooni SYNC');
  const config = loadConfig({ CLICKHOUSE_URL: urlOf(server.origin, 'oonipipe') });
  const db = await newDatabase(config.clickhouse);
  onTestFinished(() => db.close());
  return localServices({ config, db });
}

describe.each(ARCHIVES)(
  '$name gives the tables of the embedded engine',
  { timeout: 900_000 },
  ({ name, skip, from, to, write }) => {
    let expected: Record<string, string[]>;
    beforeAll(async () => {
      if (skip) return;
      rmSync(mirror, { recursive: true, force: true });
      mkdirSync(mirror);
      await write(mirror);
      const embedded = await testServices({ paths: [mirror] });
      await loadDemoReference(embedded, scratchFolder());
      await runWindow(embedded, { from, to });
      expected = await results(embedded);
      expect(expected.analysis_web_measurement!.length).toBeGreaterThan(200);
    }, 900_000);

    async function deploy() {
      const services = await emptyDatabase();
      await loadDemoReference(services, scratchFolder());
      const aws = await awsAccount(template, {
        s3,
        secrets: { 'oonipipe/clickhouse-url': urlOf(front.origin, 'oonipipe') },
      });
      onTestFinished(aws.close);
      front.intercept = PASS;
      const machine = template.named('StepFunctions::StateMachine', 'WorkflowswindowStateMachine').arn;
      return { aws, services, run: (input = {}) => aws.start(machine, { from, to, ...input }).done };
    }

    // The other tests of this folder run a tiny archive undisturbed.
    it.skipIf(skip || name === 'a tiny archive')('undisturbed', async () => {
      const { services, run } = await deploy();
      await run();
      expect(await results(services)).toEqual(expected);
    });

    it.skipIf(skip)('with recent writes hidden at random, in a first run and while all is read again', async () => {
      const { services, run } = await deploy();
      const replica = await laggingReplica(server, { seed: 1, rate: 0.4 });
      front.intercept = replica.intercept;
      for (const input of [{}, { reingest: true }]) {
        // A run that is misled about what there is to do may fail, or leave it to the next. It may not lose it.
        replica.isHeedless = true;
        for (const tiers of [[1], [2]]) {
          const fails = () =>
            run({ ...input, tiers }).then(
              () => false,
              () => true,
            );
          for (let tries = 0; tries < 5 && (await fails()); tries++);
        }
        replica.isHeedless = false;
        await run();
        expect(await results(services)).toEqual(expected);
      }
      expect(await replica.misled()).toBeGreaterThan(5);
    });

    it.skipIf(skip)('with functions killed in mid-statement', async () => {
      const { aws, services, run } = await deploy();
      const random = seededRandom(2);
      const met = new Set<string>();
      let kills = 0;
      front.intercept = async ({ isBulk, search }, pass) => {
        const label = /^oonipipe-(score-(?:stage|score)|quality-\w+)-/.exec(search.get('query_id') ?? '')?.[1];
        const reply = pass();
        reply.catch(() => undefined);
        // Each kind of long statement loses its function once, and so do a few of the other writes. Unless one is a bulk
        // insert, only its reply shows that it is a write, and that reply is lost.
        const isDoomed = label
          ? met.size < met.add(label).size
          : (isBulk || rowsWritten(await reply) > 0) && kills < 6 && random.chance(0.08);
        if (!isDoomed) return reply;
        await sleep(label ? 30 : 2);
        kills++;
        aws.lambda.killWorking();
        return reply;
      };
      // An execution leaves a country whose detection keeps dying to the next one.
      await run().catch((error) => {
        expect(error.message).toContain('these were left out');
        front.intercept = PASS;
        return run();
      });
      expect(await results(services)).toEqual(expected);
      expect(kills).toBeGreaterThanOrEqual(4);
      await server.admin('SYSTEM FLUSH LOGS');
      const repeated = await server.admin(
        `SELECT query_id FROM system.query_log WHERE type = 'QueryFinish' AND query_id LIKE 'oonipipe-score-%'
       GROUP BY query_id HAVING count() > 1`,
      );
      expect(repeated).toEqual([]);
    });
  },
);

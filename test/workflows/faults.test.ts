import { describe, expect, it, onTestFinished } from 'vitest';
import { type RunOptions, runWindow } from '../../cli/local/pipeline.js';
import { writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import type { Database } from '../../functions/platform/database/database.js';
import { TransientError } from '../../functions/platform/errors.js';
import type { Services } from '../../functions/platform/services.js';
import { HOUR, toIso } from '../../functions/platform/time.js';
import { writeTree } from '../support/archives.js';
import { measurement } from '../support/measurements.js';
import { scratchFolder, testServices } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';
import { RESULT_TABLES, results } from '../support/tables.js';

const folder = scratchFolder();
const endsAt = Date.now() / 1000;
await writeTinyArchive(folder, { endsAt });
// The story has neither a middlebox test nor a bad line, and two empty tables are always equal.
const time = toIso(endsAt - 3 * HOUR);
const middlebox = measurement(
  'http_invalid_request_line',
  { sent: ['a'], received: ['b'] },
  { measurement_start_time: time, test_start_time: time },
);
writeTree(folder, { 'more.jsonl': `${JSON.stringify(middlebox)}\nnot JSON\n` });

async function setUp() {
  const slack = await slackWebhook();
  const services = await testServices({ paths: [folder] }, { alerts: { slack_webhook_url: slack.url } });
  return { slack, services, alerts: () => slack.about('news.example').length };
}

const calm = await setUp();
await runWindow(calm.services);
await calm.slack.close();
const undisturbed = await results(calm.services);

/** Runs a scenario on a new database. It must end with the tables of an undisturbed run, and with one page. */
async function survives(
  scenario: (context: Awaited<ReturnType<typeof setUp>>) => Promise<unknown>,
  { repeats = 0 } = {},
) {
  const context = await setUp();
  onTestFinished(context.slack.close);
  await scenario(context);
  expect(await results(context.services)).toEqual(undisturbed);
  expect(context.alerts()).toBeGreaterThanOrEqual(1);
  expect(context.alerts()).toBeLessThanOrEqual(1 + repeats);
  expect(await context.services.db.query("SELECT count() AS n FROM alert_log FINAL WHERE entry = 'announced'")).toEqual(
    [{ n: 1 }],
  );
}

/** A database whose writes fail at seeded points, either before they happen or after, as when a reply is lost. */
function unreliable(services: Services, { seed, rate, error }: { seed: number; rate: number; error: () => Error }) {
  const random = seededRandom(seed);
  const faults = { count: 0 };
  const flaky =
    (write: (...args: any[]) => Promise<void>) =>
    async (...args: any[]) => {
      const isFaulty = random.chance(rate);
      if (!isFaulty || random.chance(0.5)) await write(...args);
      if (!isFaulty) return;
      faults.count++;
      throw error();
    };
  const { db } = services;
  const faulty: Database = {
    ...db,
    command: flaky(db.command),
    insert: flaky(db.insert),
    insertText: flaky(db.insertText),
  };
  return { faults, services: { ...services, db: faulty } };
}

it('has an undisturbed run that finds the event and alerts once', () => {
  expect(undisturbed.measurements).toHaveLength(289);
  expect(RESULT_TABLES.filter((table) => !undisturbed[table])).toEqual(['faulty_measurements']);
  expect(undisturbed.events).toHaveLength(1);
  expect(calm.alerts()).toBe(1);
});

describe('nothing is lost, doubled or missed', () => {
  it.each(['before', 'after'])('when every task fails once %s its write', (when) =>
    survives(async ({ services }) => {
      const failed = new Set<string>();
      const around: RunOptions['around'] = async (step, input, run) => {
        const task = step + JSON.stringify(input);
        if (failed.has(task)) return run();
        failed.add(task);
        if (when === 'after') await run();
        throw new TransientError('injected');
      };
      await runWindow(services, {}, { around, retryMs: 0 });
      expect(failed.size).toBeGreaterThanOrEqual(11);
    }),
  );

  it('when every task runs twice at once', () =>
    survives(({ services }) =>
      runWindow(services, {}, { around: async (_step, _input, run) => (await Promise.all([run(), run()]))[0] }),
    ));

  it('when three executions overlap on the same hours', () =>
    survives(async ({ services }) => {
      const late = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms)).then(() => runWindow(services));
      await Promise.all([late(0), late(150), late(600)]);
    }));

  it.each([
    [1, { type: 'TOO_MANY_PARTS' }],
    [2, { message: 'Timeout error.' }],
    [3, { code: 'ECONNRESET' }],
  ])('when ClickHouse fails or loses acknowledgements (seed %i, %o)', (seed, fields) =>
    survives(
      async ({ services: sound }) => {
        const { services, faults } = unreliable(sound, {
          seed,
          rate: 0.1,
          error: () => Object.assign(new Error('injected'), fields),
        });
        // Retries may run out, and then the next run finishes the work.
        await runWindow(services, {}, { retryMs: 0 }).catch(() => runWindow(sound));
        expect(faults.count).toBeGreaterThan(0);
      },
      // Losing the record of a send is the one gap in delivery.
      { repeats: 1 },
    ),
  );

  it('when writes fail for good, as on a full disk, and the run is repeated', () =>
    survives(
      async ({ services: sound }) => {
        const error = () =>
          Object.assign(new Error('Cannot reserve 1.00 MiB, not enough space'), { type: 'NOT_ENOUGH_SPACE' });
        const { services } = unreliable(sound, { seed: 4, rate: 0.15, error });
        await expect(runWindow(services, {}, { retryMs: 0 })).rejects.toMatchObject({
          name: expect.stringMatching(/^(Incomplete|DiskFullOrReadOnly)$/),
        });
        await runWindow(sound);
      },
      { repeats: 1 },
    ));

  it('when Slack is down for a run', () =>
    survives(async ({ services, slack, alerts }) => {
      slack.status = 503;
      await runWindow(services);
      expect(alerts()).toBe(0);
      slack.status = 200;
      await runWindow({ ...services, now: () => Date.now() / 1000 + HOUR });
    }));
});

import { afterAll, describe, expect, it } from 'vitest';
import { readSteps, runStep, staleUnits } from '../../../functions/ledger/steps.js';
import { isTransient, TransientError } from '../../../functions/platform/errors.js';
import { ALL_TIME, HOUR } from '../../../functions/platform/time.js';
import { balancer, PASS } from '../../support/clickhouse/balancer.js';
import { clickHouseServer, newDatabase, urlOf } from '../../support/clickhouse/server.js';
import { scratchFolder } from '../../support/services.js';

const server = await clickHouseServer(scratchFolder());
const front = await balancer(server.origin);
const db = await newDatabase({ url: urlOf(front.origin, 'oonipipe'), data: '' });
afterAll(async () => {
  for (const part of [db, front, server]) await part.close();
});

let lastHour = 0;
/** The inputs of an hour that no other test uses. */
function newHour() {
  const hour = (lastHour += HOUR);
  const inputs = new Map([[hour, 'first']]);
  return {
    hour,
    inputs,
    isStale: async () => (await staleUnits(db, 'score', inputs)).length > 0,
    run: (work: Parameters<typeof runStep>[0]['work'] = async () => undefined) =>
      runStep({ db, step: 'score', digests: async () => new Map(inputs), work }),
  };
}

describe('a unit', () => {
  it('is stale until it is done, and again when its inputs differ', async () => {
    const { hour, inputs, isStale, run } = newHour();
    expect(await isStale()).toBe(true);
    await run();
    expect(await isStale()).toBe(false);
    inputs.set(hour, 'second');
    expect(await isStale()).toBe(true);
  });

  it('stays stale if its inputs change while it is worked on', async () => {
    const { hour, inputs, isStale, run } = newHour();
    await run(async () => inputs.set(hour, 'second'));
    expect(await isStale()).toBe(true);
  });

  it('records a lasting failure with its cause, and leaves a passing one open', async () => {
    for (const [error, status] of [
      [new Error('broken'), 'failed'],
      [new TransientError('busy'), 'started'],
    ] as const) {
      const { hour, isStale, run } = newHour();
      await expect(run(() => Promise.reject(error))).rejects.toBe(error);
      expect((await readSteps(db, 'score', ALL_TIME)).get(hour)?.status).toBe(status);
      expect(await isStale()).toBe(true);
    }
  });

  it('keeps the record of the later attempt when an earlier one ends after it', async () => {
    const { hour, inputs, isStale, run } = newHour();
    await run(async () => {
      inputs.set(hour, 'second');
      await run();
    });
    expect(await isStale()).toBe(false);
  });
});

describe('on a server', () => {
  it('waits for a statement that outlived its function, and does not start it again', async () => {
    await db.command('CREATE TABLE runs (version UInt64) ENGINE = MergeTree ORDER BY version');
    const { run, isStale } = newHour();
    const versions = new Set<number>();
    const slow =
      'INSERT INTO runs SELECT max({version:UInt64} + sleepEachRow(0.1)) FROM numbers(15) SETTINGS max_block_size = 1';
    const attempt = () =>
      run(({ version, statement }) => {
        versions.add(version);
        return db.command(slow, { version }, statement('long'));
      });
    const isRunning = async () =>
      (await server.admin("SELECT 1 FROM system.processes WHERE query_id LIKE 'oonipipe-%'")).length > 0;

    // The connection is cut in mid-statement, where a progress header would be due.
    front.intercept = async ({ search }, pass) => {
      if (!search.get('query_id')?.startsWith('oonipipe-')) return pass();
      search.set('http_headers_progress_interval_ms', '50');
      pass().catch(() => undefined);
      await expect.poll(isRunning).toBe(true);
      throw new Error('hang up');
    };
    expect(await attempt().catch(isTransient)).toBe(true);
    front.intercept = PASS;
    await expect(attempt()).rejects.toMatchObject({ name: 'StatementRunning' });
    await expect.poll(isRunning, { timeout: 30_000 }).toBe(false);
    expect(await db.query('SELECT version FROM runs')).toHaveLength(1);
    await attempt();

    expect(versions.size).toBe(1);
    expect(await db.query('SELECT version FROM runs')).toEqual([{ version: [...versions][0] }]);
    expect(await isStale()).toBe(false);
  });

  it.each([
    ['Code: 252. DB::Exception: Too many parts (3000). (TOO_MANY_PARTS)', true],
    ['Code: 159. DB::Exception: Timeout exceeded. (TIMEOUT_EXCEEDED)', true],
    ['<html><head><title>503 Service Temporarily Unavailable</title></head></html>', true],
    ['Code: 241. DB::Exception: Memory limit (total) exceeded. (MEMORY_LIMIT_EXCEEDED)', true],
    ['Code: 241. DB::Exception: Memory limit (for query) exceeded. (MEMORY_LIMIT_EXCEEDED)', false],
    ['Code: 62. DB::Exception: Syntax error. (SYNTAX_ERROR)', false],
    ['Code: 243. DB::Exception: Cannot reserve 1.00 MiB, not enough space. (NOT_ENOUGH_SPACE)', false],
  ])('the error "%s" is worth a retry: %s', async (message, expected) => {
    front.intercept = async () => ({ status: 500, body: message });
    expect(isTransient(await db.query('SELECT 1').catch((error) => error))).toBe(expected);
    front.intercept = PASS;
  });

  it('gets 3,000 hostnames past a load balancer', async () => {
    const sites = Array.from({ length: 3000 }, (_, n) => `сайт-${n}.a-rather-long-name-for-a-site.example.org`);
    expect(await db.query('SELECT {sites:Array(String)} AS sites', { sites })).toEqual([{ sites }]);
  });

  it("passes a stranger's text through parameters and inserts unchanged", async () => {
    const text = `'; DROP TABLE runs; -- \\ \t\n"é😀`;
    await db.insert('reference_checks', [{ reference_set: 'x', outcome: 'refused', detail: text }]);
    const rows = await db.query(
      'SELECT detail FROM reference_checks WHERE detail = {text:String} AND has({list:Array(String)}, detail)',
      { text, list: [text] },
    );
    expect(rows).toEqual([{ detail: text }]);
  });
});

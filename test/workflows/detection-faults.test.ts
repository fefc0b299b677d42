// Tiers 3 to 5 on ClickHouse's HTTP server, as the documented user, on a block that begins and ends.
import { afterAll, beforeEach, expect, it } from 'vitest';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cause, visitsOf } from '../../cli/synthetic/world.js';
import { checkVotes } from '../../functions/ledger/verify/detection.js';
import { verify } from '../../functions/ledger/verify/verify.js';
import { loadConfig } from '../../functions/platform/config.js';
import { localServices } from '../../functions/platform/services.js';
import { DAY, HOUR, stepsOf } from '../../functions/platform/time.js';
import { balancer, PASS } from '../support/clickhouse/balancer.js';
import { clickHouseServer, newDatabase, urlOf } from '../support/clickhouse/server.js';
import { scratchFolder, testServices } from '../support/services.js';
import { addVisits, detectEvents, detectionRows, insertRows, tier2Row } from '../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const range = { from: START, to: START + 3 * DAY };
const urls = ['https://a.example/', 'https://b.example/'];
const networks = [64500, 64501].map((probe_asn) => ({ probe_cc: 'XA', probe_asn, probes: 10, sessionsPerHour: 2 }));
const block = cause('tls_reset', { urls: urls.slice(0, 1), range: { from: START + 30 * HOUR, to: START + 54 * HOUR } });
const visits = [...visitsOf({ range, urls, networks, influences: [block] }, seededRandom(3))];

const [server, embedded] = await Promise.all([clickHouseServer(scratchFolder()), testServices()]);
const front = await balancer(server.origin);
const config = loadConfig({ CLICKHOUSE_URL: urlOf(front.origin, 'oonipipe') });
const [db] = await Promise.all([newDatabase(config.clickhouse), addVisits(embedded, visits)]);
const services = localServices({ config, db });
const expected = await detectionRows(embedded);
const lose = (table: string, where: string) =>
  server.admin(`ALTER TABLE ${table} DELETE WHERE ${where} SETTINGS mutations_sync = 2`, 'ooni');

beforeEach(() => void (front.intercept = PASS));
afterAll(async () => {
  for (const part of [db, front, server]) await part.close();
});

it('gives the tables of the embedded engine when each kind of write kills its function', async () => {
  await insertRows(
    db,
    visits.map((visit) => tier2Row(visit)),
  );
  const met = new Set<string>();
  let isDead = false;
  front.intercept = (_, pass) => (isDead ? Promise.reject(new Error('The function is gone')) : pass());
  const mortal: any = { ...db };
  for (const method of ['command', 'execute', 'insert'] as const) {
    // A kind of write is a statement, or an insert's table.
    mortal[method] = async (kind: string, ...rest: any[]) => {
      const result = await (db[method] as any)(kind, ...rest);
      if (met.has(kind) || (method === 'insert' && rest[0].length === 0)) return result;
      met.add(kind);
      isDead = true;
      throw Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' });
    };
  }
  do {
    isDead = false;
    await detectEvents({ ...services, db: mortal }).catch((error) => expect(isDead, error.message).toBe(true));
  } while (isDead);
  expect(met.size).toBeGreaterThan(10);
  expect(expected.folded_events).toEqual([expect.stringContaining('"status":"ended"')]);
  expect(await detectionRows(services)).toEqual(expected);
  expect((await verify(services)).losses).toEqual([]);
});

it.each([
  ['event_detector_blocks', "day = '2025-06-02'", { tier: 4, unit: 'XA 2025-06-02' }, 2],
  ['event_detector_changepoints', "day = '2025-06-03'", { tier: 4, unit: 'XA 2025-06-03' }, 2],
  ['folded_blocks', 'probe_asn = 64500', { tier: 5, unit: 'XA 2025-06-03' }, 1],
  ['folded_events', 'true', { tier: 5, unit: 'XA 2025-06-03' }, 1],
  ['event_detector_cusums', "day = '2025-06-02'", { tier: 5, unit: 'XA 2025-06-02' }, 2],
])('finds and brings back rows lost from %s', async (table, where, loss, count) => {
  await lose(table, where);
  expect((await verify(services, { repair: true })).losses).toEqual([{ ...loss, missing: { [table]: count } }]);
  await detectEvents(services);
  expect(await detectionRows(services)).toEqual(expected);
});

it('finds and brings back lost votes', async () => {
  const slice = { arrivals: range, reads: [], hours: stepsOf(range, HOUR) };
  const where = "hour = '2025-06-02 12:00:00'";
  const [{ votes }] = await db.query<any>(`SELECT count() AS votes FROM votes FINAL WHERE ${where}`);
  await lose('votes', where);
  const findings = await checkVotes(db, slice);
  expect(findings.losses).toEqual([{ tier: 3, unit: '2025-06-02T12:00:00Z', missing: { votes } }]);
  await findings.makeStale();
  await detectEvents(services);
  expect(await db.query(`SELECT count() AS votes FROM votes FINAL WHERE ${where}`)).toEqual([{ votes }]);
  expect(await detectionRows(services)).toEqual(expected);
});

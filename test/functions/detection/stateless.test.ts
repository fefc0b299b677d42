import { expect, test } from 'vitest';
import { runDetection } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { cause, loss, visitsOf } from '../../../cli/synthetic/world.js';
import { rollUp } from '../../../functions/detection/handler.js';
import { takeVersion } from '../../../functions/platform/database/database.js';
import { DAY, fromIso, HOUR, startOfDay, stepsOf, type TimeRange } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectEvents, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

const START = Date.UTC(2025, 5, 1) / 1000;

/** What can be made again from tier 2, in the sets in which it can be lost. */
const CACHES = [
  ['votes'],
  ['ledger_votes'],
  ['detector_checkpoints'],
  ['ledger_days', 'event_detector_blocks'],
  ['folded_blocks', 'folded_events'],
];

test('one backfill gives the same tables as shuffled days with late rows, whichever cache is emptied on the way', async () => {
  const random = seededRandom(3);
  const range = { from: START, to: START + 5 * DAY };
  const urls = ['https://a.example/', 'https://www.a.example/', 'https://b.example/'];
  const networks = [64500, 64501].map((probe_asn) => ({ probe_cc: 'XA', probe_asn, probes: 10, sessionsPerHour: 1 }));
  const block = cause('tls_reset', {
    urls: urls.slice(0, 2),
    range: { from: START + 46 * HOUR, to: START + 90 * HOUR },
  });
  const visits = [...visitsOf({ range, urls, networks, influences: [loss(0.03), block] }, random)];
  const [whole, piecemeal] = [await testServices(), await testServices()];
  await addVisits(whole, visits);

  const late = new Set(visits.filter(() => random.chance(0.3)));
  const losses = random.shuffled(CACHES);
  for (const day of random.shuffled(stepsOf(range, DAY))) {
    await addVisits(
      piecemeal,
      visits.filter((visit) => startOfDay(visit.time) === day && !late.has(visit)),
    );
    for (const table of losses.pop()!) await piecemeal.db.command(`TRUNCATE TABLE ${table}`);
  }
  await addVisits(piecemeal, late);
  expect(await listEvents(whole.db)).toMatchObject([{ kind: 'blocking', sites: ['a.example'], status: 'ended' }]);
  expect(await detectionRows(piecemeal)).toEqual(await detectionRows(whole));
  expect(await runDetection(whole)).toMatchObject({ detect: { done: 0, failed: 0 }, fold: { events: 1, changed: 0 } });
});

test('runs that take a few hours each, with late votes from abroad, end as one backfill does', async () => {
  const today = START + 3 * DAY;
  const range = { from: START, to: today + DAY };
  const urls = [...'abcdef'].map((name) => `https://${name}.example/`);
  const networks = ['XA', 'XA', 'XB', 'XC'].map((probe_cc, index) => ({
    probe_cc,
    probe_asn: 64500 + index,
    probes: 20,
    sessionsPerHour: 3,
  }));
  const during = (from: number, to: number) => ({ from: today + from * HOUR, to: today + to * HOUR });
  const influences = [
    cause('tls_reset', { urls: urls.slice(0, 2), probe_cc: 'XA', range: during(2, 15) }),
    cause('tcp_timeout', { urls: urls.slice(2, 3), range: during(4, 9) }),
  ];
  const visits = [...visitsOf({ range, urls, networks, influences: [loss(0.02), ...influences] }, seededRandom(5))];
  const [whole, hourly] = [await testServices(), await testServices()];
  await addVisits(whole, visits);

  const add = (when: (visit: Visit) => boolean) => addVisits(hourly, visits.filter(when));
  // Without what the others saw of it, the outage of c.example is a block.
  const isLate = ({ probe, url, time }: Visit) =>
    probe.probe_cc !== 'XA' && url === urls[2] && time >= today + 4 * HOUR;
  const within =
    ({ from, to }: TimeRange) =>
    (visit: Visit) =>
      visit.time >= from && visit.time < to && !isLate(visit);
  await add(within(during(-72, 3)));
  for (const span of [during(3, 4), during(4, 10), during(10, 24)]) await add(within(span));
  const blocked = async () => (await listEvents(hourly.db, { kinds: ['blocking'] })).flatMap(({ sites }) => sites);
  expect(await blocked()).toContain('c.example');
  await add(isLate);
  expect(await blocked()).toEqual(['a.example', 'b.example']);
  expect(await detectionRows(hourly)).toEqual(await detectionRows(whole));
});

test('a block of weeks is one event with its end, and rolling up only the last days agrees with rolling up all', async () => {
  const range = { from: START + 8 * DAY, to: START + 48 * DAY };
  const urls = ['https://long.example/', 'https://spared.example/'];
  const networks = [0.3, 0.2].map((sessionsPerHour, index) => ({
    probe_cc: 'XK',
    probe_asn: 64510 + index,
    probes: 8,
    sessionsPerHour,
  }));
  const influences = [loss(0.02), cause('tls_reset', { urls: urls.slice(0, 1), range })];
  const visits = [
    ...visitsOf({ range: { from: START, to: range.to + 8 * DAY }, urls, networks, influences }, seededRandom(1)),
  ];
  const services = await testServices();
  // An early event on another site, which is long over when the last days come.
  const early = tinyVisits({ endsAt: START + DAY }).concat(
    tinyVisits({ endsAt: START + 2 * DAY }).filter(({ outcome }) => outcome === 'ok'),
  );
  await addVisits(services, [...early, ...visits.filter(({ time }) => time < range.to - DAY)]);
  expect(await listEvents(services.db, { countries: ['XK'] })).toMatchObject([{ kind: 'blocking', status: 'ongoing' }]);

  await addVisits(
    services,
    visits.filter(({ time }) => time >= range.to - DAY),
  );
  const events = await listEvents(services.db);
  expect(events).toMatchObject([
    { probe_cc: 'XK', status: 'ended' },
    { probe_cc: 'XA', status: 'ended' },
  ]);
  expect(Math.abs(fromIso(events[0]!.ended_at!) - range.to)).toBeLessThan(DAY);
  await services.db.command('TRUNCATE TABLE folded_events');
  await rollUp.run({}, services);
  expect(await listEvents(services.db)).toEqual(events);
});

const lasting = twoCountries({ start: START, onset: 12, end: 60, sessionsPerHour: 3 }).visits;
const source = await testServices();
await addVisits(source, lasting);

test("removing a country's day amid its block, and restoring it, gives the tables of runs that never did", async () => {
  const [warm, cold] = [await testServices(), await testServices()];
  const isGone = ({ probe, time }: Visit) => probe.probe_cc === 'XA' && startOfDay(time) === START + DAY;
  await addVisits(warm, lasting);
  const whole = await detectionRows(warm);
  await addVisits(warm, lasting.filter(isGone), { is_deleted: 1, row_version: await takeVersion(warm.db) });
  await addVisits(
    cold,
    lasting.filter((visit) => !isGone(visit)),
  );
  expect(await detectionRows(warm)).toEqual(await detectionRows(cold));
  await addVisits(warm, lasting.filter(isGone), { row_version: await takeVersion(warm.db) });
  expect(await detectionRows(warm)).toEqual(whole);
});

test('results without a ledger or votes, as a backup restores them, stay while their measurements are not loaded', async () => {
  const restored = await testServices();
  const rows = await detectionRows(source);
  for (const table of Object.keys(rows))
    await restored.db.command(`INSERT INTO ${table} SELECT * FROM ${source.config.clickhouse.database}.${table}`);
  await detectEvents(restored);
  expect(await detectionRows(restored)).toEqual(rows);
});

test('blocks that a backup restored without their votes go on, and end', async () => {
  const restored = await testServices();
  for (const table of ['event_detector_blocks', 'folded_blocks', 'folded_events'])
    await restored.db.command(`INSERT INTO ${table} SELECT * FROM ${source.config.clickhouse.database}.${table}`);
  const ids = (await listEvents(restored.db)).map(({ event_id }) => ({ event_id, status: 'ended' }));
  await addVisits(restored, twoCountries({ start: START + 5 * DAY, onset: 99, end: 12, sessionsPerHour: 3 }).visits);
  expect(await listEvents(restored.db)).toMatchObject(ids);
});

test('the known defects of the probe do not vote', async () => {
  const services = await testServices();
  const rowsOf = (probe_cc: string, test_version: string) =>
    tinyVisits().map((visit) => ({
      ...tier2Row(visit),
      probe_cc,
      domain: `${probe_cc}.${new URL(visit.url).hostname}`,
      test_name: 'signal',
      test_version,
    }));
  await insertRows(services.db, [...rowsOf('XA', '0.2.3'), ...rowsOf('XB', '0.2.10')]);
  await detectEvents(services);
  expect(await listEvents(services.db)).toMatchObject([{ probe_cc: 'XB', kind: 'blocking' }]);
});

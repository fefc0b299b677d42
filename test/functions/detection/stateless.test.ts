import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { longBlockOf } from '../../../bench/scorecard/month.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { cause, loss, visitsOf } from '../../../cli/synthetic/world.js';
import { detect, fold } from '../../../functions/detection/handler.js';
import { detectedDays } from '../../../functions/ledger/detected-days.js';
import { DAY, fromIso, HOUR, startOfDay, stepsOf, toIso } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { hasRealData, realData, testServices } from '../../support/services.js';
import { addVisits, detectAndFold, detectionRows, insertRows, tier2Row } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;

test('one backfill, and shuffled days with late rows, give the same tables', async () => {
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
  for (const day of random.shuffled(stepsOf(range, DAY))) {
    await addVisits(
      piecemeal,
      visits.filter((visit) => startOfDay(visit.time) === day && !late.has(visit)),
    );
  }
  await addVisits(piecemeal, late);
  expect(await listEvents(whole.db)).toMatchObject([{ kind: 'blocking', sites: ['a.example'], status: 'ended' }]);
  expect(await detectionRows(piecemeal)).toEqual(await detectionRows(whole));
  expect(await detect.run({}, whole)).toEqual({ days: 0, changepoints: 0, failed: 0, remaining: 0 });
  expect(await fold.run({}, whole)).toEqual({ events: 1, changed: 0 });
});

test('a block of 90 days is one event with its end, and folding only the recent past agrees with folding all', async () => {
  const { visits, planted } = longBlockOf(1);
  const { range } = planted[0]!;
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
  await fold.run({}, services);
  expect(await listEvents(services.db)).toEqual(events);
});

test('a sparse history costs only its days, and one that fails holds up no other and is tried again', async () => {
  const services = await testServices();
  const days = ['2099-01-01', '2021-08-17', '2021-08-16', '2020-09-21'].map(fromIso);
  await insertRows(
    services.db,
    days.flatMap((day) =>
      tinyVisits({ endsAt: day + DAY })
        .slice(0, 180)
        .map(tier2Row),
    ),
  );
  const command: typeof services.db.command = (statement, params) =>
    (params?.days as number[] | undefined)?.includes(days[2]!)
      ? Promise.reject(new Error('broken'))
      : services.db.command(statement, params);
  const broken = { ...services, db: { ...services.db, command } };
  const rounds = [await detect.run({}, broken), await detect.run({}, broken), await detect.run({}, broken)];
  expect(rounds.map(({ remaining, failed }) => [remaining, failed])).toEqual([
    [3, 0],
    [1, 1],
    [0, 1],
  ]);
  expect((await detectedDays(services.db)).map(({ state }) => state)).toEqual(['done', 'done', 'failed', 'done']);
  expect(await detect.run({}, services)).toMatchObject({ days: 1, failed: 0, remaining: 0 });

  await insertRows(services.db, [tier2Row(tinyVisits({ endsAt: days[2]! + 9 * HOUR })[0]!)]);
  expect((await detectedDays(services.db)).map(({ state }) => state)).toEqual(['done', 'stale', 'stale', 'done']);
  expect(await detect.run({ from: toIso(days[1]!) }, services)).toMatchObject({ days: 1, remaining: 0 });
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
  await detectAndFold(services);
  expect(await listEvents(services.db)).toMatchObject([{ probe_cc: 'XB', kind: 'blocking' }]);
});

test.skipIf(!hasRealData)(
  'the block of Twitter in Uganda is one event, declared by 11:00 and ended within a day',
  async () => {
    const services = await testServices();
    const lines = readFileSync(join(realData, 'series', 'uganda-twitter.jsonl'), 'utf8')
      .trim()
      .split('\n');
    await insertRows(
      services.db,
      lines.map((line) => JSON.parse(line)),
    );
    await detectAndFold(services);
    expect(await listEvents(services.db)).toMatchObject([
      {
        kind: 'blocking',
        targets: ['twitter.com'],
        asns: [20294],
        layers: ['tcp'],
        started_at: '2026-01-18T05:00:00Z',
        status: 'ended',
      },
    ]);
    const [{ detected_at, ended_at }] = (await listEvents(services.db)) as any;
    expect(fromIso(detected_at)).toBeLessThanOrEqual(fromIso('2026-01-18T11:00:00Z'));
    expect(fromIso(ended_at)).toBeGreaterThan(fromIso('2026-01-23T21:00:00Z'));
    expect(fromIso(ended_at)).toBeLessThan(fromIso('2026-01-24T21:00:00Z'));
  },
);

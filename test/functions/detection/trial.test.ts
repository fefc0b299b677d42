import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { detect, tryDetection } from '../../../cli/detect.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { citationOf } from '../../../functions/api/citation.js';
import { readOverrides, thresholdsSchema } from '../../../functions/ledger/overrides.js';
import { readToml } from '../../../functions/platform/config.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, DAY, HOUR } from '../../../functions/platform/time.js';
import { findEvent, listEvents, markEvent } from '../../../functions/queries/events.js';
import { changesBy, compareEvents } from '../../../functions/queries/events-changes.js';
import { readMarkLabels } from '../../../functions/queries/labels.js';
import { END } from '../../support/review-world.js';
import { scratchFolder, testServices } from '../../support/services.js';
import { addVisits } from '../../support/tier2-rows.js';

const LATER = END + 20 * DAY;
const elsewhere = tinyVisits({ endsAt: LATER + HOUR }).map((visit) => ({
  ...visit,
  probe: { ...visit.probe, probe_cc: 'XB' },
}));
const STRICT = { block_cost: 1000 };

let services: Services;
beforeAll(async () => {
  services = await testServices({ now: () => LATER + HOUR });
  await addVisits(services, [...tinyVisits({ endsAt: END }), ...elsewhere]);
  for (const event of await listEvents(services.db))
    await markEvent(services.db, event, { mark: 'confirmed', note: '', author: 'a reviewer' });
});

async function everyRow() {
  const tables = await services.db.query<any>(
    "SELECT name FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree' ORDER BY name",
  );
  const counts = tables.map(
    ({ name }) => `SELECT '${name}' AS name, sum(cityHash64(toString(tuple(*)))) AS hash FROM ${name}`,
  );
  return services.db.query(`SELECT * FROM (${counts.join(' UNION ALL ')}) ORDER BY name SETTINGS final = 1`);
}

test('a dry run changes nothing and predicts the real run, which keeps to its range and loses no marked id', async () => {
  const { db } = services;
  const [later, earlier] = await listEvents(db);
  const request = { range: { from: 0, to: END }, thresholds: STRICT };
  const before = await everyRow();
  const predicted = await tryDetection(services, request);
  expect(await everyRow()).toEqual(before);
  expect(
    await db.query("SELECT name FROM system.databases WHERE name LIKE concat(currentDatabase(), '%dry_run%')"),
  ).toEqual([]);
  expect(predicted).toMatchObject({
    events_gained: [],
    events_changed: [],
    events_lost: [earlier],
    labels: { before: { found: 2, missed: 0 }, after: { found: 1, missed: 1 } },
  });

  expect(await changesBy(db, await readMarkLabels(db), () => detect(services, request))).toMatchObject(predicted);
  expect(await findEvent(db, earlier.event_id)).toMatchObject({ event_id: earlier.event_id, status: 'retracted' });

  // A later run with no file leaves each day its thresholds, and an empty file gives the defaults back.
  await detect(services, { range: ALL_TIME });
  expect(await listEvents(db)).toEqual([later]);
  expect(await readOverrides(db)).toEqual([{ ...request.range, thresholds: STRICT }]);
  expect(await citationOf(db, ALL_TIME, [])).toMatch(/Detector \w{8}; block_cost = 1000 before 9 March 2026\.$/);
  await detect(services, { range: ALL_TIME, thresholds: {} });
  expect((await listEvents(db)).map(({ event_id }) => event_id)).toEqual([later.event_id, earlier.event_id]);
  expect(await readOverrides(db)).toEqual([]);
});

test('a dry run also tells what the next run will do to an event that outlasts the range', async () => {
  const { after_next_run } = await tryDetection(services, { range: { from: END, to: LATER }, thresholds: STRICT });
  expect(after_next_run?.events_changed).toMatchObject([{ before: { probe_cc: 'XB' } }]);
  expect(after_next_run?.events_changed[0]?.columns).toContain('detected_at');
});

test('an event that loses sites, or gets another id, is changed and not the same', async () => {
  const [event] = await listEvents(services.db);
  const wide = { ...event, targets: [...event.targets, 'more.example'] };
  expect(compareEvents([wide], [event]).events_changed).toMatchObject([{ columns: ['targets'] }]);
  expect(compareEvents([event], [{ ...event, event_id: 'other' }])).toMatchObject({
    events_gained: [],
    events_changed: [{ columns: ['event_id'] }],
    events_lost: [],
  });
  expect(compareEvents([event, { ...event, event_id: 'twin' }], [event]).events_lost).toMatchObject([
    { event_id: 'twin' },
  ]);
});

describe('a file of thresholds', () => {
  function read(text: string) {
    const path = join(scratchFolder(), 'try.toml');
    writeFileSync(path, text);
    return readToml(path, thresholdsSchema);
  }
  test('gives those that differ from the defaults', () => {
    expect(read('\uFEFFblock_cost = 12\r\n\r\nshutdown_cost = 16\r\n')).toEqual({ block_cost: 12 });
  });
  test.each([
    ['blockcost = 12', /blockcost.*block_cost/s],
    ['block_cost = "high"', /block_cost/],
    ['source_cost = 0', /source_cost/],
    ['block_cost: 12', /line 1/],
  ])('with %s is refused with the cause', (text, cause) => expect(() => read(text)).toThrow(cause));
});

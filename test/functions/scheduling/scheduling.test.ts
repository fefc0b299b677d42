import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { DAY, HOUR, parseTime, stepsOf, toIso } from '../../../functions/platform/time.js';
import {
  closeParts,
  closeWindow,
  findArrivals,
  openWindow,
  splitBackfill,
} from '../../../functions/scheduling/handler.js';
import { readNotifications } from '../../../functions/scheduling/notifications.js';
import { LIMITS } from '../../../functions/scheduling/open-window.js';
import { testServices } from '../../support/services.js';

const services = await testServices();
const open = (request: object) => openWindow.run({ request, run_id: 'run' }, services) as Promise<any>;

describe('a window', () => {
  it('is the hour before its schedule fired, however late it runs', async () => {
    expect(await open({ time: '2026-01-01T00:30:00Z' })).toMatchObject({
      scope: { from: '2025-12-31T23:00:00Z', to: '2026-01-01T00:00:00Z' },
      limits: LIMITS.bounded,
      detect_from: '2025-12-24T23:00:00Z',
    });
  });

  it("is a day of a backfill, cut to the backfill's range", async () => {
    const { scope } = await open({
      within: { from: '2026-01-01T05', to: '2026-01-09', countries: ['it'] },
      day: '2026-01-01',
    });
    expect(scope).toEqual({ from: '2026-01-01T05:00:00Z', to: '2026-01-02T00:00:00Z', countries: ['IT'], tests: [] });
  });

  it.each([
    [{ form: '2026-01-01' }, /form/],
    [{ from: '2026-01-01' }, /both "from" and "to"/],
    [{ from: '2026-01-02', to: '2026-01-01' }, /before/],
    [{ tiers: [6] }, /tiers/],
  ])('refuses %j', async (request, message) => {
    await expect(open(request)).rejects.toMatchObject({ name: 'UsageError', message: expect.stringMatching(message) });
  });

  it("fails by name for a stage's error, in Lambda's own wrapping too, but not for work that a scheduled run leaves", async () => {
    const state = await open({ time: '2026-01-01T00:30:00Z' });
    await closeWindow.run({ ...state, detect: { remaining: 3 } }, services);
    const error = { Error: 'Error', Cause: JSON.stringify({ errorMessage: 'no room', trace: [] }) };
    await expect(closeWindow.run({ ...state, detect: { error } }, services)).rejects.toThrow(
      /^Detection stopped with Error: no room\./,
    );
  });

  it("stays within an execution's 25,000 events at its longest", () => {
    const { States } = JSON.parse(readFileSync('state-machines/window.asl.json', 'utf8'));
    const loops = JSON.stringify(States).match(/\$\.limits\.rounds/g)!.length;
    // A Task makes five events, and a Pass, a Choice or an iteration two.
    expect(
      LIMITS.long.ingest_rounds * (200 * (5 + 2 + 2) + 20) + loops * LIMITS.long.rounds * (5 + 2 + 2),
    ).toBeLessThan(23_000);
  });
});

describe('a backfill', () => {
  it('of the whole archive fits in a state, even if every day fails, and names what failed', async () => {
    const state = await splitBackfill.run({ from: '2012-12-05', to: '2032-12-05' }, services);
    expect(state.parts).toHaveLength(7305);
    const failed = { ...state, parts: state.parts.map((day) => [day]), finished: {} };
    expect(JSON.stringify(failed).length).toBeLessThan(256 * 1024);
    await expect(closeParts.run(failed, services)).rejects.toThrow(/^Incomplete: 2012-12-05, .* and 7255 more/);
  });

  it('of the later tiers alone lists no day', async () => {
    expect(await splitBackfill.run({ from: '2026-01-01', to: '2026-02-01', tiers: [4, 5] }, services)).toMatchObject({
      parts: [],
      finish: { tiers: [4, 5] },
    });
  });
});

describe('a sweep', () => {
  it('lists recent hours, and catches up on those that the schedule missed', async () => {
    const { db, ...rest } = await testServices();
    const start = parseTime('2026-01-01T20');
    await db.insert('ledger_schedule', [{ arrival_hour: start }]);
    const listed = stepsOf({ from: start, to: start + 2 * DAY }, HOUR).filter(
      (hour) => hour < start + 2 * HOUR || hour >= start + 7 * HOUR,
    );
    await db.insert(
      'ledger_listings',
      listed.map((arrival_hour) => ({ arrival_hour })),
    );
    await db.insert('ledger_objects', [
      { arrival_hour: start + 20 * HOUR, object_key: 'listed and never read', etag: 'a' },
    ]);
    const { parts } = await findArrivals.run({ mode: 'sweep', time: toIso(start + 2 * DAY) }, { ...rest, db });
    expect(parts.map(({ from, to }: any) => `${from.slice(8, 13)} ${to.slice(8, 13)}`)).toEqual([
      '03T13 03T19',
      '02T16 02T17',
      '02T00 02T03',
      '01T22 02T00',
    ]);
  });

  it("leaves the hourly run's hour alone in the daily repair", async () => {
    const { scope } = await findArrivals.run({ mode: 'repair', time: '2020-01-09T00:30' }, services);
    expect(scope).toEqual({ from: '2020-01-01T23:00:00Z', to: '2020-01-08T23:00:00Z' });
  });

  it('catches up on nothing before the schedule first fired', async () => {
    expect((await findArrivals.run({ mode: 'sweep', time: '2020-01-01T12' }, await testServices())).parts).toHaveLength(
      1,
    );
  });
});

describe('notifications', () => {
  const message = (key: string, index: number, eventName = 'ObjectCreated:Put') => ({
    messageId: String(index),
    body: JSON.stringify({ Records: [{ eventName, s3: { object: { key } } }] }),
  });
  const burst = Array.from({ length: 1200 }, (_, index) =>
    message(`raw/20260101/0${index % 2}/IT/tor/202601010${index % 2}_IT_tor.n1.${index}.tar.gz`, index),
  );

  it('make one execution of a burst, with the same name in any order', () => {
    const { executions } = readNotifications({ Records: burst });
    expect([...executions.values()]).toEqual([
      { mode: 'notified', hours: ['2026-01-01T00:00:00Z', '2026-01-01T01:00:00Z'] },
    ]);
    expect(readNotifications({ Records: burst.toReversed() }).executions).toEqual(executions);
  });

  it('start nothing for a test event, a deletion or another key, and hand back what cannot be read', () => {
    const Records = [
      { messageId: 'test', body: '{"Service":"Amazon S3","Event":"s3:TestEvent"}' },
      message('raw/20260101/00/IT/tor/x.tar.gz', 1, 'ObjectRemoved:Delete'),
      message('ip2country-as/x.json', 2),
      { messageId: 'junk', body: 'junk' },
    ];
    expect(readNotifications({ Records })).toEqual({ executions: new Map(), unreadable: ['junk'] });
  });
});

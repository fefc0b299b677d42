import { afterAll, describe, expect, test, vi } from 'vitest';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { newsSince } from '../../../functions/alerts/announce.js';
import { deliver, gate } from '../../../functions/alerts/handler.js';
import { append } from '../../../functions/alerts/log.js';
import { slackPayload } from '../../../functions/alerts/slack.js';
import { forgetSubscriber } from '../../../functions/alerts/subscribers.js';
import { loadConfig } from '../../../functions/platform/config.js';
import type { Services } from '../../../functions/platform/services.js';
import { DELIVERY_CHECK } from '../../../functions/queries/health/delivery.js';
import { DAY, HOUR } from '../../../functions/platform/time.js';
import { alertsOfEvent, findEvent, listEvents, markEvent } from '../../../functions/queries/events.js';
import { deliveryState, readAlertLog } from '../../../functions/queries/events-alerts.js';
import { listen } from '../../support/http.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectEvents } from '../../support/tier2-rows.js';

const END = Date.UTC(2026, 2, 9, 12) / 1000;
const block = tinyVisits({ endsAt: END });
const asOk = (visit: Visit): Visit => ({ ...visit, outcome: 'ok' });
const recovery = tinyVisits({ endsAt: END + 8 * HOUR }).map(asOk);
const servers: { close(): Promise<void> }[] = [];
afterAll(() => Promise.all(servers.map((server) => server.close())));

/** A database, a clock and a webhook. `replies` are given first, then 200. */
async function setUp(alerts = (url: string): object => ({ slack_webhook_url: `${url}/secret-path` })) {
  const slack = { replies: [] as [number, object?][], posts: [] as { path: string; body: string; at: number }[] };
  const server = await listen((request, body, response) => {
    const [status, headers] = slack.replies.shift() ?? [200];
    if (status === 200) slack.posts.push({ path: request.url!, body: body.toString(), at: performance.now() });
    response
      .writeHead(status, { ...headers })
      .end(request.url === '/' ? '<PublishResponse><PublishResult/></PublishResponse>' : `at ${request.url}`);
  });
  servers.push(server);
  const clock = { now: END + HOUR / 2 };
  const services = await testServices({ now: () => clock.now }, { alerts: alerts(server.url) });
  const titles = () => slack.posts.map(({ body }) => JSON.parse(body).text.split('\n')[0]);
  return { services, db: services.db, slack, clock, titles, url: server.url, send: () => deliver.run({}, services) };
}

test('an event is announced, revised and ended once each, whatever the runs; then comes a heartbeat', async () => {
  const { services, db, slack, clock, titles, send } = await setUp();
  await addVisits(services, block);
  const results = await Promise.all([send(), send()]);
  expect(results.map(({ announced, sent }) => [announced, sent])).toEqual([
    [1, 1],
    [0, 0],
  ]);
  expect(slack.posts[0]!.body).toMatch(
    /has been blocked on AS64496 and AS64497 in XA since 09:00 UTC on 9 March 2026, through .*Confidence is high: 12 observers/,
  );
  // Explorer has no page for a uid that is made up.
  expect(slack.posts[0]!.body).not.toContain('explorer.ooni.org');

  const wider = recovery.map((visit): Visit =>
    visit.url.includes('weather') ? visit : { ...visit, outcome: 'tls_reset' },
  );
  await addVisits(services, wider);
  await send();
  expect(titles()).toHaveLength(1);
  clock.now = END + 8 * HOUR;
  await send();
  await addVisits(services, tinyVisits({ endsAt: END + 16 * HOUR }).map(asOk));
  clock.now = END + 16 * HOUR;
  await send();
  await send();
  clock.now += 25 * HOUR;
  await send();
  await send();
  expect(titles()).toEqual([
    'news.example blocked in XA',
    'Update: news.example and shop.example blocked in XA',
    'Ended: news.example and shop.example blocked in XA',
    'oonipipe heartbeat',
  ]);
  expect(await deliveryState(db, services.config)).toMatchObject({ undelivered: 0, last_heartbeat: clock.now });
});

test('late data moves an event: its id and its mark follow, and nobody is alerted again. Data that removes it retracts it', async () => {
  const { services, db, titles, send } = await setUp();
  const isLate = ({ time }: Visit) => time >= END - 3 * HOUR && time < END - 2 * HOUR;
  await addVisits(
    services,
    block.filter((visit) => !isLate(visit)),
  );
  await send();
  const [first] = await listEvents(db);
  await markEvent(db, first!, { mark: 'confirmed', note: 'a court order' });

  await addVisits(services, block.filter(isLate));
  await send();
  const moved = (await findEvent(db, first!.event_id))!;
  expect(moved.event_id).not.toBe(first!.event_id);
  expect(await listEvents(db)).toMatchObject([
    { event_id: moved.event_id, started_at: '2026-03-09T09:00:00Z', mark: 'confirmed', mark_note: 'a court order' },
  ]);

  await addVisits(services, block.map(asOk), { row_version: 1 });
  await send();
  await send();
  expect(await listEvents(db)).toMatchObject([{ event_id: first!.event_id, status: 'retracted' }]);
  expect(titles()).toEqual(['news.example blocked in XA', 'Retracted: news.example blocked in XA']);
  const [retracted] = await listEvents(db);
  expect((await alertsOfEvent(db, retracted!)).map(({ entry }) => entry)).toEqual([
    'announced',
    'sent',
    'retracted',
    'sent',
  ]);
});

test('a rebuild under a restored log alerts nobody, at any of its stages', async () => {
  const original = await setUp();
  await addVisits(original.services, block);
  await original.send();
  await addVisits(original.services, recovery);
  original.clock.now = END + 8 * HOUR;
  await original.send();
  expect(original.titles()).toHaveLength(2);

  const { services, db, clock, titles, send } = await setUp();
  clock.now = END + 9 * HOUR;
  await db.insert('alert_log', await original.db.query<object>('SELECT * FROM alert_log'));
  for (const visits of [[], block.slice(0, 100), block.slice(200), block, recovery]) {
    await addVisits(services, visits);
    expect(await send()).toMatchObject({ announced: 0, sent: 0 });
  }
  expect(titles()).toEqual([]);
  expect(await listEvents(db)).toEqual(await listEvents(original.db));
});

test('an old event never alerts, a pause of any length loses nothing, and a standing block announces only its end', async () => {
  const { services, clock, titles, send } = await setUp(() => ({}));
  const elsewhere = (probe_cc: string, visits: Visit[]) =>
    visits.map((visit) => ({
      ...visit,
      url: visit.url.replace('//', `//${probe_cc}.`),
      probe: { ...visit.probe, probe_cc },
    }));
  await append(services, [{ entry: 'paused' }]);
  await addVisits(services, [
    ...block,
    ...elsewhere('XB', tinyVisits({ endsAt: END - 4 * DAY })),
    ...elsewhere('XC', [...block.slice(180), ...recovery]),
  ]);
  clock.now += 20 * DAY;
  expect(await gate.run({}, services)).toEqual({ paused: true });
  expect(await send()).toMatchObject({ announced: 0 });

  await append(services, [{ entry: 'resumed' }]);
  await send();
  const log = (await readAlertLog(services.db)).map(({ entry, probe_cc }) => `${entry} ${probe_cc}`.trim());
  expect(log.sort()).toEqual(['announced XA', 'ended XC', 'paused', 'resumed']);
  expect(titles()).toEqual([]);
  expect(newsSince(100 * HOUR, [{ from: 0, to: 10 * HOUR, reason: '' }])).toBe(28 * HOUR);
});

describe('delivery', () => {
  test('waits as Slack asks, keeps what it could not send, and never records the address', async () => {
    const { services, db, slack, clock, titles, send } = await setUp();
    await addVisits(services, block);
    slack.replies.push([404], [500], [429, { 'retry-after': '120' }]);
    expect(await send()).toEqual({ announced: 1, sent: 0, failed: 1, remaining: 0 });
    expect(await send()).toMatchObject({ sent: 0, failed: 1 });
    expect(await send()).toMatchObject({ sent: 0, failed: 1 });
    expect(await deliveryState(db, services.config)).toMatchObject({ undelivered: 1, oldest_undelivered: clock.now });

    clock.now += 121;
    slack.replies.push([429, { 'retry-after': '2' }]);
    const start = performance.now();
    expect(await send()).toMatchObject({ sent: 1, failed: 0 });
    expect(slack.posts[0]!.at - start).toBeGreaterThan(1990);
    expect(titles()).toHaveLength(1);
    const log = await readAlertLog(db);
    expect(log.filter(({ entry }) => entry === 'failed').map(({ detail }) => detail)).toEqual([
      'HTTP 404',
      'HTTP 500',
      'HTTP 429',
      'HTTP 429',
    ]);
    expect(JSON.stringify(log)).not.toContain('secret-path');
  });

  test('goes to the subscriptions that match, by Slack and SNS', async () => {
    const { services, db, slack, url, send } = await setUp((base) => ({
      dashboard_url: 'https://dashboard.example/',
      sns_topic_arn: 'arn:aws:sns:eu-central-1:123456789012:alerts',
      subscriptions: [
        { name: 'news', slack_webhook_url: `${base}/news`, countries: ['xa'], categories: ['news'] },
        { name: 'site', slack_webhook_url: `${base}/site`, targets: ['www.news.example'] },
        { name: 'abroad', slack_webhook_url: `${base}/abroad`, countries: ['XB'] },
        { name: 'games', slack_webhook_url: `${base}/games`, categories: ['GAME'] },
      ],
    }));
    vi.stubEnv('AWS_ENDPOINT_URL_SNS', url);
    await db.insert('citizenlab_snapshots', [
      { snapshot_id: 's', domain: 'news.example', cc: 'xa', category_code: 'NEWS' },
    ]);
    await db.insert('reference_snapshots', [{ reference_set: 'test_lists', snapshot_id: 's' }]);
    await addVisits(services, block);
    await detectEvents(services);
    expect(await send()).toMatchObject({ announced: 1, sent: 3 });
    expect(slack.posts.map(({ path }) => path).sort()).toEqual(['/', '/news', '/site']);

    const [{ event_id }] = (await listEvents(db)) as any;
    const published = new URLSearchParams(slack.posts.find(({ path }) => path === '/')!.body);
    const message = JSON.parse(published.get('Message')!);
    expect(published.get('Subject')).toBe('news.example blocked in XA');
    expect(message.links[0].url).toBe(`https://dashboard.example/events/${event_id}`);
    expect(message).toMatchObject({ entry: 'announced', event: { event_id, categories: ['NEWS'] } });
    // With a structure, SNS would drop the attributes.
    expect(published.has('MessageStructure')).toBe(false);
    expect(published.get('MessageAttributes.entry.3.Value.StringValue')).toBe('XA');
  });

  test("a stranger's hostname can mention nobody and link nowhere", () => {
    const hostile = '<!channel> <https://evil.example|x> \u202e';
    const payload = JSON.stringify(
      slackPayload({ alert_id: '', entry: 'announced', title: hostile, lines: [hostile], links: [] }),
    );
    expect(payload).not.toMatch(/[<>\u202e]/);
    expect(payload).toContain('&lt;!channel&gt;');
  });
});

describe('a run without the settings of a known destination', () => {
  const bare = (services: Services): Services => ({
    ...services,
    config: { ...services.config, alerts: loadConfig({}).alerts },
  });

  test('leaves it owed what passes its filters, and fails the health check until that is sent', async () => {
    const { services, slack, clock, send } = await setUp((url) => ({
      slack_webhook_url: `${url}/all`,
      subscriptions: [
        { name: 'same channel', slack_webhook_url: `${url}/all`, countries: ['XA'] },
        { name: 'site', slack_webhook_url: `${url}/site`, targets: ['news.example'] },
        { name: 'abroad', slack_webhook_url: `${url}/abroad`, countries: ['XB'] },
      ],
    }));
    await send();
    await addVisits(services, block);
    expect(await deliver.run({}, bare(services))).toMatchObject({ announced: 1, sent: 0, failed: 2 });
    clock.now += 5 * DAY;
    expect(await DELIVERY_CHECK.read(bare(services))).toMatchObject({ ok: false, value: 2 });
    await send();
    const told = slack.posts.filter(({ body }) => body.includes('news.example blocked'));
    expect(told.map(({ path }) => path)).toEqual(['/all', '/site']);
    expect(await DELIVERY_CHECK.read(bare(services))).toMatchObject({ ok: true, value: 0 });
  });

  test('owes it nothing once it is forgotten, even if the name is used again', async () => {
    const { services, db, titles, send } = await setUp();
    await send();
    await addVisits(services, block);
    await deliver.run({}, bare(services));
    await expect(forgetSubscriber(services, 'slack')).rejects.toThrow(/still configured/);
    await forgetSubscriber(bare(services), 'slack');
    expect(await deliveryState(db, bare(services).config)).toMatchObject({ destinations: 0, undelivered: 0 });
    await send();
    expect(titles()).toEqual([]);
  });
});

test("a webhook's event id stays the same when late data moves the onset", async () => {
  const { services, db, slack, clock, send } = await setUp((url) => ({
    webhook_url: `${url}/hook`,
    webhook_secret: 'x'.repeat(24),
  }));
  const isLate = ({ time }: Visit) => time >= END - 3 * HOUR && time < END - 2 * HOUR;
  await addVisits(
    services,
    block.filter((visit) => !isLate(visit)),
  );
  await send();
  await addVisits(services, [...block.filter(isLate), ...recovery]);
  clock.now = END + 8 * HOUR;
  await send();
  const [announced, ended] = slack.posts.map(({ body }) => JSON.parse(body));
  expect(ended).toMatchObject({ entry: 'ended', event: { event_id: announced.event.event_id } });
  expect((await listEvents(db))[0]!.event_id).not.toBe(announced.event.event_id);
});

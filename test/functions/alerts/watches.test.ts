import { createHmac } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Outcome, Visit } from '../../../cli/synthetic/measurement.js';
import { deliver } from '../../../functions/alerts/deliver.js';
import { signatureOf } from '../../../functions/alerts/webhook.js';
import { createApp } from '../../../functions/api/app.js';
import { loadConfig } from '../../../functions/platform/config.js';
import type { Services } from '../../../functions/platform/services.js';
import { HOUR } from '../../../functions/platform/time.js';
import { listBlocks, markBlock } from '../../../functions/queries/blocks.js';
import { listEvents, markEvent } from '../../../functions/queries/events.js';
import { destinationsOf } from '../../../functions/queries/events-alerts.js';
import { listen } from '../../support/http.js';
import { testServices } from '../../support/services.js';
import { addVisits } from '../../support/tier2-rows.js';

const START = Date.UTC(2026, 2, 2) / 1000;
const SECRET = 'a key of more than twenty-four characters';
const FIVE = ['a.example', 'b.example', 'c.example', 'd.example', 'twitter.com'];

/** What each site of a country gives at an hour, to a user of the network's resolver or of a public one. */
type Story = Record<string, (hour: number, isPublic: boolean) => Outcome | undefined>;
const failing = (isBlocked: boolean): Outcome => (isBlocked ? 'tls_reset' : 'ok');
const escalating = (at: number) => (hour: number, isPublic: boolean) =>
  isPublic ? failing(hour >= at) : hour >= 5 ? 'dns_injection' : 'ok';
const STORIES: Record<string, Story> = {
  XA: Object.fromEntries(
    FIVE.map((site) => [site, (hour) => failing(hour >= 5 && (site !== 'twitter.com' || hour < 22))]),
  ),
  XB: { 'exam.example': (hour) => failing(hour < 72 && hour % 24 >= 5 && hour % 24 < 9) },
  XC: { 'soon.example': escalating(27) },
  XD: { 'late.example': escalating(60) },
  XE: { 'old.example': () => 'dns_nxdomain' },
  XF: { 'dropped.example': (hour) => (hour < 8 ? failing(hour >= 5) : undefined) },
};

function* visitsIn(from: number, to: number): Generator<Visit> {
  for (let hour = from; hour < to; hour++) {
    if (hour >= 66 && hour < 198) continue;
    for (const [probe_cc, story] of Object.entries(STORIES)) {
      const others = Array.from({ length: Object.keys(story).length + 1 }, (_, index) => `open${index}.example`);
      for (let index = 0; index < 8; index++) {
        const [probe_asn, isPublic] = [64496 + (index % 2), index >= 4];
        const name = `${probe_cc}/${index}`;
        const resolver_asn = isPublic ? 64511 : probe_asn;
        const probe = { probe_cc, probe_asn, resolver_asn, software_version: `5.2.${index % 3}`, name, sendsId: true };
        const sessionStart = START + hour * HOUR + index * 400;
        for (const [place, site] of [...Object.keys(story), ...others].entries()) {
          const outcome = story[site] ? story[site](hour, isPublic) : 'ok';
          if (outcome) yield { probe, url: `https://${site}/`, outcome, time: sessionStart + place, sessionStart };
        }
      }
    }
  }
}

const posts: { path: string; headers: any; raw: string; message: any }[] = [];
const receiver = await listen((request, body, response) => {
  const raw = body.toString();
  posts.push({ path: request.url!, headers: request.headers, raw, message: JSON.parse(raw) });
  response.end();
});
afterAll(receiver.close);

const hook = (name: string) => ({ webhook_url: `${receiver.url}/${name}`, webhook_secret: SECRET });
const toldTo = (name: string, probe_cc?: string) =>
  posts
    .filter(({ path, message }) => path === `/${name}` && message.event)
    .map(({ message }) => message)
    .filter(({ event }) => event.probe_cc === (probe_cc ?? event.probe_cc));
const titlesOf = (name: string, probe_cc?: string) => toldTo(name, probe_cc).map(({ title }) => title);

let services: Services;
const clock = { now: START };

beforeAll(async () => {
  const subscriptions = [
    { name: 'twitter', ...hook('twitter'), countries: ['XA'], targets: ['x.com'] },
    { name: 'two', ...hook('two'), targets: ['a.example', 'b.example'] },
    { name: 'standing', ...hook('standing'), countries: ['XE'], standing: true },
    { name: 'changes', ...hook('changes'), countries: ['XE'] },
  ];
  services = await testServices({ now: () => clock.now }, { alerts: { ...hook('all'), subscriptions } as any });
  let from = 0;
  for (const to of [8, 15, 32, 39, 66, 199]) {
    await addVisits(services, visitsIn(from, to));
    clock.now = START + to * HOUR;
    await deliver(services);
    from = to;
  }
}, 120_000);

describe('a subscriber', () => {
  test('to one site among five gets one message for its block and one for its lifting', () => {
    expect(titlesOf('twitter')).toEqual(['twitter.com blocked in XA', 'Ended: twitter.com blocked in XA']);
    expect(toldTo('twitter')[1].lines[0]).toMatch(
      /^twitter.com was blocked .* 05:00 UTC on 2 March 2026 to 22:00 UTC on 2 March 2026/,
    );
    expect(toldTo('twitter')[1].event).toMatchObject({ n_measurements: 17 * 8, n_failed: 17 * 8 });
  });

  test('to everything is told of the one event, and that a site was freed', () => {
    expect(toldTo('all', 'XA').map(({ entry, event }) => [entry, event.sites])).toEqual([
      ['announced', FIVE],
      ['revised', FIVE],
    ]);
    expect(toldTo('all', 'XA')[1].lines[0]).toBe('It is lifted for twitter.com, and goes on for the rest.');
  });

  test('to two services is told of each', () => {
    expect(titlesOf('two')).toEqual(['a.example blocked in XA', 'b.example blocked in XA']);
  });

  test('is told of a standing block, once, only if they ask', () => {
    expect(titlesOf('standing')).toEqual(['old.example blocked in XE']);
    expect(toldTo('standing')[0].lines[0]).toContain('since at least');
    expect([...titlesOf('changes'), ...titlesOf('all', 'XE')]).toEqual([]);
  });
});

test('a block that returns each morning is announced once, then called recurring, and ends when it stays away', () => {
  expect(toldTo('all', 'XB').map(({ entry }) => entry)).toEqual(['announced', 'ended', 'revised', 'ended']);
  expect(toldTo('all', 'XB')[2].lines[0]).toMatch(/^It is recurring/);
  expect(toldTo('all', 'XB')[3].event).toMatchObject({ n_intervals: 3, ended_at: '2026-03-04T09:00:00Z' });
});

test('a method that takes away the access that remained is announced: as an update, or after days as a new event', () => {
  expect(toldTo('all', 'XC').map(({ entry }) => entry)).toEqual(['announced', 'revised']);
  expect(toldTo('all', 'XC')[1].lines[0]).toMatch(/^It now also works through TLS handshakes/);
  expect(toldTo('all', 'XD').map(({ entry, event }) => [entry, event.layers])).toEqual([
    ['announced', ['dns']],
    ['announced', ['tls']],
  ]);
});

test('a block that nobody has measured for a week is not counted as going on', async () => {
  clock.now += 25 * HOUR;
  await deliver(services);
  const heartbeat = posts.findLast(({ path, message }) => path === '/all' && message.entry === 'heartbeat')!;
  expect(heartbeat.message.lines[0]).toContain(
    'Ongoing events: 4. Not measured for a week, and so not known to go on: 1.',
  );
});

const feed = async (query: string) => {
  const text = await (await createApp(services).request(`/api/v1/feed.atom?${query}`)).text();
  const field = (entry: string, name: string) => new RegExp(`<${name}[^>]*>(.*?)<`).exec(entry)![1]!;
  const entries = text.split('<entry>').slice(1);
  return entries.map((entry) => ({ title: field(entry, 'title'), updated: field(entry, 'updated'), entry }));
};

test.each([
  ['target=x.com', ['[ended] twitter.com blocked in XA']],
  ['target=x.com&status=ongoing', []],
  ['target=exam.example&target=a.example', ['[ended] exam.example blocked in XB', 'a.example blocked in XA']],
  [
    'probe_cc=XB&probe_cc=XF',
    ['[ended] exam.example blocked in XB', '[not measured lately] dropped.example blocked in XF'],
  ],
  ['kind=standing', ['old.example blocked in XE']],
  ['probe_cc=XD&until=2026-03-03', ['late.example blocked in XD']],
  ['probe_asn=1', []],
])('the feed of %s speaks of that alone', async (query, titles) => {
  expect((await feed(query)).map(({ title }) => title).sort()).toEqual(titles);
});

describe('a correction', () => {
  const send = async () => {
    const from = posts.length;
    await deliver(services);
    return posts.slice(from).map(({ path, message }) => ({ path, ...message }));
  };

  test('of a block goes, with its note, to those who were told of that block', async () => {
    const [before] = await feed('probe_cc=XA');
    for (const block of await listBlocks(services.db, { targets: ['a.example'] }))
      await markBlock(services.db, block, { mark: 'false', note: 'The site had moved' });
    const [all, two, ...others] = await send();
    expect([all.path, two.path, others]).toEqual(['/all', '/two', []]);
    expect(all).toMatchObject({ entry: 'corrected', event: { sites: FIVE.slice(1), n_blocks: 8 } });
    expect(all.lines[0]).toBe(
      'A reviewer has found the report of a.example on AS64496 and a.example on AS64497 to be false: The site had moved.',
    );
    expect(two.title).toBe('Correction, false report: a.example blocked in XA');
    expect(two.lines[0]).toContain('The site had moved');
    expect(await listEvents(services.db, { countries: ['XA'] })).toMatchObject([{ sites: FIVE.slice(1), mark: '' }]);

    const [after] = await feed('probe_cc=XA');
    expect(after!.title).toMatch(/^\[corrected\] twitter.com, b.example and 2 more/);
    expect(after!.entry).toContain('The site had moved');
    expect(after!.updated > before!.updated).toBe(true);
    expect(await feed('target=a.example')).toMatchObject([{ title: '[marked false] a.example blocked in XA' }]);
  });

  test('of an event goes to all who were told of any part, and can be withdrawn', async () => {
    const [event] = await listEvents(services.db, { countries: ['XA'] });
    await markEvent(services.db, event!, { mark: 'false', note: 'A fault of the carrier' });
    const corrections = await send();
    expect(corrections.map(({ path }) => path)).toEqual(['/all', '/twitter', '/two']);
    for (const { lines } of corrections) expect(lines[0]).toContain('A fault of the carrier');
    expect(new Set((await listBlocks(services.db, { countries: ['XA'] })).map(({ mark }) => mark))).toEqual(
      new Set(['false']),
    );

    const [marked] = await feed('probe_cc=XA');
    await markEvent(services.db, event!, { mark: '', note: '' });
    expect((await feed('probe_cc=XA'))[0]!.updated > marked!.updated).toBe(true);
    const withdrawals = await send();
    expect(withdrawals.map(({ path }) => path)).toEqual(['/all', '/twitter', '/two']);
    expect(withdrawals[2]).toMatchObject({ event: { sites: ['b.example'], mark: '' } });
    expect(withdrawals[2].lines[0]).toBe('The correction is withdrawn: the report stands.');
  });
});

test('a watched site that later data clears is retracted, though its event stands', async () => {
  const cleared = [...visitsIn(0, 199)].filter(({ url }) => url.includes('//b.example'));
  await addVisits(
    services,
    cleared.map((visit): Visit => ({ ...visit, outcome: 'ok' })),
    { row_version: 1 },
  );
  const from = posts.length;
  await deliver(services);
  await deliver(services);
  expect(posts.slice(from).map(({ path, message }) => [path, message.title])).toEqual([
    ['/two', 'Retracted: b.example blocked in XA'],
  ]);
});

describe('a plain webhook', () => {
  test('gets messages that its key verifies', () => {
    for (const { headers, raw, message } of posts) {
      const signed = `${message.alert_id}.${headers['webhook-timestamp']}.${raw}`;
      expect(headers['webhook-signature']).toBe(`v1,${createHmac('sha256', SECRET).update(signed).digest('base64')}`);
    }
    expect(posts.length).toBeGreaterThan(10);
  });

  test('takes a key in the form of Standard Webhooks', () => {
    const encoded = `whsec_${Buffer.from(SECRET).toString('base64')}`;
    expect(signatureOf(encoded, 'id', 1, '{}')).toEqual(signatureOf(SECRET, 'id', 1, '{}'));
  });

  test('needs a key, and gets nothing in shadow mode', () => {
    const ALERTS_WEBHOOK_URL = receiver.url;
    expect(() => loadConfig({ ALERTS_WEBHOOK_URL })).toThrow(/needs a webhook_secret/);
    expect(() => loadConfig({ ALERTS_WEBHOOK_URL, ALERTS_WEBHOOK_SECRET: 'short' })).toThrow(/at least 24/);
    const settings = { ALERTS_WEBHOOK_URL, ALERTS_WEBHOOK_SECRET: SECRET };
    expect(destinationsOf(loadConfig(settings))).toHaveLength(1);
    expect(destinationsOf(loadConfig({ ...settings, ALERTS_LOG_ONLY: 'true' }))).toEqual([]);
  });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createApp } from '../../functions/api/app.js';
import { DAY, toIso } from '../../functions/platform/time.js';
import { listEvents, markEvent } from '../../functions/queries/events.js';
import { href } from '../../functions/queries/links.js';
import { END, loadBusyWorld, START } from '../support/busy-world.js';
import { jsonLines } from '../support/cli.js';
import { command } from '../support/command.js';
import { dashboardTab, serveApp } from '../support/dashboard.js';
import { parseFeed } from '../support/feed.js';
import { SCALE } from '../support/scale.js';
import { testServices } from '../support/services.js';

const services = await testServices({ now: () => END });
await loadBusyWorld(services);
const all = await listEvents(services.db);
const large = all.find(({ sites }) => sites.length > 10)!;
await markEvent(
  services.db,
  all.find(({ kind }) => kind === 'server_refusal')!,
  { mark: 'false', note: '' },
);
await services.db.command(
  `INSERT INTO folded_events SELECT * REPLACE ('XA-doubt' AS event_id, 'suspected' AS kind)
  FROM (SELECT * FROM folded_events FINAL WHERE event_id = '${large.event_id}')`,
);
const app = createApp(services);
const origin = await serveApp(app);
const { page, open } = await dashboardTab(origin);
const get = async (path: string) => (await (await app.request(`/api/v1/${path}`)).json()) as any;
const listed = async (query: string) => (await get(`events?${query}`)).results.map(({ event_id }: any) => event_id);

const FLAGS: Record<string, string> = { probe_cc: 'cc', probe_asn: 'asn', since: 'from', until: 'to' };

async function printed(filter: Record<string, string[]>) {
  const flags = Object.entries(filter).flatMap(([name, values]) =>
    values.flatMap((value) => [`--${FLAGS[name] ?? name}`, value]),
  );
  const { stdout } = await command(services, ['events', '--format', 'json', ...flags]);
  return jsonLines(stdout).map(({ event_id }) => event_id);
}

/** Up to three values, as repeated parameters or between commas. */
const some = (...values: string[]) =>
  fc
    .tuple(fc.shuffledSubarray(values, { minLength: 1, maxLength: 3 }), fc.boolean())
    .map(([chosen, hasCommas]) => (hasCommas ? [chosen.join(', ')] : chosen));
const day = (min: number, max: number) =>
  fc.integer({ min, max }).map((days) => [toIso(START + days * DAY).slice(0, 10)]);
const rarely = (values: fc.Arbitrary<string[]>) => fc.oneof({ weight: 2, arbitrary: fc.constant([]) }, values);
const filters = fc.record({
  probe_cc: rarely(some('XA', 'xb', 'XC', 'Kenya')),
  kind: rarely(some('blocking', 'Site_Down', 'censorship', 'server_refusal', 'all')),
  status: rarely(some('ongoing', 'active', 'unmeasured', 'ended', 'retracted')),
  category: rarely(some('none', 'NONE', 'NEWS')),
  target: rarely(
    some(
      'Blog',
      'exam.example.',
      'wiki',
      'wide world',
      `https://www.bank.example/?q=${'a,'.repeat(200)}z`,
      'shop.example',
    ),
  ),
  probe_asn: rarely(some('64496', 'AS64506', 'as64507')),
  since: rarely(day(0, 7)),
  until: rarely(day(7, 12)),
});

it('the page, its feed, the API and the command list the same events for any filter', async () => {
  const lists = new Set<string>();
  const idIn = (link: string) => link.split('/').at(-1);
  await fc.assert(
    fc.asyncProperty(filters, async (filter) => {
      const query = href('', filter);
      const ids = await listed(query.slice(1));
      await open(`/${query}`);
      const shown = await page.locator('a.headline').evaluateAll((links) => links.map((a) => a.getAttribute('href')!));
      expect(shown.map(idIn)).toEqual(ids);
      expect(await printed(filter)).toEqual(ids);
      const own = await page.getByRole('link', { name: 'Atom feed' }).getAttribute('href');
      for (const feed of [own!, `/api/v1/feed.atom${query}`]) {
        const { items } = await parseFeed(await (await app.request(feed)).text());
        expect(items.map(({ link }) => idIn(link)).sort()).toEqual(ids.toSorted());
      }
      lists.add(ids.join());
    }),
    { seed: 30, numRuns: 12 * SCALE, endOnFailure: true, unbiased: true },
  );
  expect(lists.size).toBeGreaterThan(6);
}, 600_000);

it('lists a suspected event only when it is asked for by kind', async () => {
  expect((await listed('')).toSorted()).toEqual(all.map(({ event_id }) => event_id).sort());
  expect(await listed('kind=all')).toContain('XA-doubt');
});

it('goes by the state of the site that is asked for, not of its whole event', async () => {
  expect(await listed('target=chat.example&status=active')).toEqual([large.event_id]);
  expect(await listed('target=blog.example&status=active')).toEqual([]);
  expect(await listed('target=blog.example&status=ended')).toEqual([large.event_id]);
  expect(await listed('target=blog.example&since=2026-03-11')).toEqual([]);
});

it('takes a word for the sites that search finds, and only offers the site of a subdomain', async () => {
  expect(await listed('target=Chat')).toEqual([large.event_id]);
  expect(await listed('target=at.example')).toEqual([]);
  expect((await get('sites?q=https://m.chat.example/x')).results).toMatchObject([
    { site: 'chat.example', is_meant: false },
  ]);
  const count = async (site: string) => (await get(`analysis?site=${site}&count=true&limit=1`)).metadata.count;
  expect(await count('Wide World')).toBe(await count('wide-world-media-network.example'));
  expect(await count('Wide World')).toBeGreaterThan(0);
});

import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import { afterAll, describe, expect, it } from 'vitest';
import { ROUTES } from '../../functions/api/routes/all.js';
import { dashboardTab, serveApp } from '../support/dashboard.js';
import { HOSTILE, publishedWorld } from '../support/published.js';

const { app, readOnly, hostileUid } = await publishedWorld();
afterAll(() => readOnly.close());
const { page, faults, open, follow, after, back, text } = await dashboardTab(await serveApp(app));

const eventOf = async (country: string) =>
  ((await (await app.request(`/api/v1/events?probe_cc=${country}`)).json()) as any).results[0].event_id;

/** Presses Tab until the focus is on something with this text or name. */
async function tabTo(name: RegExp) {
  for (let presses = 0; presses < 150; presses++) {
    await page.keyboard.press('Tab');
    const [focused, isMarked] = await page.evaluate<[string, boolean]>(
      `(({ name, textContent }) => [name || textContent, getComputedStyle(document.activeElement).outlineStyle !== 'none'])(document.activeElement)`,
    );
    if (isMarked && name.test(focused)) return;
  }
  throw new Error(`Tab does not reach ${name} on ${page.url()}`);
}

it('leads by the keyboard alone from the list of events to a measurement, and back', async () => {
  const { keyboard } = page;
  const enter = (name: RegExp) => tabTo(name).then(() => after(() => keyboard.press('Enter')));
  await open('/');
  await tabTo(/^target$/);
  await keyboard.type('News');
  await tabTo(/^category$/);
  await keyboard.type('News');
  await enter(/^Show$/);
  expect(page.url()).toMatch(/target=News&category=NEWS/);
  expect(await text()).toContain('“News” stands for news.example');
  expect(await page.locator('.events li').count()).toBe(1);

  await enter(/^news.example blocked in XA$/);
  expect(await text()).toMatch(/blocked on AS64496 and AS64497[^]*Onset[^]*AS64496 .*0 of 30 .*18 of 18[^]*announced/);
  await tabTo(/^As a table/);
  await keyboard.press('Space');
  await enter(/^AS64496/);
  expect(await text()).toMatch(/^Network\s+AS64496[^]*What was blocked: AS64496[^]*1 was blocked, on 1 network/);
  expect(await back()).toBe(true);
  await enter(/^during$/);
  expect(await text()).toMatch(
    /Blocked news\.example[^]*10\.10\.34\.36:443[^]*handshake done[^]*country_consistent_blockpage[^]*Fingerprints: demo\.dns/,
  );
});

it("applies a country's filter to its chart, its downloads and its links", async () => {
  await open('/countries/XA?category=NEWS&probe_asn=64497&since=2026-03-08&until=2026-03-09');
  expect(await page.locator('figure td:first-child').allTextContents()).toEqual(['news.example']);
  const names = /CSV|Atom feed|List all|Filter them/;
  const links = await page
    .getByRole('link', { name: names })
    .evaluateAll((all) => all.map((a) => a.getAttribute('href')!));
  expect(links.length).toBeGreaterThan(6);
  for (const link of links)
    expect(Object.fromEntries(new URL(link, 'http://localhost').searchParams), link).toMatchObject({
      category: 'NEWS',
      probe_asn: '64497',
      since: '2026-03-08',
    });
});

it('offers the site of a subdomain, whatever the length of its URL', async () => {
  await open(`/?target=${encodeURIComponent(`https://m.news.example/${'long/'.repeat(100)}`)}`);
  await follow(/^news\.example$/);
  expect(await page.locator('.events li').count()).toBe(1);
});

it('leads from a square of a heatmap to its measurements, and tells no data from ok', async () => {
  await open('/countries/XA');
  const chart = page.locator('.chart svg');
  expect([await chart.locator('rect[fill]').count(), await chart.locator('circle').count()]).toEqual([3 * 8, 3 * 16]);
  const square = chart.locator('rect[fill]').nth(7);
  await square.hover();
  await page.getByText('12 measurements: 12 failed').waitFor();
  await after(() => page.mouse.down().then(() => page.mouse.up()));
  expect(await page.locator('tbody tr', { hasText: /blocked.*news\.example/i }).count()).toBe(12);
});

it('finds a site by search', async () => {
  await page.getByRole('searchbox', { name: 'Search for a site or app' }).fill('https://www.News.example/page');
  await after(() => page.keyboard.press('Enter'));
  await follow('news.example');
  expect(await page.locator('.chart svg').count()).toBe(2);
});

it('shows the control beside the probe on a phone, with no scrolling', async () => {
  await page.setViewportSize({ width: 380, height: 700 });
  await open(`/events/${await eventOf('XA')}`);
  await follow('during');
  const table = page.getByRole('group', { name: 'Endpoints' });
  expect(await table.evaluate((node) => node.scrollWidth - node.clientWidth)).toBe(0);
});

it('downloads a chart as SVG and CSV, each with its citation', async () => {
  await open(`/events/${await eventOf('XA')}`);
  for (const [format, content] of [
    ['SVG', /^<svg[^]*Failed at DNS/],
    ['CSV', /^"?# Source.*\nevent_id,probe_cc,probe_asn,/],
  ] as const) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.locator('figure').getByText(`Download ${format}`).first().click(),
    ]);
    const file = readFileSync(await download.path(), 'utf8');
    expect(file).toMatch(content);
    expect(file.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ')).toMatch(
      /2026-03-\d\d .* Rule set \w{8}-\w{8}\. Fingerprints \w{16}/,
    );
  }
});

it('has an example of each route that works, and a form that sends a list', async () => {
  await open('/docs');
  const examples = await page.locator('.example a').allTextContents();
  // No event is confirmed, so there is no incident to show.
  expect(examples).toHaveLength(ROUTES.length - 1);
  for (const example of examples) expect((await app.request(example)).status, example).toBe(200);
  const route = page.locator('.route', { has: page.getByText('GET /api/v1/events', { exact: true }) });
  await route.locator('summary').click();
  await route.getByLabel('probe_cc').fill('XA, XB');
  await Promise.all([page.waitForEvent('load'), route.getByRole('button', { name: 'Send' }).click()]);
  expect(page.url()).toMatch(/\/api\/v1\/events\?probe_cc=XA&probe_cc=XB$/);
});

describe.each<[string, string, string[]]>([
  ['events', '/?kind=all', [HOSTILE.hostname]],
  ['no events', '/events?probe_cc=IT', ['No event matches']],
  ['a bad filter', '/?since=soon', ['“soon” is not a date']],
  ['an event', `/events/${await eventOf('XB')}`, [HOSTILE.hostname, 'AS64500 =HY']],
  ['an unknown event', '/events/none', ['Not found']],
  ['countries', '/countries', ['XB']],
  ['a country', '/countries/XB', [HOSTILE.hostname, HOSTILE.title]],
  ['a country with no data', '/countries/IT', ['says nothing about censorship']],
  ['networks', '/networks', ['AS64500']],
  ['a network', '/networks/AS64500', [HOSTILE.hostname, HOSTILE.title]],
  ['a search', '/sites?q=<img', [HOSTILE.hostname]],
  ['a site', `/sites/${encodeURIComponent(HOSTILE.hostname)}`, [HOSTILE.hostname]],
  ['measurements', '/measurements?probe_cc=XB', [HOSTILE.hostname]],
  ['a measurement', `/measurements/${hostileUid}`, ['=HYPERLINK("x")', HOSTILE.header]],
  ['an imported measurement', '/measurements/imported%2F90', ['was imported', 'Failure']],
  ['candidates', '/candidates', [HOSTILE.title, '3 unrelated sites']],
  [
    'operations',
    '/operations',
    ['invalid_json', 'Its JSON is cut off', 'announced', 'fingerprints', `network AS1`, HOSTILE.header],
  ],
  ['the API', '/docs', ['GET /api/v1/aggregation/analysis']],
])('the page of %s', (_, path, expected) => {
  it('shows its text as text, passes axe, and fits a phone', async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    await open(path);
    for (const part of expected) expect(await text()).toContain(part);
    if (path !== '/docs') expect(await text()).not.toMatch(/\b(tiers?|witness(es)?|paged|alerts nobody)\b/i);
    expect(await page.evaluate('[window.pwned, document.querySelectorAll("main img, main script").length]')).toEqual([
      undefined,
      0,
    ]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
    await page.evaluate(
      `document.querySelectorAll('figure details, .route:first-of-type').forEach((each) => (each.open = true)); ${axe.source}`,
    );
    const { violations } = (await page.evaluate('axe.run()')) as axe.AxeResults;
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`)).toEqual([]);
    expect(faults).toEqual([]);
  });
});

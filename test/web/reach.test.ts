import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { cli, startCli } from '../support/cli.js';
import { dashboardTab } from '../support/dashboard.js';
import { hasRealData, realData, scratchFolder } from '../support/services.js';

/** Pages that a reader reaches through a form, and that have nothing to show. */
const dead = (cc: string) => [
  `/?probe_cc=${cc}&since=2001-01-01&until=2001-01-02`,
  `/countries?since=2001-01-01&until=2001-01-02`,
  `/countries/${cc}?category=XED&since=2001-01-01&until=2001-01-02`,
  `/candidates?probe_cc=${cc}&since=2001-01-01&until=2001-01-02`,
  `/measurements?probe_cc=${cc}&verdict=impaired&test_name=psiphon&since=2001-01-01`,
  `/measurements?verdict=blocked&since=2001-01-01&until=2001-01-02`,
  `/measurements?site=Nothing`,
];

/** Addresses that differ only in their values are one kind of page, of which two are opened. Every country is. */
function kindOf(address: string) {
  const { pathname, searchParams } = new URL(address, 'http://localhost');
  const path = /^\/countries\/\w+$/.test(address) ? pathname : pathname.replace(/(?<=.)\/.+/, '/*');
  return `${path}?${[...new Set(searchParams.keys())].sort()}`;
}

async function crawl(data: string) {
  const known = await cli([
    'sql',
    "SELECT DISTINCT probe_cc FROM fastpath WHERE probe_cc NOT IN ('', 'ZZ')",
    '--data',
    data,
  ]);
  const countries = known.stdout.trim().split('\n').sort();
  const server = startCli(['serve', '--port', '0', '--data', data]);
  onTestFinished(() => void server.kill());
  const [origin] = /http:\/\/127\.0\.0\.1:\d+/.exec(String(await once(server.stdout, 'data')))!;
  const { page, open, faults } = await dashboardTab(origin);
  const linksIn = (selector: string) =>
    page.locator(selector).evaluateAll((links) => links.map((link) => link.getAttribute('href')!));

  const queue = new Set(['/', ...dead(countries[0]!)]);
  const kinds = new Map<string, number>();
  /** The links by which an empty page offers other days, each with that page. */
  const offered = new Map<string, string>();
  for (const address of queue) {
    await open(address);
    const complain = (what: string) => faults.push(`${address} ${what}`);
    for (const text of await page.getByRole('alert').allInnerTexts()) complain(`says ${text}`);
    const [waysOut, counts] = [await linksIn('.empty a'), await linksIn('a.count')];
    if (waysOut.includes(address)) complain('is empty, and links to itself');
    const isEmpty = (await page.getByText(/No (measurement|event) matches|Nothing was measured in/).count()) > 0;
    if (isEmpty && offered.has(address)) complain(`is empty, and was offered by ${offered.get(address)}`);
    const otherDays = await linksIn('.empty a:text-matches("latest days|other days")');
    for (const link of [...otherDays, ...counts]) offered.set(link, address);
    for (const link of otherDays) queue.add(link);
    for (const link of await linksIn('a[href^="/"]:not([href^="/api/"], [href$=".json"])')) {
      const opened = kinds.get(kindOf(link)) ?? 0;
      if (queue.has(link) || opened >= (link.includes('?') ? 1 : 2)) continue;
      kinds.set(kindOf(link), opened + 1);
      queue.add(link);
    }
  }
  expect(faults).toEqual([]);
  expect([...queue].flatMap((address) => /^\/countries\/(\w+)$/.exec(address)?.[1] ?? []).sort()).toEqual(countries);
  expect([...kinds.keys()]).toEqual(expect.arrayContaining(['/networks/*?', '/sites/*?', '/measurements/*?']));
  return [...queue];
}

describe('a crawl reaches every country, and no empty page leads to another', () => {
  it('in the demo', async () => {
    const data = join(scratchFolder(), 'data');
    await cli(['demo', '--data', data]);
    await crawl(data);
  });

  it.skipIf(!hasRealData)('in the real archive', async () => {
    const data = join(scratchFolder(), 'data');
    const paths = ['archive', 'measurements', 'field/measurements'].map((path) => join(realData, path));
    await cli(['reference', 'update', '--test-lists', join(realData, 'reference/test-lists'), '--data', data]);
    expect((await cli(['run', ...paths, '--data', data])).status).toBe(0);
    expect(await crawl(data)).toContain('/measurements?test_name=middlebox');
  });
});

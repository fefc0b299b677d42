import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { seededRandom } from '../../cli/synthetic/random.js';
import { cli, startCli } from '../support/cli.js';
import { dashboardTab } from '../support/dashboard.js';
import { demoRun } from '../support/demo.js';
import { SCALE } from '../support/scale.js';
import { hasRealData, realData, scratchFolder } from '../support/services.js';

/** Pages that a reader reaches through a form, and that have nothing to show. */
const dead = (cc: string) => [
  `/?probe_cc=${cc}&since=2001-01-01&until=2001-01-02`,
  `/countries?since=2001-01-01&until=2001-01-02`,
  `/countries/${cc}?category=XED&since=2001-01-01&until=2001-01-02`,
  `/candidates?probe_cc=${cc}&since=2001-01-01&until=2001-01-02`,
  `/measurements?probe_cc=${cc}&verdict=impaired&test_name=psiphon&since=2001-01-01&until=2001-01-02`,
  `/measurements?verdict=blocked&since=2001-01-01&until=2001-01-02`,
  `/measurements?site=Nothing`,
];

/** These make a page of another kind. The other parameters only choose its rows. */
const TELLING = ['test_name', 'phase', 'exact_site', 'mechanism', 'category', 'cause'];

/** One page of each kind is opened. Each country is a kind. */
function kindOf(address: string) {
  if (/^\/countries\/\w+$/.test(address)) return address;
  const { pathname, searchParams } = new URL(address, 'http://localhost');
  const telling = TELLING.find((name) => searchParams.has(name)) ?? (searchParams.has('since') ? 'since' : '');
  return `${pathname.replace(/(?<=.)\/.+/, '/*')}?${telling}`;
}

interface Seen {
  errors: string[];
  emptyText: string;
  links: { address: string; text: string; isWayOut: boolean; isCount: boolean }[];
}

const READ_PAGE = `({
  errors: [...document.querySelectorAll('[role=alert]')].map((node) => node.textContent),
  emptyText: [...document.querySelectorAll('.empty')].map((node) => node.textContent).join(),
  links: [...document.querySelectorAll('a[href^="/"]:not([href^="/api/"], [href$=".json"])')].map((a) => ({
    address: a.getAttribute('href'), text: a.textContent, isWayOut: a.matches('.empty a'), isCount: a.matches('.count'),
  })),
})`;

/** Every country must have a link. The pages of three are opened, or more with a greater scale. */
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

  const queue = new Set(['/', ...dead(countries[0]!)]);
  const kinds = new Set<string>();
  /** The links that promise rows, each with its page. */
  const promised = new Map<string, string>();
  const unopened = seededRandom(1)
    .shuffled(countries)
    .slice(3 * SCALE)
    .map((cc) => `/countries/${cc}`);
  for (const address of queue) {
    if (unopened.includes(address)) continue;
    await open(address);
    const { errors, emptyText, links } = await page.evaluate<Seen>(READ_PAGE);
    faults.push(...errors.map((text) => `${address} says ${text}`));
    if (promised.has(address) && /No (measurement|event) matches|Nothing was measured/.test(emptyText))
      faults.push(`${address} is empty, and was offered by ${promised.get(address)}`);
    for (const link of links) {
      if (link.isWayOut && link.address === address) faults.push(`${address} is empty, and links to itself`);
      const offersDays = link.isWayOut && /(latest|other) days/.test(link.text);
      if (offersDays || link.isCount) promised.set(link.address, address);
      if (offersDays || !kinds.has(kindOf(link.address))) queue.add(link.address);
      kinds.add(kindOf(link.address));
    }
  }
  expect(faults).toEqual([]);
  expect([...queue].flatMap((address) => /^\/countries\/(\w+)$/.exec(address)?.[1] ?? []).sort()).toEqual(countries);
  expect([...kinds]).toEqual(expect.arrayContaining(['/networks/*?', '/sites/*?', '/measurements/*?']));
  return [...kinds];
}

describe('a crawl reaches every country, and no empty page leads to another', () => {
  it('in the demo', async () => {
    await crawl((await demoRun()).data);
  });

  it.skipIf(!hasRealData)('in the real archive', async () => {
    const data = join(scratchFolder(), 'data');
    const paths = ['archive', 'measurements', 'field/measurements'].map((path) => join(realData, path));
    await cli(['reference', 'update', '--test-lists', join(realData, 'reference/test-lists'), '--data', data]);
    expect((await cli(['run', ...paths, '--data', data])).status).toBe(0);
    expect(await crawl(data)).toContain('/measurements?test_name');
  });
});

import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { createApp, readOnlySettings } from '../../functions/api/app.js';
import { openDatabase } from '../../functions/platform/database/open.js';
import { DAY, fromIso, HOUR, toIso } from '../../functions/platform/time.js';
import { markBlock } from '../../functions/queries/blocks.js';
import { href } from '../../functions/queries/links.js';
import { siteOf } from '../../rules/targets.js';
import { BAD_RELEASE, END, loadBusyWorld, LONG_AGO, NETWORKS, START } from '../support/busy-world.js';
import { dashboardTab, serveApp } from '../support/dashboard.js';
import { SCALE } from '../support/scale.js';
import { testServices } from '../support/services.js';

const services = await testServices({ now: () => END + 280 * DAY });
await loadBusyWorld(services);
const readOnly = await openDatabase(services.config.clickhouse, readOnlySettings(services.config));
afterAll(() => readOnly.close());
const app = createApp({ ...services, db: readOnly });
const origin = await serveApp(app);
const { page, open, follow, show, after, back, text, faults } = await dashboardTab(origin);

const table = (query: string) => services.db.query<any>(query);
const judged = await table(
  `SELECT toUInt32(measurement_start_time) AS time, probe_cc, probe_asn, target, input, verdict, mechanism, software_version
  FROM analysis_web_measurement FINAL`,
);
const [events, blocks] = [await table('SELECT * FROM events ORDER BY event_id'), await table('SELECT * FROM blocks')];
const eventOf = (probe_cc: string, kind: string) =>
  events.find((each) => each.probe_cc === probe_cc && each.kind === kind);
const large = eventOf('XA', 'blocking');
const byPlace = new Map<string, any[]>();
for (const row of judged) {
  const place = `${row.target} ${row.probe_asn}`;
  (byPlace.get(place) ?? byPlace.set(place, []).get(place)!).push(row);
}

/** How many rows of tier 2 a link to the list of measurements means, worked out apart from the product. */
function rowsOf(link: string) {
  const query = new URL(link, origin).searchParams;
  const [event_id, phase, since, until] = ['event_id', 'phase', 'since', 'until'].map((name) => query.get(name));
  const own = blocks.filter((block) => block.event_id === event_id);
  const inPhase = own.flatMap(({ target, probe_asn, started_at, ended_at }) => {
    const onset = fromIso(started_at);
    const [from, to] =
      phase === 'before' ? [onset - 30 * DAY, onset] : [onset, ended_at ? fromIso(ended_at) : Infinity];
    return byPlace.get(`${target} ${probe_asn}`)!.filter(({ time }) => time >= from && time < to);
  });
  const [from, to] = [since ? fromIso(since) : 0, until ? fromIso(until) : Infinity];
  let rows = phase ? [...new Set(inPhase)] : judged.filter(({ time }) => time >= from && time < to);
  const targets = new Set(own.map(({ target }) => target));
  if (event_id) rows = rows.filter(({ target }) => targets.has(target));
  for (const name of ['probe_cc', 'probe_asn', 'target', 'site', 'input', 'verdict', 'mechanism', 'software_version']) {
    const wanted = query.getAll(name).flatMap((value) => value.split(','));
    if (wanted.length > 0)
      rows = rows.filter((row) => wanted.includes(name === 'site' ? siteOf(row.target) : String(row[name])));
  }
  return rows.length;
}

const numberIn = (words: string) => Number(words.replaceAll(',', ''));
const sum = (rows: any[], column: string) => rows.reduce((total, row) => total + Number(row[column]), 0);
const readable = (iso: string) =>
  `${iso.slice(11, 16)} UTC on ${new Date(iso).toLocaleDateString('en-GB', { timeZone: 'UTC', dateStyle: 'long' })}`;

async function csvOf(link: string | null): Promise<any[]> {
  return parse((await (await fetch(origin + link)).text()).replace(/^"?# Source.*\n/, ''), { columns: true });
}

/** Every count on the page, with its folds open. */
async function countsShown(): Promise<{ n: number; link: string }[]> {
  await page.evaluate(`document.querySelectorAll('main details').forEach((fold) => (fold.open = true))`);
  await expect.poll(() => page.getByText(/^Show all \d/).count()).toBe(0);
  const found = await page.evaluate<string[][]>(
    `[...document.querySelectorAll('a.count')].map((a) => [a.textContent, a.getAttribute('href')])`,
  );
  return found.map(([n, link]) => ({ n: numberIn(n!), link: link! }));
}

/** Each chart's CSV adds up to its table, stays within the range, and says whose rows it holds. */
async function checkCharts(range: { since?: string; until?: string }) {
  for (const figure of await page.locator('figure').all()) {
    const points = await csvOf(await figure.getByText('Download CSV').getAttribute('href'));
    const shown = await figure.locator('td[data-label=Measurements]').allTextContents();
    const key = ({ target, probe_cc, probe_asn }: any) => [target, probe_cc, probe_asn].join();
    const totals = [...new Set(points.map(key))].map((name) =>
      sum(
        points.filter((point) => key(point) === name),
        'n_measurements',
      ),
    );
    expect(totals).toEqual(shown.map(numberIn));
    for (const point of points.filter((_, index) => index % 10 === 0)) {
      expect([rowsOf(point.url), point.witness.length > 0], point.url).toEqual([Number(point.n_measurements), true]);
    }
    expect(points.filter(({ since, until }) => since < (range.since ?? '') || until > (range.until ?? '9'))).toEqual(
      [],
    );
  }
}

/** The sentences, the tables and the CSV of an event say what its blocks do. */
async function checkEvent({ event_id }: any) {
  const own = blocks.filter((block) => block.event_id === event_id);
  const last = (column: string) =>
    readable(
      own
        .map((block) => block[column])
        .sort()
        .at(-1),
    );
  const onset = readable(own.map(({ started_at }) => started_at).sort()[0]);
  const dates = own.every(({ ended_at }) => ended_at)
    ? `from ${onset} to ${last('ended_at')}`
    : own.some(({ status }) => status === 'ongoing')
      ? `since ${onset}`
      : `from ${onset} to at least ${last('last_blocked_at')}`;
  expect(await page.locator('.heading .lede').innerText()).toContain(dates);
  const columns = ['n_failed_before', 'n_before', 'n_failed', 'n_measurements'];
  const [failedBefore, before, failed, during] = columns.map((column) => sum(own, column)) as [
    number,
    number,
    number,
    number,
  ];
  const [, ...said] = /([\d,]+) of ([\d,]+) measurements .*, against ([\d,]+) of ([\d,]+)/.exec(
    await page.locator('.evidence').first().innerText(),
  )!;
  expect(said.map(numberIn)).toEqual([sum(own, 'n_own'), during, sum(own, 'n_own_before'), before]);
  for (const name of ['By site', 'By network', 'Blocks']) {
    const shares = await page.getByRole('group', { name, exact: true }).locator('.share').allTextContents();
    const numbers = shares.map((share) => /([\d,]+) of ([\d,]+)/.exec(share)!.slice(1).map(numberIn));
    expect([sum(numbers, '0'), sum(numbers, '1')], name).toEqual([failedBefore + failed, before + during]);
  }
  const file = await csvOf(await page.getByTitle('Every block of this event').getAttribute('href'));
  expect([file.length, ...columns.map((column) => sum(file, column))]).toEqual([
    own.length,
    failedBefore,
    before,
    failed,
    during,
  ]);
  for (const block of file.slice(0, 5)) expect(rowsOf(block.url)).toBe(Number(block.n_measurements));
}

/** Follows a count as a reader would: the list says the same, and its files have that many rows. */
async function checkList({ n, link }: { n: number; link: string }) {
  await open(link);
  const shown = numberIn(/^[\d,]+/.exec(await page.locator('.totals').innerText())![0]);
  const links = await page.getByTitle('These measurements').all();
  const files = await Promise.all(links.map(async (each) => csvOf(await each.getAttribute('href'))));
  expect([shown, await page.locator('tbody tr').count(), files.flat().length], link).toEqual([n, Math.min(n, 50), n]);
}

const ranges = fc
  .tuple(
    fc.oneof(
      fc.integer({ min: LONG_AGO - 9 * DAY, max: LONG_AGO + DAY }),
      fc.integer({ min: START - DAY, max: START + 5 * DAY }),
    ),
    fc.integer({ min: START + 7 * DAY, max: END + DAY }),
    fc.constantFrom(DAY, DAY, HOUR, 1),
  )
  .map(([from, to, step]) => ({ since: toIso(from - (from % step)), until: toIso(to - (to % step)) }));
const country = fc.constantFrom('XA', 'XB', 'XC');
const VIEWS = {
  event: fc.constantFrom(...events).map((event) => ({ path: `/events/${event.event_id}`, event })),
  'large event': fc.constant({ path: `/events/${large.event_id}`, event: large }),
  country: country.map((probe_cc) => ({ path: `/countries/${probe_cc}` })),
  site: fc.record({
    path: fc
      .constantFrom('blog', 'exam', 'maps', 'shop', 'bank', 'wide-world-media-network')
      .map((name) => `/sites/${name}.example`),
    probe_cc: fc.option(country, { nil: undefined, freq: 2 }),
  }),
};

it.each([
  ['event', 3],
  ['large event', 1],
  ['country', 2],
  ['site', 2],
] as const)(
  'on the page of any %s, in any range, a count equals the rows of its link and of its CSV',
  async (name, numRuns) => {
    const views: fc.Arbitrary<{ path: string; probe_cc?: string; event?: any }> = VIEWS[name];
    await fc.assert(
      fc.asyncProperty(views, ranges, fc.nat(), async ({ path, probe_cc, event }, range, choice) => {
        await open(href(path, { probe_cc, ...range }));
        const counts = await countsShown();
        expect(counts.length).toBeGreaterThan(3);
        expect(counts.filter(({ n, link }) => n !== rowsOf(link))).toEqual([]);
        await checkCharts(range);
        if (event) await checkEvent(event);
        await checkList(counts[choice % counts.length]!);
        expect(faults).toEqual([]);
      }),
      {
        seed: 16,
        numRuns: numRuns * SCALE,
        endOnFailure: true,
        unbiased: true,
      },
    );
  },
  600_000,
);

describe('a chart goes by observers', () => {
  const series = async (query: string) =>
    (await (await app.request(`/api/v1/series?since=2026-03-01&until=2026-03-13&${query}`)).json()) as any;
  const statesOf = async (query: string) => (await series(query)).results.map(({ state }: any) => state);

  it('so that 300 failures of one session neither lead nor accuse', async () => {
    const { totals } = await series('by=probe_cc&site=weather.example');
    expect(totals.at(-1)).toMatchObject({ probe_cc: 'XD', n_blocked: 300, n_observers: 1, state: 'unclear' });
  });

  it('and marks the days of a defective release as explained, in every country', async () => {
    const { results } = await series('by=probe_cc&site=maps.example');
    expect(new Set(results.map(({ state }: any) => state))).toEqual(new Set(['ok', 'explained']));
    expect(results.find(({ state }: any) => state === 'explained').explained_by).toEqual(['probe_defect']);
  });

  it('and shows as slow what worked while it was throttled', async () => {
    const { results } = await series('probe_cc=XB&site=bank.example');
    expect(results.slice(7, 9)).toMatchObject([
      { state: 'ok', n_slow: 0 },
      { state: 'partly', n_slow: results[8].n_ok },
    ]);
  });

  it('and tells a block, an outage and a refusal apart', async () => {
    const ok = (days: number) => Array(days).fill('ok');
    expect(await statesOf('probe_cc=XA&site=blog.example')).toEqual([...ok(4), ...Array(4).fill('blocked'), ...ok(4)]);
    expect(await statesOf('probe_cc=XB&site=shop.example')).toEqual([...ok(7), 'down', ...ok(4)]);
    expect(await statesOf('probe_cc=XC&site=bank.example')).toEqual([...ok(6), ...Array(6).fill('refused')]);
    expect((await series('probe_cc=XB&site=shop.example')).totals).toMatchObject([
      { state: 'ok', commonest_failure: 'tcp.timeout' },
    ]);
  });
});

describe('a block never reads as OK', () => {
  const censored = blocks.filter(({ kind }) => kind === 'blocking');

  it.each(['target', 'probe_cc', 'probe_asn'])('in any row or square by %s', async (by) => {
    for (const grain of ['six_hours', 'week']) {
      const query = `since=2025-12-01&until=2026-03-13&by=${by}&time_grain=${grain}&witness=false`;
      const { totals, results } = (await (await app.request(`/api/v1/series?${query}`)).json()) as any;
      const holding = [...totals, ...results].filter((point) =>
        censored.some(
          (block) =>
            block[by] === point[by] &&
            point.n_blocked > 0 &&
            block.interval_starts.some(
              (start: string, at: number) =>
                start < point.until && (block.interval_ends[at] ?? block.last_blocked_at) > point.since,
            ),
        ),
      );
      expect(holding.length).toBeGreaterThan(5);
      expect(holding.filter(({ state }) => !['blocked', 'likely', 'partly'].includes(state))).toEqual([]);
    }
  });

  it('and a week is painted only on the days that were measured', async () => {
    await open('/countries/XD?since=2026-01-01&until=2026-04-01');
    const [square, chart] = await Promise.all(
      ['.chart rect[fill]', '.chart svg'].map((each) => page.locator(each).boundingBox()),
    );
    expect(square!.width).toBeLessThan(chart!.width / 90);
    expect(square!.width).toBeGreaterThan(chart!.width / 180);
  });
});

describe('going back and on', () => {
  const dates = () => page.locator('input[type=date]').evaluateAll((all: any[]) => all.map(({ value }) => value));
  const openFolds = () => page.locator('details[open] summary').allInnerTexts();

  it('Show keeps the form where it stood and the folds open, and Back restores its fields', async () => {
    await open(`/events/${large.event_id}?since=2026-03-04&until=2026-03-09`);
    await page.getByText('As a table').last().click();
    const button = page.getByRole('button', { name: 'Show' });
    await page.getByLabel('From', { exact: true }).fill('2026-03-06');
    await page.locator('select[name=target]').selectOption('chat.example');
    await button.focus();
    const { y } = (await button.boundingBox())!;
    await show();
    await expect.poll(async () => Math.abs((await button.boundingBox())!.y - y)).toBeLessThan(2);
    expect(await page.evaluate('[scrollY > 500, document.activeElement.textContent]')).toEqual([true, 'Show']);
    expect(await back()).toBe(true);
    expect([await dates(), await page.locator('select[name=target]').inputValue()]).toEqual([
      ['2026-03-04', '2026-03-08'],
      '',
    ]);
  });

  it('a fold is known by what it holds, wherever it then stands', async () => {
    await open('/countries/XA?since=2026-03-01&until=2026-03-01T01');
    await page.getByText('As a table').click();
    const folds = await page.locator('details').count();
    await page.getByLabel('To', { exact: true }).fill('2026-03-12');
    await show();
    expect(await page.locator('details').count()).toBeGreaterThan(folds);
    expect(await openFolds()).toEqual(['As a table, for all of 2026-03-01 to 2026-03-12']);
  });

  it('a click on a chart works again after Back', async () => {
    await open('/countries/XB');
    for (const index of [3, 9]) {
      await after(() => page.locator('.chart rect[fill]').nth(index).click({ force: true }));
      expect(await page.locator('h1').innerText()).toBe('Measurements');
      expect(await back()).toBe(true);
    }
  });
});

describe('the page of an event', () => {
  it('has all of 14 sites and 10 networks, and keeps its counts when Show is pressed', async () => {
    await open(`/events/${large.event_id}?since=2026-03-04T05:30&until=2026-03-09T17`);
    const rows = (name: string) => page.getByRole('group', { name, exact: true }).locator('tbody tr').allInnerTexts();
    const sites = await rows('By site');
    expect(sites.map((row) => row.includes('Going on'))).toEqual([...Array(13).fill(true), false]);
    expect((await rows('By network')).map((row) => row.slice(2, 7))).toEqual(NETWORKS.map(String));
    const download = page.locator('figure').getByText('Download CSV').first();
    expect(await download.getAttribute('download')).toBe(`${large.event_id}_XA_by-network_2026-03-04_2026-03-09.csv`);
    const counts = await countsShown();
    await show();
    expect(await countsShown()).toEqual(counts);
  });

  it('is where it was after Back from an example', async () => {
    const example = page.getByRole('link', { name: 'during' }).nth(60);
    await example.scrollIntoViewIfNeeded();
    const top = await page.evaluate<number>('scrollY');
    await after(() => example.click());
    await back();
    await expect.poll(() => page.evaluate('scrollY'), { timeout: 60_000 }).toBe(top);
    expect(top).toBeGreaterThan(3000);
  });

  it('names a defective release, and does not say that an unmeasured block goes on', async () => {
    await open(`/events/${eventOf('XA', 'probe_defect').event_id}`);
    expect(await text()).toContain(`Release ${BAD_RELEASE} had the most failures`);
    await open(`/events/${eventOf('XC', 'blocking').event_id}`);
    expect(await text()).toMatch(/not measured lately[^]*Not known\s+last measured 2026-03-04/);
    expect(await text()).not.toMatch(/ongoing|Going on/);
    await open('/countries');
    expect(await page.locator('tbody td:nth-child(2)').allInnerTexts()).toEqual(['1', '1', '0', '0']);
    expect((await countsShown()).filter(({ n, link }) => n !== rowsOf(link))).toEqual([]);
    await follow(/^1$/);
    expect(await page.locator('.events li').count()).toBe(1);
  });
});

it('on a phone, a tap on a square or a bar lists its measurements, and labels keep their start', async () => {
  const phone = await dashboardTab(origin, { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true });
  for (const path of ['/countries/XA', `/events/${large.event_id}`]) {
    await phone.open(path);
    const outside = await phone.page.evaluate(
      `[...document.querySelectorAll('.chart text, td, .tag')].filter((node) => {
        const [box, frame] = [node, node.closest('svg, main')].map((each) => each.getBoundingClientRect());
        return box.width > 0 && (box.left < frame.left || box.right > frame.right);
      }).map((node) => node.textContent)`,
    );
    expect(outside).toEqual([]);
    await phone.after(() => phone.page.locator('.chart rect[fill]').nth(20).tap());
    expect(await phone.page.locator('.totals').innerText()).toMatch(
      new RegExp(`^${rowsOf(phone.page.url())} measurements?, 2026-03`),
    );
    expect((await phone.page.locator('tbody .tag').first().boundingBox())!.x).toBeLessThan(100);
  }
});

it('leads the operations page with the age of the data and the failing checks', async () => {
  await open('/operations');
  expect(await page.locator('.health').innerText()).toMatch(
    /newest data is of 2026-03-12 23:00 UTC, 9 months ago\. \d+ of \d+ health checks fail[^]*ingest-freshness/,
  );
});

it('takes a block that was marked false out of the counts, their lists and the charts', async () => {
  const block = blocks.find(({ event_id }) => event_id === large.event_id);
  await markBlock(services.db, block, { mark: 'false', note: '' });
  const get = async (path: string) => (await (await app.request(`/api/v1/${path}`)).json()) as any;
  const { n_measurements } = await get(`events/${large.event_id}`);
  const { metadata } = await get(`analysis?event_id=${large.event_id}&phase=during&count=true&limit=1`);
  expect([n_measurements, metadata.count]).toEqual(Array(2).fill(large.n_measurements - block.n_measurements));
  const { totals } = await get(
    `series?target=${block.target}&probe_asn=${block.probe_asn}&since=2026-03-06&until=2026-03-08`,
  );
  expect(totals).toMatchObject([{ state: 'explained', explained_by: ['marked_false'] }]);
});

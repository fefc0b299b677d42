import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { cli, jsonLines, startCli } from '../support/cli.js';
import { dashboardTab } from '../support/dashboard.js';
import { listen } from '../support/http.js';
import { reviewVisits } from '../support/review-world.js';
import { scratchFolder } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';
import { tier2Row } from '../support/tier2-rows.js';

// The built command, in Chromium. The tests follow on each other.

const data = ['--data', scratchFolder()];
const slack = await slackWebhook();
const SECRET = 'A source at the <b>ministry</b>';
const ids: Record<string, string> = {};
let stop = async (): Promise<unknown> => undefined;

/** Serves until the next call, and gives the addresses that it printed. */
async function serve(flags: string[], lines: number, env = {}) {
  await stop();
  const child = startCli(['serve', '--port', '0', ...flags, ...data], { env });
  stop = () => Promise.all([once(child, 'close'), child.kill()]);
  const links: string[] = [];
  for await (const line of createInterface(child.stdout)) if (links.push(/http\S+/.exec(line)![0]) === lines) break;
  return links as [string, string, string];
}

const marksOf = (origin: string, probe_cc: string) => `${origin}api/v1/review/events/${ids[probe_cc]}/marks`;
const bearer = (link: string) => ({ authorization: `Bearer ${link.split('#token=')[1]}` });
const post = (url: string, headers: object, body: unknown = { mark: 'false', author: 'somebody' }) =>
  fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

beforeAll(async () => {
  const rows = reviewVisits().map((visit) => JSON.stringify(tier2Row(visit)));
  await cli(['sql', '-', ...data], {
    input: `INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${rows.join('\n')}`,
  });
  await cli(['detect', ...data]);
  for (const event of jsonLines((await cli(['events', '--kind', 'all', '--format', 'json', ...data])).stdout))
    ids[event.probe_cc] = event.event_id;
});
afterAll(async () => {
  await stop();
  await slack.close();
});

describe('with a link for each of two reviewers', () => {
  let [origin, firstLink, secondLink] = ['', '', ''];
  let first: Awaited<ReturnType<typeof dashboardTab>>;
  const historyOf = async (probe_cc: string) => {
    const reply = await fetch(marksOf(origin, probe_cc).replace('/marks', ''), { headers: bearer(firstLink) });
    return ((await reply.json()) as any).history;
  };

  beforeAll(async () => {
    [origin, firstLink, secondLink] = await serve(['--reviewer', 'first,second'], 3, {
      ALERTS_SLACK_WEBHOOK_URL: slack.url,
    });
    first = await dashboardTab(origin);
  });

  it('they clear the queue, the gravest first, and neither overwrites the other unawares', async () => {
    const second = await dashboardTab(origin);
    await Promise.all([first.open(firstLink), second.open(secondLink)]);
    expect(first.page.url()).toBe(`${origin}review`);
    const press = (tab: typeof first, name: string) => tab.page.getByRole('button', { name, exact: true }).click();
    const shows = (tab: typeof first, text: string) => tab.page.getByText(text).first().waitFor();
    expect(await first.page.locator('.queue .kicker').allInnerTexts()).toEqual([
      expect.stringMatching(/Block · ongoing.*Not reviewed/),
      ...Array(2).fill(expect.stringContaining('Suspected')),
    ]);
    expect(await first.page.locator('[aria-current=true] a[href^="/measurements/"]').count()).toBeGreaterThan(1);

    await first.page.getByLabel('Public note').fill('A court order');
    await first.page.getByLabel('Private note').fill(SECRET);
    await press(first, 'Confirm');
    await shows(first, '2 events to review');

    await second.page.getByLabel('Private note').fill('I doubt it');
    await press(second, 'Unsure');
    await shows(second, 'first has marked this event meanwhile');
    expect(await second.text()).toContain(SECRET);
    expect(await second.page.getByLabel('Private note').inputValue()).toBe('I doubt it');
    await press(second, 'Confirm');
    await second.page.getByRole('form', { name: /lone-xb/ }).waitFor();
    await press(second, 'Confirm');
    await shows(second, '1 event to review');

    await first.after(() => first.page.reload());
    await press(first, 'Mark false');
    await shows(first, 'Nothing is waiting for review');

    expect(await historyOf('XA')).toMatchObject([
      { author: 'first', note: 'A court order', private_note: SECRET },
      { author: 'second', private_note: 'I doubt it' },
    ]);
    await expect.poll(() => slack.messages, { timeout: 60_000 }).toEqual([expect.stringContaining('lone-xb.example')]);
    await first.open(`/events/${ids.XA}`);
    await shows(first, SECRET);
    expect([...first.faults, ...second.faults]).toEqual([]);
  });

  it('a visitor sees that it was reviewed, and can neither write nor read an author or a private note', async () => {
    const visitor = await dashboardTab(origin);
    const replies: Promise<string>[] = [];
    visitor.page.on('response', (response) => replies.push(response.text().catch(() => '')));
    await visitor.open(`/events/${ids.XA}`);
    expect(await visitor.text()).toContain('Confirmed by a reviewer');
    await Promise.all(replies);
    await visitor.open('/review');
    expect(await visitor.text()).toContain('Only reviewers can mark events');
    const paths = ['events?kind=all', 'blocks?format=csv', 'feed.atom', 'incidents/search', 'countries/XA/report'];
    for (const path of [...paths, 'review/queue', 'review/labels', `review/events/${ids.XA}`]) {
      const reply = await fetch(`${origin}api/v1/${path}`);
      expect(reply.status, path).toBe(paths.includes(path) ? 200 : 401);
      replies.push(reply.text());
    }
    expect((await Promise.all(replies)).join()).not.toMatch(/ministry|I doubt it|"(author|adjudicator)":/);
    for (const headers of [{}, { authorization: 'Bearer wrong' }])
      expect((await post(marksOf(origin, 'XA'), headers)).status).toBe(401);
    expect(await historyOf('XA')).toHaveLength(2);
  });

  it("another site cannot mark an event through a reviewer's browser", async () => {
    const url = marksOf(origin, 'XA');
    const form = `<form method="post" enctype="text/plain" action="${url}"><input name='{"mark":"false","note":"' value='"}'></form>`;
    const other = await listen((_, __, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(form));
    await first.page.goto(other.url);
    const tried = await first.page.evaluate(`(async () => {
      const request = { method: 'POST', credentials: 'include', body: '{"mark":"false"}' };
      await fetch('${url}', { ...request, mode: 'no-cors' });
      const headers = { 'content-type': 'application/json', authorization: '${bearer(firstLink).authorization}' };
      return fetch('${url}', { ...request, credentials: 'omit', headers }).then(() => 'sent', () => 'refused');
    })()`);
    expect(tried).toBe('refused');
    const [submitted] = await Promise.all([
      first.page.waitForResponse(url),
      first.page.evaluate('document.forms[0].submit()'),
    ]);
    expect(submitted.status()).toBe(403);
    expect((await post(url, { ...bearer(firstLink), origin: other.url })).status).toBe(403);
    expect(await historyOf('XA')).toHaveLength(2);
    await other.close();
  });

  it.each([
    [{ mark: 'perhaps' }, 422],
    [{ mark: 'false', note: 'x'.repeat(2001) }, 422],
    [{ mark: 'false', note: 'x'.repeat(200_000) }, 413],
    ['false', 400],
  ])('a wrong mark is refused (%#)', async (body, status) => {
    expect((await post(marksOf(origin, 'XA'), bearer(firstLink), body)).status).toBe(status);
  });

  it('a mark has the author of its link, whatever it says', async () => {
    await post(marksOf(origin, 'XC'), bearer(secondLink), { mark: 'none', author: 'first' });
    expect((await historyOf('XC')).at(-1)).toMatchObject({ mark: '', author: 'second' });
  });
});

it('without --review, nothing can be written', async () => {
  const [origin] = await serve([], 1);
  expect((await post(marksOf(origin, 'XC'), { authorization: 'Bearer any' })).status).toBe(403);
});

it('in shadow mode, only a link opens the site; a shared one asks for a name, and a reading one cannot write', async () => {
  const [origin, shared, reading] = await serve(['--review'], 3, { ALERTS_LOG_ONLY: 'true' });
  for (const path of ['api/v1/events', 'api/v1/feed.atom', 'api/_/countries', 'api/v1/countries/XA/report'])
    expect((await fetch(origin + path)).status, path).toBe(401);
  expect((await fetch(`${origin}health`)).status).toBe(200);

  const tab = await dashboardTab(origin);
  await tab.open('/countries');
  expect(await tab.text()).toContain('This site is private');
  await tab.open(reading);
  expect(await tab.text()).toContain('news.example');
  const download = await tab.page.request.get(`${origin}api/v1/blocks?format=csv`);
  expect([download.status(), download.headers()['cache-control']]).toEqual([200, 'private, no-store']);
  expect((await tab.page.request.post(marksOf(origin, 'XC'), { data: { mark: 'false' } })).status()).toBe(401);
  expect((await post(marksOf(origin, 'XC'), bearer(reading))).status).toBe(403);

  await tab.open(shared);
  await tab.page.getByLabel('Your name').fill('third');
  await tab.page.getByRole('button', { name: 'Unsure' }).click();
  await tab.page.getByText('Nothing is waiting').waitFor();
  const labels: any = await (await fetch(`${origin}api/v1/review/labels`, { headers: bearer(shared) })).json();
  expect(labels.events.at(-1)).toMatchObject({ adjudicator: 'third', event_class: 'disputed' });
  await tab.after(() => tab.page.getByRole('button', { name: 'Sign out' }).click());
  expect((await tab.page.request.get(`${origin}api/v1/events`)).status()).toBe(401);
});

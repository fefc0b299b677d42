import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, expect, it } from 'vitest';
import { reviewerOf } from '../../functions/api/review/access.js';
import { loadConfig } from '../../functions/platform/config.js';
import { localServices } from '../../functions/platform/services.js';
import { awsAccount } from '../support/aws/account.js';
import { siteOf } from '../support/aws/site.js';
import { synthesize } from '../support/aws/template.js';
import { clickHouseServer, newDatabase, urlOf } from '../support/clickhouse/server.js';
import { dashboardTab } from '../support/dashboard.js';
import { listen, type Listener } from '../support/http.js';
import { oidcIssuer } from '../support/issuer.js';
import { reviewVisits } from '../support/review-world.js';
import { scratchFolder } from '../support/services.js';
import { addVisits } from '../support/tier2-rows.js';

// A private site as the template deploys it, with its bundles, roles and database users, and a real issuer.

const site = await listen((...request): unknown => serve(...request));
const issuer = await oidcIssuer(`${site.url}/sign-in`);
let violations: unknown;
const template = synthesize(
  {
    api: { clickhouse_url: 'secretsmanager:reader' },
    review: { issuer: issuer.url, client_id: issuer.client_id, reviewers: ['@team.example'], private: true },
  },
  (app) => (violations = new AwsSolutionsChecks(app).validateScope(app).violations),
);
const clickhouse = await clickHouseServer(scratchFolder());
const [writer, reader] = [urlOf(clickhouse.origin, 'oonipipe'), urlOf(clickhouse.origin, 'oonipipe_api')];
const aws = await awsAccount(template, { s3: site.url, secrets: { 'oonipipe/clickhouse-url': writer, reader } });
const serve: Listener = siteOf(template, aws.lambda);
const config = loadConfig({ CLICKHOUSE_URL: writer });
const db = await newDatabase(config.clickhouse);
await addVisits(localServices({ config, db }), reviewVisits());
afterAll(async () => {
  for (const part of [db, aws, site, issuer, clickhouse]) await part.close();
});

async function signedIn(account: string, path: string) {
  const tab = await dashboardTab(site.url);
  await tab.open(path);
  expect(await tab.text()).toContain('This site is private');
  issuer.account = account;
  const back = tab.page.waitForResponse(/review\/session/);
  await tab.page.getByRole('link', { name: 'Sign in' }).click();
  await back;
  return tab;
}

it('has no cdk-nag finding, and no route that writes without the authorizer', () => {
  expect(violations).toEqual([]);
  const open = template.ofType('ApiGatewayV2::Route').filter(({ Properties }) => !Properties.AuthorizerId);
  expect(new Set(open.map(({ Properties }) => Properties.Target)).size).toBe(1);
  for (const { Properties } of open) expect(Properties.RouteKey).toMatch(/^(GET|HEAD|OPTIONS) \/(\{path\+\})?$/);
});

it('signs a reviewer in, records the mark under their address, and has delivery announce it', async () => {
  const { page, faults } = await signedIn('one@team.example', '/review?probe_cc=XB');
  await page.getByLabel('Private note').fill('Seen on my own phone');
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByText('Nothing is waiting').waitFor();
  expect(await db.query('SELECT author, private_note FROM event_marks')).toEqual([
    { author: 'one@team.example', private_note: 'Seen on my own phone' },
  ]);

  const [{ topic }] = aws.published as [any];
  const { Properties } = template.ofType('SNS::Subscription').find((each) => each.Properties.TopicArn === topic)!;
  await aws.lambda.invoke(template.byArn(Properties.Endpoint), { Records: [] });
  expect(aws.published.slice(1)).toMatchObject([{ message: expect.stringContaining('lone-xb.example') }]);

  // A link sends only the cookie, which reads and does not write.
  const status = (path: string, method = 'GET') =>
    page.evaluate(`fetch('/api/v1/${path}', { method: '${method}' }).then(({ status }) => status)`);
  for (const path of ['feed.atom', 'events/XB-unknown', 'incidents/search', 'blocks?format=csv'])
    expect(await status(path), path).toBe(path.includes('unknown') ? 404 : 200);
  expect([await status('review/queue'), await status('review/events/any/marks', 'POST')]).toEqual([401, 401]);
  expect([...faults, ...aws.denied]).toEqual([]);
});

it('gives nothing to a visitor, nor to an account of the issuer that is no reviewer', async () => {
  expect((await fetch(`${site.url}/api/v1/events`)).status).toBe(401);
  const { page } = await signedIn('one@elsewhere.example', '/');
  await page.getByText('one@elsewhere.example, who is not in review.reviewers').waitFor();
  const headers = { authorization: `Bearer ${await page.evaluate("localStorage.getItem('token')")}` };
  expect((await fetch(`${site.url}/api/v1/events`, { headers })).status).toBe(403);
});

it("keeps authors and private notes from the public function's database user", async () => {
  const { origin, username, password } = new URL(reader);
  const headers = { 'x-clickhouse-user': username, 'x-clickhouse-key': decodeURIComponent(password) };
  const read = async (column: string) =>
    (await fetch(origin, { method: 'POST', headers, body: `SELECT ${column} FROM ooni.event_marks` })).ok;
  expect([await read('mark'), await read('author'), await read('private_note')]).toEqual([true, false, false]);
});

it('lets in an address only if it is verified and listed, and a subject if it is listed', () => {
  const claims = { sub: 's-1', email: 'One@Team.example', email_verified: 'true' };
  expect(reviewerOf(claims, ['ONE@team.example'])).toBe('one@team.example');
  expect(reviewerOf({ ...claims, email_verified: 'false' }, ['s-1'])).toBe('s-1');
  expect(() => reviewerOf({ ...claims, email_verified: 'false' }, ['@team.example'])).toThrow(/s-1, who is not/);
  expect(() => reviewerOf({ ...claims, email: 'one@otherteam.example' }, ['@team.example'])).toThrow();
  expect(() => loadConfig({ REVIEW_ISSUER: 'https://id.example' })).toThrow(/go together/);
});

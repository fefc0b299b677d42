import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { writeArchive } from '../../cli/synthetic/archive.js';
import { tinyVisits } from '../../cli/synthetic/demo-world.js';
import { openDatabase } from '../../functions/platform/database/open.js';
import { DAY, HOUR, startOfHour, toIso } from '../../functions/platform/time.js';
import { awsAccount } from '../support/aws/account.js';
import { SERVER_ADDRESS, synthesize } from '../support/aws/template.js';
import { can, jsonl, postcan, rawKey, writeTree } from '../support/archives.js';
import { cli, jsonLines } from '../support/cli.js';
import { balancer } from '../support/clickhouse/balancer.js';
import { clickHouseServer, PASSWORD, urlOf } from '../support/clickhouse/server.js';
import { parseFeed } from '../support/feed.js';
import { listen } from '../support/http.js';
import { request, webMeasurement } from '../support/measurements.js';
import { folderWith, referenceFiles } from '../support/reference.js';
import { startS3 } from '../support/s3.js';
import { scratchFolder } from '../support/services.js';
import { slackWebhook } from '../support/slack.js';
import { results } from '../support/tables.js';

// The synthesized template, run: its definitions, bundles, environments and roles. The tests follow on each other.

const files = referenceFiles(toIso(Date.now() / 1000 - 30 * DAY).slice(0, 10));
const web = await listen(({ url }, _, response) => response.end(files[url!.slice(1)]));
const template = synthesize({
  archive: { bucket: 'mirror', signed: true, notifications: true, sweep_hours: 1, repair_days: 2 },
  alerts: { slack_webhook_url: 'secretsmanager:oonipipe/slack' },
  aws: { own_server: true },
  reference: { fingerprints: web.url, test_lists: web.url, netinfo: web.url },
  retention: { observations_days: 2 },
});
const buckets = scratchFolder();
const backups = join(buckets, template.named('S3::Bucket', 'Backups').id.toLowerCase());
for (const folder of [backups, join(buckets, 'mirror')]) mkdirSync(folder);

const [s3, clickhouse, slack] = await Promise.all([
  startS3(buckets),
  clickHouseServer(scratchFolder()),
  slackWebhook(),
]);
const front = await balancer(clickhouse.origin);
const url = urlOf(front.origin, 'oonipipe');
/** The secrets with the server's URLs, as CloudFormation fills them in, but for the address. */
const serverUrls = template
  .ofType('SecretsManager::Secret')
  .map(({ arn, Properties: { SecretString = '' } }) => [
    arn,
    SecretString.replace(/\{\{resolve:secretsmanager:.*\}\}/, encodeURIComponent(PASSWORD)).replace(
      `${SERVER_ADDRESS}:8123`,
      new URL(front.origin).host,
    ),
  ]);
const aws = await awsAccount(template, {
  s3,
  secrets: { ...Object.fromEntries(serverUrls), 'oonipipe/slack': slack.url },
});
const db = await openDatabase({ url, data: '' });
afterAll(async () => {
  for (const part of [db, aws, front, clickhouse, slack, web]) await part.close();
});

// An hour back, so that the newest hour's uploads have ended whenever the test runs.
const end = startOfHour(Date.now() / 1000) - HOUR;
const lambda = (name: string) => template.named('Lambda::Function', name);
const engineer = { env: { AWS_ENDPOINT_URL: aws.url, ARCHIVE_BUCKET: 'mirror', ARCHIVE_SIGNED: 'true' } };

/** Eight hours in which a country starts to block a site of its own, so that no country explains another's block. */
function story(probe_cc: string, endsAt: number) {
  return tinyVisits({ endsAt }).map(({ probe, url, ...visit }) => ({
    ...visit,
    url: url.replace('news', `news-${probe_cc.toLowerCase()}`),
    probe: { ...probe, probe_cc, name: probe_cc + probe.name },
  }));
}
const upload = (visits: ReturnType<typeof story>) => writeArchive(join(buckets, 'mirror'), visits);
const pages = (site: string) => [
  slack.about(site).length,
  aws.published.filter(({ message }) => message.includes(site)).length,
];

it("runs the doctor's checks on deployment, and migrates only if they pass", async () => {
  slack.status = 404;
  await expect(aws.lambda.invoke(lambda('Migrate'), {})).rejects.toThrow(/destination slack: .*revoked/);
  expect(await clickhouse.admin('SHOW TABLES FROM ooni')).toEqual([]);
  slack.status = 200;
  const { applied, findings } = await aws.lambda.invoke(lambda('Migrate'), {});
  expect(applied).toContain('0001_steps');
  // The bucket is still empty.
  expect(findings.filter(({ status }: any) => status !== 'ok')).toMatchObject([{ check: 'archive' }]);
  expect(slack.messages).toEqual([]);
});

it('loads the reference data on its first deployment, and on no later one', async () => {
  const load = () => aws.lambda.invoke(lambda('LoadReferenceFunction'), {});
  expect(await load()).toEqual({ loaded: ['fingerprints', 'test_lists', 'asnmeta', 'netinfo'] });
  expect(await load()).toEqual({ loaded: [] });
  expect(await db.query('SELECT count() AS n FROM fingerprints_dns')).toEqual([{ n: 3 }]);
});

it('takes a backfill from the command line to a delivered alert, and resumes it with nothing to do', async () => {
  await upload(story('XA', end - DAY));
  const range = ['backfill', '--from', toIso(end - DAY - 8 * HOUR), '--to', toIso(end - DAY)];
  expect((await cli([...range, '--dry-run'], engineer)).stdout).toMatch(/8 objects, [\d,]+ bytes[^]*\$\d/);
  expect(aws.executions.filter(({ stateMachineArn }) => stateMachineArn.includes('backfill'))).toEqual([]);

  expect(await cli([...range, '--detach'], engineer)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Started/),
  });
  expect(await cli(range, engineer)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^Following[^]*Done/) });
  expect(pages('news-xa.example')).toEqual([1, 1]);

  const reads = () => db.query('SELECT object_key, row_version FROM ledger_ingests FINAL ORDER BY 1');
  const before = await reads();
  await aws.start(template.named('StepFunctions::StateMachine', 'backfillStateMachine').arn, {
    from: range[2],
    to: range[4],
  }).done;
  expect(await reads()).toEqual(before);
});

it('takes S3 notifications, repeated and out of order, to a delivered alert', async () => {
  const { keys } = await upload(story('XB', end - 10 * HOUR));
  const Records = [...keys.toReversed(), ...keys].map((key, index) => ({
    messageId: String(index),
    body: JSON.stringify({ Records: [{ eventName: 'ObjectCreated:Put', s3: { object: { key } } }] }),
  }));
  const consumer = template.resources.find(
    ({ id }) => id === template.ofType('Lambda::EventSourceMapping')[0]!.Properties.FunctionName,
  )!;
  for (let delivery = 0; delivery < 2; delivery++)
    expect(await aws.lambda.invoke(consumer, { Records })).toEqual({ batchItemFailures: [] });
  const started = aws.executions.filter(({ name }) => name.startsWith('notified'));
  expect(started).toHaveLength(1);
  await started[0]!.done;
  expect(pages('news-xb.example')).toEqual([1, 1]);
});

it('takes a schedule event to a delivered alert, once a sweep has caught up on missed hours', async () => {
  const visits = story('XC', end);
  const isEarly = ({ time }: { time: number }) => time < end - 3 * HOUR;
  await upload(visits.filter(isEarly));
  await aws.fire('Hourly', toIso(end - 6.5 * HOUR));
  await aws.fire('Sweep', toIso(end - 2 * HOUR));
  expect(await db.query("SELECT count() AS n FROM measurements FINAL WHERE probe_cc = 'XC'")).toEqual([{ n: 5 * 36 }]);
  expect(pages('news-xc.example')).toEqual([0, 0]);

  await upload(visits.filter((visit) => !isEarly(visit)));
  for (const hours of [2, 1, 0]) await aws.fire('Hourly', toIso(end - hours * HOUR + 1800));
  expect(pages('news-xc.example')).toEqual([1, 1]);
  expect(slack.about('news-xc.example')[0]).toContain('https://dashboard.example/events/');
});

it('does no work twice in the daily repair', async () => {
  const scored = () => db.query("SELECT unit, row_version FROM ledger_steps FINAL WHERE step = 'score' ORDER BY 1");
  const [before, messages] = [await scored(), slack.messages.length];
  await aws.fire('Repair', toIso(end + 1800));
  expect(await scored()).toEqual(before);
  expect(slack.messages).toHaveLength(messages);
});

it('backs up to its bucket, from which an engineer can restore', async () => {
  await aws.fire('Backup', toIso(end));
  expect(readdirSync(join(backups, 'manifests'))).toHaveLength(1);
  const restored = await cli(
    ['restore', lambda('StepsBackup').Properties.Environment.Variables.BACKUP_LOCATION, '--data', scratchFolder()],
    engineer,
  );
  expect(restored).toMatchObject({ status: 0, stdout: expect.stringContaining('alert_log') });
});

it('fires every schedule twice, and the second time changes and copies nothing', async () => {
  await upload(story('XD', end - 5 * DAY));
  await aws.start(template.named('StepFunctions::StateMachine', 'backfillStateMachine').arn, {
    from: toIso(end - 6 * DAY),
    to: toIso(end - 5 * DAY),
  }).done;
  const [first] = readdirSync(join(backups, 'manifests'));
  cpSync(join(backups, 'manifests', first!), join(backups, 'manifests/20200101T000000.000Z.json'));
  writeFileSync(join(backups, 'tables/alert_log.unneeded.jsonl.gz'), '');
  async function fireAll() {
    const outputs: Record<string, any> = {};
    // Retention leaves what was read within a day of its time.
    for (const name of aws.schedules)
      outputs[name] = await aws.fire(name, toIso(end + (name === 'Retention' ? 2 * DAY : 1800)));
    return outputs;
  }
  expect(await fireAll()).toMatchObject({ Backup: { expired: 1 }, Retention: { hours: 8 } });
  const [before, messages] = [await results({ db }), slack.messages.length];
  expect(await fireAll()).toMatchObject({
    Backup: { pieces_written: 0, pieces_mended: 0, expired: 0 },
    Retention: { hours: 0 },
    Health: { failing: [] },
  });
  expect(await results({ db })).toEqual(before);
  expect(slack.messages).toHaveLength(messages);
  expect(readdirSync(join(backups, 'tables'))).not.toContain('alert_log.unneeded.jsonl.gz');
});

describe('an engineer with AWS credentials, and no route to the database', () => {
  const remote = (...words: string[]) => cli([...words, '--remote'], engineer);

  it('sees the status, the health and the ledger as the database has them', async () => {
    const direct = await cli(['status', '--format', 'json'], { env: { CLICKHOUSE_URL: url } });
    expect(await remote('status', '--format', 'json')).toMatchObject({ status: 0, stdout: direct.stdout });
    expect(await remote('health')).toMatchObject({ status: 0, stdout: expect.stringContaining('disk-space') });
    // With the stack's own server there is no other way, so the flag is not needed.
    expect(await cli(['verify'], { env: { ...engineer.env, AWS_OWN_SERVER: 'true' } })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no row is missing'),
    });
  });

  it('marks an event false, and has the correction sent', async () => {
    const [{ event_id }] = jsonLines((await remote('events', '--cc', 'XB', '--format', 'json')).stdout);
    expect(await remote('events', 'mark', event_id, 'false', '--note', 'A test')).toMatchObject({ status: 0 });
    expect(await remote('alerts', 'send')).toMatchObject({ status: 0, stdout: expect.stringContaining('alerts sent') });
    expect(pages('news-xb.example')).toEqual([2, 2]);
    expect((await remote('alerts', 'test')).stdout).toMatch(/slack: sent[^]*sns: sent/);
  });

  it('excludes a network, and takes that back', async () => {
    const { stdout } = await remote('exclude', 'network', 'AS64496', '--cc', 'XA', '--reason', 'A "VPN"; it says');
    const [, id] = /^Exclusion (\S+) sets aside 144 measurements/.exec(stdout)!;
    expect(await remote('exclude', 'undo', id!)).toMatchObject({ status: 0 });
    expect(await remote('detect', '--from', toIso(end - 2 * DAY), '--no-alerts')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/events?, \d+ new or changed\n$/),
    });
  });

  it("restores from the stack's bucket", async () => {
    expect(await remote('restore')).toMatchObject({ status: 0, stdout: expect.stringContaining('alert_log') });
  });

  it('tries a file of fingerprints, puts it in force, and rescores', async () => {
    const header = 'name,scope,location_found,pattern_type,pattern,expected_countries';
    const file = join(folderWith({ 'my list.csv': `${header}\nown,isp,dns,full,10.10.34.36,XA\n` }), 'my list.csv');
    const range = ['--from', toIso(end - DAY - 2 * HOUR), '--to', toIso(end - DAY)];
    expect((await remote('rescore', ...range, '--dry-run', '--overlay', file)).stdout).toContain(
      '12 verdicts would change',
    );
    expect(await remote('reference', 'add', file)).toMatchObject({ status: 0 });
    expect((await remote('rescore', ...range, '--fingerprints', 'current')).stdout).toContain('2 hours scored');
    const confirmed = "SELECT count() FROM analysis_web_measurement WHERE verdict = 'blocked'";
    expect(await cli(['sql', '-', '--remote'], { ...engineer, input: confirmed })).toMatchObject({ stdout: '12\n' });
  });

  it('rescores the hours in which measurements started, whenever they arrived', async () => {
    const [hour, arrival] = [end - 3 * DAY, end - 2 * DAY];
    await upload([{ ...story('XE', end)[0]!, time: hour, sessionStart: hour, arrival }]);
    const read = ['backfill', '--from', toIso(arrival), '--to', toIso(arrival + HOUR), '--tiers', '1'];
    expect(await cli(read, engineer)).toMatchObject({ status: 0 });
    const { stdout } = await remote('rescore', '--from', toIso(hour + 60), '--to', toIso(hour + HOUR));
    expect(stdout).toContain('1 hour scored');
  });

  it("gets no report of an empty database in place of the stack's", async () => {
    const words = ['report', 'XA', '--from', '2026-01-01', '--to', '2026-02-01', '--out', scratchFolder()];
    expect(await cli(words, { env: { ...engineer.env, AWS_OWN_SERVER: 'true' } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot reach the server of aws.own_server'),
    });
  });

  it.each([
    [['reference', 'update', '--fingerprints', './lists'], 2, /is on this machine/],
    [['exclude', 'undo', 'nothing'], 1, /There is no exclusion nothing/],
    [['exclude', 'network', 'ASX', '--reason', 'r'], 2, /must be like 8048/],
    [['sql', 'SELECT hex(randomString(500000))'], 1, /too long to send back/],
    [['serve'], 2, /cannot run with --remote/],
  ])('is told what is wrong with %j', async (words, status, message) => {
    expect(await remote(...words)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });
});

it('publishes every metric that its alarms watch', async () => {
  await db.insert('reference_checks', [{ reference_set: 'netinfo', outcome: 'refused' }]);
  const { failing } = await aws.fire('Health', toIso(end));
  expect(failing).toEqual(['reference-netinfo']);
  const record = JSON.parse(
    aws.lambda.logs
      .join('')
      .split('\n')
      .findLast((line) => line.includes('CloudWatchMetrics'))!,
  );
  const [{ Namespace, Dimensions }] = record._aws.CloudWatchMetrics;
  const alarms = template.ofType('CloudWatch::Alarm').filter(({ Properties }) => Properties.Namespace === Namespace);
  expect(alarms.length).toBeGreaterThan(10);
  for (const { Properties } of alarms) {
    expect(Properties.Dimensions).toEqual(Dimensions[0].map((Name: string) => ({ Name, Value: record[Name] })));
    expect(record[Properties.MetricName]).toBe(
      failing.some((name: string) => Properties.MetricName.startsWith(name)) ? 1 : 0,
    );
  }
});

it('serves the events and the dashboard from its API function', async () => {
  const get = (rawPath: string) =>
    aws.lambda.invoke(lambda('ApiHandler'), {
      version: '2.0',
      rawPath,
      rawQueryString: '',
      headers: { host: 'gateway.example' },
      requestContext: { domainName: 'gateway.example', http: { method: 'GET' } },
    });
  expect(await get('/api/v1/events')).toMatchObject({
    statusCode: 200,
    body: expect.stringContaining('news-xc.example'),
  });
  expect(await get('/')).toMatchObject({ statusCode: 200, body: expect.stringContaining('<html') });
  const { items } = await parseFeed(((await get('/api/v1/feed.atom')) as { body: string }).body);
  expect(items[0]!.link).toMatch(/^https:\/\/dashboard\.example\/events\/X/);
});

it('reads postcans, cans, YAML and long pages with the libraries as its bundle links them', async () => {
  const body = `<title>Long</title>${'<p>é\n'.repeat(2000)}`;
  const long = webMeasurement('post.example', {}, { requests: [request('https://post.example/', { body })] });
  const report =
    '---\nprobe_cc: IT\nstart_time: 1441320103\ntest_name: http_invalid_request_line\n...\n---\nsent: [a]\nreceived: [a]\n...\n';
  writeTree(join(buckets, 'mirror'), {
    'canned/2020-07-01/a.tar.lz4': await can({ 'a.json': jsonl([webMeasurement('can.example')]), 'a.yaml': report }),
    [rawKey('2020110110', { ending: '0.tar.gz' })]: await postcan({
      '20201101101500.000000_IT_webconnectivity_0123456789abcdef': long,
    }),
  });
  const scope = { from: '2020-07-01', to: '2020-11-02' };
  const { plan_id, batches } = await aws.lambda.invoke(lambda('StepsPlan'), { scope, run_id: 'formats', round: 0 });
  for (const batch of batches) await aws.lambda.invoke(lambda('StepsIngest'), { scope, plan_id, batch });
  expect(await db.query("SELECT count() AS n FROM measurements FINAL WHERE probe_cc = 'IT'")).toEqual([{ n: 3 }]);
  expect(await db.query("SELECT http_response_body_length AS n FROM obs_web FINAL WHERE http_title = 'Long'")).toEqual([
    { n: Buffer.byteLength(body) },
  ]);
});

it('made only calls that the roles allow, and logged no secret', () => {
  expect(aws.denied).toEqual([]);
  expect([...aws.calls].sort()).toEqual([
    'lambda:InvokeFunction',
    's3:DeleteObject',
    's3:GetObject',
    's3:ListBucket',
    's3:PutObject',
    'secretsmanager:GetSecretValue',
    'sns:GetTopicAttributes',
    'sns:Publish',
    'states:DescribeExecution',
    'states:StartExecution',
  ]);
  for (const secret of [url, slack.url]) expect(aws.lambda.logs.join('')).not.toContain(secret);
});

it('would notice a call that a role does not allow', async () => {
  const impostor = { ...lambda('StepsBackup'), id: 'impostor' };
  impostor.Properties = { ...impostor.Properties, Role: lambda('StepsScore').Properties.Role };
  await expect(aws.lambda.invoke(impostor, {})).rejects.toThrow();
  expect(aws.denied[0]).toContain('s3:ListBucket');
});

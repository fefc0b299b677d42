import { type Config, SECRET_PREFIX, SHORTEST_SIGNING_KEY } from '../../platform/config-schema.js';
import { s3Client } from '../../platform/object-store/s3.js';
import { reveal } from '../../platform/secrets.js';
import { destinationsOf } from '../../queries/events-alerts.js';
import { examine, failed, type CheckResult, ok, type Result, warning } from './check.js';

const TIMEOUT_MS = 10_000;

const inTime = (): AbortSignal => AbortSignal.timeout(TIMEOUT_MS);

export function examineSecrets(config: Config): Promise<CheckResult[]> {
  const keys = destinationsOf(config).map(({ secret }) => secret);
  const settings = [
    ...keys,
    config.clickhouse.url,
    config.api.clickhouse_url,
    ...destinationsOf(config).map(({ address }) => address),
  ];
  const secrets = [...new Set(settings)].flatMap((each) => (each?.startsWith(SECRET_PREFIX) ? each : []));
  const advice = 'Create it in Secrets Manager, in the region of AWS_REGION, and let this caller read it';
  return Promise.all(
    secrets.map((secret) =>
      examine(`secret ${secret.slice(SECRET_PREFIX.length)}`, advice, async () => {
        const value = await reveal(secret);
        if (keys.includes(secret)) {
          return value.length >= SHORTEST_SIGNING_KEY
            ? ok('It holds a key')
            : failed(`A key to sign with needs at least ${SHORTEST_SIGNING_KEY} characters`);
        }
        const isUrl = /^https?:\/\//i.test(value) && URL.canParse(value);
        return isUrl
          ? ok('It holds a URL')
          : failed('It does not hold an http(s) URL. Store the URL alone, as plain text');
      }),
    ),
  );
}

export async function examineArchive({ archive, clickhouse }: Config): Promise<CheckResult> {
  const advice = 'Check archive.bucket, archive.region and archive.signed, and the route to S3';
  const result = await examine('archive', advice, async () => {
    const { ListObjectsV2Command } = await import('@aws-sdk/client-s3');
    const client = await s3Client(archive);
    try {
      const list = new ListObjectsV2Command({ Bucket: archive.bucket, Prefix: 'raw/', Delimiter: '/', MaxKeys: 1 });
      const { CommonPrefixes = [] } = await client.send(list, { abortSignal: inTime() });
      return CommonPrefixes.length > 0
        ? ok(`${archive.bucket} can be listed`)
        : warning(`${archive.bucket} has nothing under raw/. Check archive.bucket`);
    } finally {
      client.destroy();
    }
  });
  // A laptop can work from files without the archive.
  return result.status === 'failed' && !clickhouse.url ? { ...result, status: 'warning' } : result;
}

/** Slack answers 400 to an empty post on a webhook that exists, and shows nothing in the channel. */
async function tryWebhook(address: string): Promise<Result> {
  const { status } = await fetch(await reveal(address), { method: 'POST', redirect: 'manual', signal: inTime() });
  if (status < 300 || status === 400) return ok('The webhook exists');
  if (status === 429 || status >= 500) return warning(`The webhook answers HTTP ${status}. Try again later`);
  return failed(`The webhook answers HTTP ${status}, so it is revoked or mistyped. Make a new one`);
}

async function tryTopic(TopicArn: string): Promise<Result> {
  const { GetTopicAttributesCommand, SNSClient } = await import('@aws-sdk/client-sns');
  const client = new SNSClient({ region: TopicArn.split(':')[3] });
  try {
    await client.send(new GetTopicAttributesCommand({ TopicArn }), { abortSignal: inTime() });
    return ok('The topic exists');
  } catch (error) {
    // Another account may allow publishing and nothing else.
    if (!/^AuthorizationError/.test((error as Error).name)) throw error;
    return warning('This caller may not look at the topic. Try it with `oonipipe alerts test`');
  } finally {
    client.destroy();
  }
}

/** A receiver may act on any post, so this only asks whether a server is there. */
async function tryReceiver(address: string): Promise<Result> {
  await fetch(await reveal(address), { method: 'HEAD', redirect: 'manual', signal: inTime() });
  return ok('Its server answers. Try the signature with `oonipipe alerts test`');
}

/** Sends no message. */
export async function examineDestinations(config: Config): Promise<CheckResult[]> {
  if (config.alerts.log_only) return [{ check: 'destinations', ...ok('alerts.log_only is set, so nothing is sent') }];
  const destinations = destinationsOf(config);
  if (destinations.length === 0) {
    const detail = 'Alerts are only logged. To send them, set alerts.slack_webhook_url or alerts.sns_topic_arn';
    return [{ check: 'destinations', ...warning(detail) }];
  }
  return Promise.all(
    destinations.map(({ name, service, address }) =>
      examine(`destination ${name}`, 'Check its address, and the route to it', () =>
        ({ slack: tryWebhook, sns: tryTopic, webhook: tryReceiver })[service](address),
      ),
    ),
  );
}

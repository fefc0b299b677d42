import { z } from 'zod';

const text = z.string().trim().min(1);
const count = z.coerce.number().int().positive();
const toggle = z.union([z.boolean(), z.stringbool()]);

/** A list is an array in the file, and JSON or comma-separated text in the environment. */
function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value, context) => {
    if (typeof value !== 'string') return value;
    if (!value.startsWith('[')) return value.split(',');
    try {
      return JSON.parse(value);
    } catch {
      context.addIssue({ code: 'custom', message: 'starts like a JSON array but is not one' });
      return z.NEVER;
    }
  }, z.array(item));
}

export const countrySchema = z
  .string()
  .trim()
  .regex(/^[a-z]{2}$/i, 'a country is two letters, like IT')
  .toUpperCase();

/** A setting of this form names a secret in AWS Secrets Manager, which holds the value. */
export const SECRET_PREFIX = 'secretsmanager:';
const secretUrl = text.refine(
  (value) => value.startsWith(SECRET_PREFIX) || (/^https?:\/\//i.test(value) && URL.canParse(value)),
  `must be an http(s) URL or ${SECRET_PREFIX}NAME`,
);

/** The hostname of an http(s) URL. Any other text stays as it is. */
export function hostnameIfUrl(name: string): string {
  return /^https?:\/\//.test(name) && URL.canParse(name) ? new URL(name).hostname : name;
}

/** A hostname, a site or an app's part. A URL stands for its hostname. */
export const targetSchema = text.toLowerCase().transform(hostnameIfUrl);

/** The services that deliver alerts, each with the setting that holds its address. */
export const ADDRESS_SETTINGS = { slack: 'slack_webhook_url', sns: 'sns_topic_arn', webhook: 'webhook_url' } as const;

/** A shorter key could be brute-forced from one signed message. */
export const SHORTEST_SIGNING_KEY = 24;
const signingKey = text.refine(
  (value) => value.startsWith(SECRET_PREFIX) || value.length >= SHORTEST_SIGNING_KEY,
  `must have at least ${SHORTEST_SIGNING_KEY} characters, or be ${SECRET_PREFIX}NAME`,
);
const UNSIGNED = 'a webhook_url needs a webhook_secret, with which its messages are signed';
const isSigned = (each: { webhook_url?: string; webhook_secret?: string }): boolean =>
  !each.webhook_url || each.webhook_secret !== undefined;

const subscription = z
  .strictObject({
    name: text,
    slack_webhook_url: secretUrl.optional(),
    sns_topic_arn: text.optional(),
    webhook_url: secretUrl.optional(),
    webhook_secret: signingKey.optional(),
    countries: list(countrySchema).default([]),
    categories: list(text.toUpperCase()).default([]),
    targets: list(targetSchema).default([]),
    standing: toggle.optional(),
    suspected: toggle.optional(),
    reviewed: toggle.optional(),
  })
  .refine(
    (each) => !(each.reviewed && each.suspected),
    'cannot have both suspected and reviewed: what is confirmed is no longer suspected',
  )
  .refine(
    (each) => Object.values(ADDRESS_SETTINGS).some((setting) => each[setting]),
    'needs a slack_webhook_url or an sns_topic_arn, or a webhook_url',
  )
  .refine(isSigned, UNSIGNED);

/** The alert log knows a destination only by its name and service, so two that share both would get each other's alerts. */
const subscriptions = list(subscription).superRefine((all, context) => {
  for (const service of Object.values(ADDRESS_SETTINGS)) {
    const names = all.filter((each) => each[service]).map(({ name }) => name);
    const twin = names.find((name, index) => names.indexOf(name) !== index);
    if (twin) context.addIssue({ code: 'custom', message: `two are called "${twin}". Give each a name of its own` });
  }
});

const alertSettings = z.strictObject({
  slack_webhook_url: secretUrl.optional().describe('A Slack webhook that gets every alert'),
  sns_topic_arn: text.optional().describe('An SNS topic that gets every alert; the stack uses its own if unset'),
  webhook_url: secretUrl.optional().describe('A URL that gets every alert as signed JSON'),
  webhook_secret: signingKey.optional().describe('The key with which those messages are signed'),
  subscriptions: subscriptions.default([]).describe('Further destinations, each with its filters'),
  dashboard_url: z.url().optional().describe('Where links in messages lead; the stack sets it if unset'),
  log_only: toggle
    .default(false)
    .describe('Shadow mode: alerts go to the alert log, no message is sent, and the site is private'),
  heartbeat_hours: count.default(24).describe('The longest silence before a heartbeat is sent'),
});

const reviewSettings = z.strictObject({
  issuer: z
    .url()
    .regex(/^(https:\/\/|http:\/\/127\.0\.0\.1[:/])/, 'must be an https URL')
    .optional()
    .describe('The OIDC issuer with which reviewers sign in on AWS, exactly as its tokens name it'),
  client_id: text.optional().describe('The id of the dashboard there, as a public client'),
  reviewers: list(text)
    .default([])
    .describe('Who may sign in: verified addresses, `@domain`, subjects, or `*` for all whom the issuer admits'),
  private: toggle.default(false).describe('Puts the whole site behind sign-in. Shadow mode always does'),
});

/** Every setting, by section. `[clickhouse] url` is `CLICKHOUSE_URL` in the environment, and so on. */
export const sections = {
  clickhouse: z.strictObject({
    url: secretUrl.optional().describe('A server, with user and password. Without it the embedded engine is used'),
    database: z
      .string()
      .regex(/^[A-Za-z_]\w*$/, 'must be letters, digits and underscores')
      .optional()
      .describe('The database. Without it, the one in the path of `url`, else `default`'),
    cluster: text.optional().describe('Makes a replicated database and tables on this cluster'),
    one_replica: toggle
      .optional()
      .describe(
        'Says that `url` always reaches the same replica of `cluster`, so inserts need not wait for the others',
      ),
    data: text.default('oonipipe-data').describe('The folder of the embedded database; the flag is `--data`'),
  }),
  archive: z.strictObject({
    bucket: text.default('ooni-data-eu-fra').describe('The bucket of measurements'),
    region: text.default('eu-central-1').describe('Its region'),
    legacy_bucket: text.default('ooni-data').describe('The bucket of cans from before 2020-06-02'),
    legacy_region: text.default('us-east-1').describe('Its region; a redirect to another is followed'),
    signed: toggle.default(false).describe('Signs requests, for a private bucket'),
    notifications: toggle.default(false).describe('Subscribes to S3 notifications; only the owner of `bucket` can'),
    sweep_hours: count.default(6).describe('How many recent hours each sweep lists'),
    repair_days: count.default(7).describe('How many recent days the daily repair lists'),
  }),
  reference: z.strictObject({
    fingerprints: text
      .default('https://github.com/ooni/blocking-fingerprints')
      .describe('A GitHub repository, a base URL or a folder'),
    test_lists: text
      .default('https://github.com/citizenlab/test-lists')
      .describe('A GitHub repository, a base URL, the URL of a .tar.gz or a folder'),
    netinfo: text
      .default('https://archive.org/download/ip2country-as/')
      .describe('An s3:// prefix, a base URL or a folder'),
    netinfo_files: count
      .default(3)
      .describe('How many of the newest netinfo databases to fetch; raise it before a backfill'),
  }),
  alerts: alertSettings.refine(isSigned, UNSIGNED),
  api: z.strictObject({
    clickhouse_url: secretUrl
      .optional()
      .describe(
        'The server as a user who can only read, for the API and dashboard. Without it they use `clickhouse.url`',
      ),
    max_seconds: count.default(20).describe('The longest that one query may run'),
    domain: z
      .hostname()
      .toLowerCase()
      .optional()
      .describe('A domain of your own for the deployed API and dashboard, like `ooni.example.org`'),
    concurrency: count
      .default(48)
      .describe('How many requests the deployed API works on at once; a page makes up to ten'),
    requests_per_second: count.default(50).describe('The throttle of the deployed API'),
  }),
  review: reviewSettings.refine(
    ({ issuer, client_id, reviewers }) =>
      issuer ? client_id && reviewers.length > 0 : !client_id && reviewers.length === 0,
    'issuer, client_id and reviewers go together',
  ),
  backup: z.strictObject({
    location: text
      .optional()
      .describe('A folder or s3://bucket/prefix; the stack uses its own versioned bucket if unset'),
  }),
  retention: z.strictObject({
    observations_days: count
      .min(2)
      .optional()
      .describe('Drops observations older than this; verdicts, blocks and events stay. Without it, none is dropped'),
    backup_days: count.default(21).describe('How long the last backup of each day is kept'),
  }),
  telemetry: z.strictObject({
    log_level: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['DEBUG', 'INFO', 'WARN', 'ERROR', 'SILENT']))
      .optional()
      .describe('`INFO` on Lambda and `SILENT` on the command line, unless set'),
    prometheus: toggle.default(false).describe('Serves the health checks at `/metrics` of the API'),
    otlp_endpoint: z.url().optional().describe('An OTLP/HTTP collector that gets the health metrics'),
  }),
  aws: z.strictObject({
    stack_name: text.default('oonipipe').describe('The stack, and the prefix of its state machines and alarms'),
    schedules: toggle.default(true).describe('Whether schedules and notifications start workflows'),
    alarm_email: z.email().optional().describe('Subscribed to the alarms'),
    urgent_alarm_email: z
      .email()
      .optional()
      .describe('Subscribed to the urgent alarms alone, such as the address of a pager'),
    own_server: toggle.default(false).describe('Has the stack make a private ClickHouse server, with its network'),
    server_instance_type: text.default('m7g.2xlarge').describe("That server's EC2 instance type"),
    server_disk_gb: count.max(16_384).default(1000).describe('The size of its data volume, which can only grow'),
    server_version: z
      .string('must be in quotes, like "26.7"')
      .regex(/^\d+(\.\d+){1,3}$/, 'must be like "26.7"')
      .default('26.7')
      .describe('Its release of ClickHouse. A new instance takes the newest patch of it'),
    server_snapshot_id: text
      .optional()
      .describe('An EBS snapshot to make the data volume from. A change replaces the volume'),
    subnet_ids: list(text)
      .default([])
      .describe('Runs the functions in these subnets of a VPC, which need a route to the internet'),
    security_group_ids: list(text).default([]).describe('Their security groups there'),
    log_retention_days: count.default(90).describe('How long logs are kept'),
    backfill_days_at_once: count.max(40).default(2).describe('How many days a backfill works on together'),
  }),
};

export const configSchema = z.strictObject(sections);

export type Config = z.output<typeof configSchema>;
export type Section = keyof Config;
export type ConfigOverrides = { readonly [Name in Section]?: Partial<Config[Name]> };

/** Shadow mode is for a detector that is still being evaluated, so it publishes nothing. */
export const isPrivate = ({ review, alerts }: Config): boolean => review.private || alerts.log_only;

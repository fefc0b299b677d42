import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AwsSolutionsChecks } from 'cdk-nag';
import { describe, expect, it } from 'vitest';
import { synthesize } from '../support/aws/template.js';
import { scratchFolder } from '../support/services.js';

const template = synthesize();
const lambdas = template.ofType('Lambda::Function').filter(({ id }) => id.startsWith('Pipeline'));
const actionsOf = (name: string) =>
  [
    ...new Set(
      template.statementsOf(template.named('Lambda::Function', name).Properties.Role).flatMap(({ Action }) => Action),
    ),
  ].sort();

describe('the default stack', () => {
  it('has ARM functions, each with a role of its own and logs that expire', () => {
    expect(new Set(lambdas.map(({ Properties }) => Properties.Architectures[0]))).toEqual(new Set(['arm64']));
    expect(new Set(lambdas.map(({ Properties }) => Properties.Role)).size).toBe(lambdas.length);
    expect(new Set(template.ofType('Logs::LogGroup').map(({ Properties }) => Properties.RetentionInDays))).toEqual(
      new Set([90]),
    );
  });

  it('keeps the embedded engine out of the bundles', () => {
    for (const lambda of lambdas)
      expect(readFileSync(join(template.codeOf(lambda), 'index.mjs'), 'utf8')).not.toContain('createChdbConnection');
  });

  it('gives tier 5 and delivery one writer, and caps a backfill but not the hourly run', () => {
    const reserved = (name: string) =>
      template.named('Lambda::Function', `Steps${name}`).Properties.ReservedConcurrentExecutions;
    expect(['Fold', 'Deliver', 'BackfillIngest', 'BackfillScore', 'Ingest', 'Score'].map(reserved)).toEqual([
      1,
      1,
      16,
      2,
      undefined,
      undefined,
    ]);
  });

  it('allows each function no more than it needs', () => {
    const base = ['logs:CreateLogStream', 'logs:PutLogEvents', 'secretsmanager:GetSecretValue'];
    for (const name of ['StepsIngest', 'StepsScore', 'ApiHandler']) expect(actionsOf(name)).toEqual(base);
    expect(actionsOf('StepsDeliver')).toEqual([...base, 'sns:Publish']);
  });

  it('runs the hourly window at minute 30 and the repair at 00:30', () => {
    const cron = (name: string) => template.named('Events::Rule', name).Properties.ScheduleExpression;
    expect(['Hourly', 'Repair'].map(cron)).toEqual(['cron(30 * * * ? *)', 'cron(30 0 * * ? *)']);
  });

  it('migrates before any function that uses the database is updated', () => {
    const trigger = template.resources.find(({ Type }) => Type === 'Custom::Trigger')!;
    for (const { id, DependsOn } of lambdas.filter(({ id }) => /Steps|Api/.test(id)))
      expect(DependsOn, id).toContain(trigger.id);
  });

  it('has a runbook entry for each alarm, and alarms on silence', () => {
    const alarms = template.ofType('CloudWatch::Alarm').map(({ Properties }) => Properties);
    const entries = [...readFileSync('docs/runbook.md', 'utf8').matchAll(/^### (.+)$/gm)].map(
      ([, name]) => `oonipipe-${name}`,
    );
    expect(alarms.map(({ AlarmName }) => AlarmName).sort()).toEqual(entries.sort());
    for (const { Namespace, TreatMissingData, AlarmActions } of alarms) {
      expect(AlarmActions).toHaveLength(1);
      if (Namespace === 'oonipipe') expect(TreatMissingData).toBe('breaching');
    }
  });

  it('keeps backups in a versioned bucket that outlives it', () => {
    expect(template.ofType('S3::Bucket')).toMatchObject([
      { DeletionPolicy: 'Retain', Properties: { VersioningConfiguration: { Status: 'Enabled' } } },
    ]);
  });
});

it('keeps the logs that AWS delivers under the prefix that needs no policy', () => {
  const names = template.ofType('Logs::LogGroup').flatMap(({ Properties }) => Properties.LogGroupName ?? []);
  expect(names).toHaveLength(template.ofType('StepFunctions::StateMachine').length + 1);
  for (const name of names) expect(name).toMatch(/^\/aws\/vendedlogs\//);
});

describe('a stack at rest, in shadow mode, with a user for the API', () => {
  const shadow = synthesize({
    aws: { schedules: false },
    alerts: { log_only: true },
    api: { clickhouse_url: 'secretsmanager:reader' },
  });
  const lambda = (name: string) => shadow.named('Lambda::Function', name).Properties;

  it('starts nothing, sends nothing, and does not alarm on the silence', () => {
    expect(new Set(shadow.ofType('Events::Rule').map(({ Properties }) => Properties.State))).toEqual(
      new Set(['DISABLED']),
    );
    expect(shadow.ofType('Lambda::EventSourceMapping')).toMatchObject([{ Properties: { Enabled: false } }]);
    expect(lambda('StepsDeliver').Environment.Variables.ALERTS_LOG_ONLY).toBe('true');
    for (const { Properties } of shadow.ofType('CloudWatch::Alarm'))
      expect(Properties.ActionsEnabled).toBe(Properties.TreatMissingData !== 'breaching');
  });

  it("keeps the writer's secret from the API", () => {
    const { Environment, Role } = lambda('ApiHandler');
    expect(Environment.Variables.CLICKHOUSE_URL).toBe('secretsmanager:reader');
    expect(JSON.stringify([Environment, shadow.statementsOf(Role)])).not.toContain('clickhouse-url');
  });
});

it('has no cdk-nag finding with every option on, and puts every function in the VPC', () => {
  const options = {
    archive: { signed: true, notifications: true, bucket: 'mirror' },
    backup: { location: 's3://elsewhere/oonipipe' },
    aws: {
      subnet_ids: ['subnet-0123456789abcdef0'],
      security_group_ids: ['sg-0123456789abcdef0'],
      alarm_email: 'oncall@example.org',
    },
  };
  let violations: unknown;
  const full = synthesize(options, (app) => (violations = new AwsSolutionsChecks(app).validateScope(app).violations));
  expect(violations).toEqual([]);
  for (const { Properties } of full.ofType('Lambda::Function').filter(({ id }) => id.startsWith('Pipeline'))) {
    expect(Properties.VpcConfig.SubnetIds).toEqual(options.aws.subnet_ids);
  }
});

it('removes nothing when the settings name a topic and a bucket, which may be its own', () => {
  const named = synthesize({
    alerts: { sns_topic_arn: 'arn:aws:sns:eu-central-1:123456789012:oonipipe-PipelineAlerts' },
    backup: { location: 's3://oonipipe-pipelinebackups' },
  });
  for (const type of ['SNS::Topic', 'SNS::TopicPolicy', 'S3::Bucket', 'S3::BucketPolicy'])
    expect(named.ofType(type)).toEqual(template.ofType(type));
});

it.each([
  [{ clickhouse: { url: 'https://me:hunter2@db.example' } }, /holds a password/],
  [{ api: { clickhouse_url: 'https://me:hunter2@db.example' } }, /holds a password/],
  [{ alerts: { slack_webhook_url: 'https://hooks.example/x' } }, /is a credential/],
  [{ backup: { location: '/var/backups' } }, /must be s3:/],
  [{ aws: { log_retention_days: 91 } }, /must be one of/],
])('refuses to deploy %j', (overrides, message) => {
  expect(() => synthesize(overrides)).toThrow(message);
});

it('is synthesized by the CDK command with no credentials', () => {
  const output = scratchFolder();
  const env = {
    PATH: process.env.PATH,
    HOME: scratchFolder(),
    AWS_EC2_METADATA_DISABLED: 'true',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
  };
  // The app's own build step is left out, since other tests are running from what it would rewrite.
  execFileSync(
    'node_modules/.bin/cdk',
    ['synth', '--quiet', '--no-notices', '--app', 'node dist/cdk/app.js', '--output', output],
    { env, stdio: 'pipe' },
  );
  expect(Object.keys(JSON.parse(readFileSync(join(output, 'oonipipe.template.json'), 'utf8')).Outputs)).toContain(
    'DashboardUrl',
  );
});

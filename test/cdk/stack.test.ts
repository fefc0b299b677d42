import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import validate from 'asl-validator';
import { App, Stack } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { describe, expect, it } from 'vitest';
import { SERVER_ADDRESS, synthesize, type Template } from '../support/aws/template.js';
import { type ConfigOverrides, loadConfig, OoniPipe } from '../../cdk/index.js';
import { scratchFolder } from '../support/services.js';

const template = synthesize();
const lambdas = template.ofType('Lambda::Function').filter(({ id }) => id.startsWith('Pipeline'));
const actionsOf = (name: string) =>
  [
    ...new Set(
      template.statementsOf(template.named('Lambda::Function', name).Properties.Role).flatMap(({ Action }) => Action),
    ),
  ].sort();

const triggerOf = ({ resources }: Template, name: string) =>
  resources.find(({ Type, id }) => Type === 'Custom::Trigger' && id.includes(name))!;

/** A stack in which cdk-nag finds nothing. */
function checked(overrides: ConfigOverrides) {
  let violations: unknown;
  const made = synthesize(overrides, (app) => (violations = new AwsSolutionsChecks(app).validateScope(app).violations));
  expect(violations).toEqual([]);
  return made;
}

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
    expect(['RollUp', 'Deliver', 'BackfillIngest', 'BackfillScore', 'Ingest', 'Score'].map(reserved)).toEqual([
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
    const trigger = triggerOf(template, 'Migrate');
    for (const { id, DependsOn } of lambdas.filter(({ id }) => /Steps|Api/.test(id)))
      expect(DependsOn, id).toContain(trigger.id);
  });

  it('loads reference data after migrating, and before anything can start a run', () => {
    const loading = triggerOf(template, 'LoadReference');
    expect(loading.DependsOn).toContain(triggerOf(template, 'Migrate').id);
    for (const { id, DependsOn } of [
      ...template.ofType('Events::Rule'),
      ...template.ofType('Lambda::EventSourceMapping'),
    ])
      expect(DependsOn, id).toContain(loading.id);
  });

  it('has room for three readers of ten requests each, behind a cache that tells queries apart', () => {
    expect(template.named('Lambda::Function', 'ApiHandler').Properties.ReservedConcurrentExecutions).toBeGreaterThan(
      30,
    );
    expect(
      template.ofType('ApiGatewayV2::Stage')[0]!.Properties.DefaultRouteSettings.ThrottlingBurstLimit,
    ).toBeGreaterThan(30);
    expect(template.named('CloudFront::CachePolicy', 'Replies').Properties.CachePolicyConfig).toMatchObject({
      MinTTL: 0,
      DefaultTTL: 0,
      ParametersInCacheKeyAndForwardedToOrigin: { QueryStringsConfig: { QueryStringBehavior: 'all' } },
    });
    expect(template.ofType('CloudFront::Distribution')[0]!.Properties.DistributionConfig.Logging).toBeUndefined();
  });

  it('has a runbook entry for each alarm, and alarms on silence', () => {
    const alarms = template.ofType('CloudWatch::Alarm').map(({ Properties }) => Properties);
    const entries = [...readFileSync('docs/runbook.md', 'utf8').matchAll(/^### (.+)$/gm)].map(
      ([, name]) => `oonipipe-${name}`,
    );
    expect(alarms.map(({ AlarmName }) => AlarmName).sort()).toEqual(entries.sort());
    for (const { Namespace, TreatMissingData, AlarmActions, AlarmDescription } of alarms) {
      const topics = ['MonitoringAlarms', ...(AlarmDescription.startsWith('[urgent]') ? ['UrgentAlarms'] : [])];
      expect(AlarmActions).toEqual(topics.map((name) => template.named('SNS::Topic', name).arn));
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
  const full = checked(options);
  expect(JSON.stringify(full.rules)).toContain('needs the stack in eu-central-1');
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

describe('a stack with its own server and a domain', () => {
  const own = checked({ aws: { own_server: true }, api: { domain: 'ooni.example.org' } });
  const only = (type: string) => own.ofType(type)[0]!;

  it('keeps its data on an encrypted volume that outlives it', () => {
    expect(only('EC2::Volume')).toMatchObject({
      DeletionPolicy: 'RetainExceptOnCreate',
      UpdateReplacePolicy: 'Retain',
      Properties: { Encrypted: true, Size: 1000 },
    });
  });

  it('lets only its functions reach the server, which has no public address', () => {
    const clients = own.named('EC2::SecurityGroup', 'Clients');
    expect(own.ofType('EC2::SecurityGroup').flatMap(({ Properties }) => Properties.SecurityGroupIngress ?? [])).toEqual(
      [],
    );
    expect(own.ofType('EC2::SecurityGroupIngress')).toMatchObject([
      { Properties: { SourceSecurityGroupId: clients.arn, FromPort: 8123, ToPort: 8123 } },
    ]);
    const subnet = own.named('EC2::Subnet', 'Private');
    expect([only('EC2::NetworkInterface').Properties.SubnetId, subnet.Properties.MapPublicIpOnLaunch]).toEqual([
      subnet.id,
      false,
    ]);
    for (const { Properties } of own.ofType('Lambda::Function').filter(({ id }) => id.startsWith('Pipeline')))
      expect(Properties.VpcConfig).toEqual({ SubnetIds: [subnet.id], SecurityGroupIds: [clients.arn] });
  });

  it("gives the API the reader's secret alone, and has no password in its template", () => {
    const { Environment, Role } = own.named('Lambda::Function', 'ApiHandler').Properties;
    const secrets = own
      .ofType('SecretsManager::Secret')
      .filter(({ arn }) => own.allows(Role, 'secretsmanager:GetSecretValue', arn));
    expect(secrets.map(({ arn }) => `secretsmanager:${arn}`)).toEqual([Environment.Variables.CLICKHOUSE_URL]);
    const password = own.named('SecretsManager::Secret', 'ReaderPassword').arn;
    expect(secrets[0]!.Properties.SecretString).toBe(
      `http://oonipipe_api:{{resolve:secretsmanager:${password}:SecretString:::}}@${SERVER_ADDRESS}:8123/ooni`,
    );
  });

  it('boots from the files that the tests run, and is migrated once it says that it is up', () => {
    const script = only('EC2::LaunchTemplate').Properties.LaunchTemplateData.UserData['Fn::Base64'];
    expect(Buffer.byteLength(script)).toBeLessThan(16_384);
    for (const name of readdirSync('server')) expect(script).toContain(readFileSync(join('server', name), 'utf8'));
    for (const input of [script, readFileSync('server/boot.sh')]) execFileSync('bash', ['-n'], { input });
    const group = only('AutoScaling::AutoScalingGroup');
    expect(script).toContain(`--resource '${group.id}'`);
    expect(triggerOf(own, 'Migrate').DependsOn).toContain(group.id);
  });

  it('serves the domain with a certificate from us-east-1, and links to it', () => {
    const [certificate, main] = own.stacks;
    expect([certificate!.environment.region, main!.dependencies.map(({ id }) => id)]).toEqual([
      'us-east-1',
      expect.arrayContaining([certificate!.id]),
    ]);
    const { Aliases, ViewerCertificate } = only('CloudFront::Distribution').Properties.DistributionConfig;
    expect(Aliases).toEqual(['ooni.example.org']);
    expect(ViewerCertificate.AcmCertificateArn['Fn::GetStackOutput']).toEqual({
      StackName: certificate!.stackName,
      OutputName: Object.keys(certificate!.template.Outputs)[0],
      Region: 'us-east-1',
    });
    for (const name of ['StepsDeliver', 'ApiHandler'])
      expect(own.named('Lambda::Function', name).Properties.Environment.Variables.ALERTS_DASHBOARD_URL).toBe(
        'https://ooni.example.org',
      );
  });
});

it('refuses notifications from a bucket in another region', () => {
  const stack = new Stack(new App({ outdir: scratchFolder() }), 'oonipipe', { env: { region: 'us-east-1' } });
  const config = loadConfig({}, { archive: { notifications: true } });
  expect(() => new OoniPipe(stack, 'Pipeline', { config })).toThrow(/needs the stack in eu-central-1/);
});

it('has a valid state machine for remote commands', () => {
  expect(validate(JSON.parse(readFileSync('state-machines/operate.asl.json', 'utf8'))).isValid).toBe(true);
});

it.each([
  [{ aws: { own_server: true }, clickhouse: { cluster: 'main' } }, /Unset clickhouse.cluster/],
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

import { Duration, Stack } from 'aws-cdk-lib/core';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { LambdaSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Trigger } from 'aws-cdk-lib/triggers';
import { Construct } from 'constructs';
import { loadConfig } from '../functions/platform/config.js';
import { type Config, SECRET_PREFIX } from '../functions/platform/config-schema.js';
import { UsageError } from '../functions/platform/errors.js';
import { parseS3Location } from '../functions/platform/s3-location.js';
import { Api } from './api.js';
import { backupBucket } from './backup-bucket.js';
import { refusePlainSecrets } from './environment.js';
import { acknowledgeWildcards } from './nag.js';
import { JobFunction } from './job-function.js';
import { Monitoring } from './monitoring.js';
import { Notifications } from './notifications.js';
import { Schedules } from './schedules.js';
import { Server } from './server/server.js';
import { SIZES, Steps } from './steps.js';
import { type StateMachines, Workflows } from './workflows.js';

export interface OoniPipeProps {
  /** From `loadConfig`. Default: the defaults of every setting. */
  readonly config?: Config;
}

interface Grantees {
  readonly steps: Steps;
  readonly api: LambdaFunction;
  readonly migration: LambdaFunction;
}

function allow(lambda: LambdaFunction, actions: string[], resources: string[]): void {
  lambda.addToRolePolicy(new PolicyStatement({ actions, resources }));
  const prefixes = resources.filter((resource) => resource.endsWith('*'));
  if (lambda.role) acknowledgeWildcards(lambda.role, prefixes, 'The keys of objects are not known in advance.');
}

/** The whole pipeline: functions, workflows, schedules, API and monitoring. With `aws.own_server`, ClickHouse too. */
export class OoniPipe extends Construct {
  readonly stateMachines: StateMachines;
  /** Gets every alert about censorship. */
  readonly alertTopic: ITopic;
  /** Gets every alarm about the pipeline. */
  readonly alarmTopic: ITopic;
  /** Gets only the urgent alarms. */
  readonly urgentAlarmTopic: ITopic;
  readonly dashboardUrl: string;
  /** The name at which the DNS record of `api.domain` must point. */
  readonly dashboardTarget: string;
  /** Only with `aws.own_server`. */
  readonly server?: Server;
  readonly backupLocation: string;

  constructor(scope: Construct, id: string, { config: settings = loadConfig({}) }: OoniPipeProps = {}) {
    super(scope, id);
    refusePlainSecrets(settings);
    this.server = settings.aws.own_server ? new Server(this, 'Server', settings) : undefined;
    const given = this.server?.config ?? settings;
    const { aws, alerts, clickhouse } = given;
    // Create both even if the settings name a bucket or topic: they may name these same two, which must not be deleted.
    const [ownBucket, ownTopic] = [backupBucket(this), new Topic(this, 'Alerts', { enforceSSL: true })];
    this.backupLocation = given.backup.location ?? ownBucket.s3UrlForObject();
    if (!this.backupLocation.startsWith('s3://'))
      throw new UsageError('On AWS, backup.location must be s3://bucket/prefix');
    this.alertTopic = alerts.sns_topic_arn ? Topic.fromTopicArn(this, 'GivenAlerts', alerts.sns_topic_arn) : ownTopic;
    const base = {
      ...given,
      clickhouse: { ...clickhouse, url: clickhouse.url ?? `${SECRET_PREFIX}${aws.stack_name}/clickhouse-url` },
      backup: { location: this.backupLocation },
      alerts: { ...alerts, sns_topic_arn: this.alertTopic.topicArn },
    };
    const api = new Api(this, 'Api', base);
    this.dashboardUrl = api.url;
    this.dashboardTarget = api.cacheDomain;
    const config = {
      ...base,
      alerts: { ...base.alerts, dashboard_url: this.dashboardUrl },
    };

    const steps = new Steps(this, 'Steps', config);
    api.review?.marks.addSubscription(new LambdaSubscription(steps.live.Deliver));
    const { machines } = new Workflows(this, 'Workflows', { config, steps });
    this.stateMachines = machines;
    const schedules = new Schedules(this, 'Schedules', { machines, enabled: aws.schedules });
    const notifications = new Notifications(this, 'Notifications', { config, arrival: machines.arrival });
    const watched = { stackName: aws.stack_name, machines, deadLetters: notifications.deadLetters, api: api.httpApi };
    const monitoring = new Monitoring(this, 'Monitoring', watched, aws);
    this.alarmTopic = monitoring.topic;
    this.urgentAlarmTopic = monitoring.urgentTopic;

    const migration = new JobFunction(this, 'Migrate', {
      // It runs before the API exists, so it cannot be told the dashboard's address.
      config: base,
      job: 'migration',
      handler: 'migrate',
      memoryMb: 1024,
      seconds: 840,
      sections: ['archive', 'alerts', 'api'],
      sendsAlerts: true,
      checksReader: true,
    });
    this.grantAccess({ steps, api: api.lambda, migration: migration.lambda }, config);
    const migrated = new Trigger(this, 'MigrateOnDeploy', {
      handler: migration.lambda,
      timeout: Duration.minutes(14),
      executeAfter: this.server && [this.server],
      executeBefore: [steps, api],
    });

    const loader = new JobFunction(this, 'LoadReference', {
      config: base,
      job: 'reference',
      handler: 'loadMissing',
      ...SIZES.UpdateReference,
      seconds: 840,
    });
    // Load reference data now: objects that are read without fingerprints and netinfo lack them until they are reingested.
    new Trigger(this, 'LoadReferenceOnDeploy', {
      handler: loader.lambda,
      timeout: Duration.minutes(14),
      executeAfter: [migrated],
      executeBefore: [schedules, notifications],
    });
  }

  private grantAccess({ steps, api, migration }: Grantees, { archive, alerts }: Config): void {
    const { live, backfill } = steps;
    const s3Arn = (resource: string): string =>
      Stack.of(this).formatArn({ service: 's3', region: '', account: '', resource });
    // A public bucket is read unsigned, which needs no permission at all.
    if (archive.signed) {
      const buckets = [archive.bucket, archive.legacy_bucket];
      for (const lister of [live.Plan, migration]) allow(lister, ['s3:ListBucket'], buckets.map(s3Arn));
      const objects = buckets.map((bucket) => s3Arn(`${bucket}/*`));
      for (const reader of [live.Ingest, backfill.Ingest, api]) allow(reader, ['s3:GetObject'], objects);
    }
    const topics = [alerts, ...alerts.subscriptions].flatMap(({ sns_topic_arn }) => sns_topic_arn ?? []);
    for (const sender of [live.Deliver, steps.operate]) allow(sender, ['sns:Publish'], topics);
    allow(migration, ['sns:GetTopicAttributes'], topics);

    const { name, prefix } = parseS3Location(this.backupLocation);
    for (const reader of [live.Backup, steps.operate]) {
      allow(reader, ['s3:ListBucket'], [s3Arn(name)]);
      allow(reader, ['s3:GetObject'], [s3Arn(`${name}/${prefix}*`)]);
    }
    allow(live.Backup, ['s3:PutObject', 's3:AbortMultipartUpload', 's3:DeleteObject'], [s3Arn(`${name}/${prefix}*`)]);
  }
}

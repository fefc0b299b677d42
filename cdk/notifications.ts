import { Aws, CfnRule, Duration, Fn, Stack, Token } from 'aws-cdk-lib/core';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Bucket, EventType } from 'aws-cdk-lib/aws-s3';
import { SqsDestination } from 'aws-cdk-lib/aws-s3-notifications';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import type { IStateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { UsageError } from '../functions/platform/errors.js';
import { acknowledge } from './nag.js';
import { JobFunction } from './job-function.js';

const SECONDS = 60;
const BASIC_EXECUTION = 'arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole';
/** Long enough for an hour's uploads to share a few batches. */
const GATHERING = Duration.minutes(3);

/** S3 notifies only a queue in the bucket's own region. If the stack's is not known yet, CloudFormation checks it first. */
function requireRegion(scope: Construct, { region, bucket }: Config['archive']): void {
  const assertDescription = `archive.notifications needs the stack in ${region}, the archive.region of ${bucket}`;
  const own = Stack.of(scope).region;
  if (!Token.isUnresolved(own) && own !== region) throw new UsageError(assertDescription);
  new CfnRule(scope, 'SameRegion', {
    assertions: [{ assert: Fn.conditionEquals(Aws.REGION, region), assertDescription }],
  });
}

/** The queue through which S3 notifications start the `arrival` workflow. */
export class Notifications extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;

  constructor(
    scope: Construct,
    id: string,
    { config, arrival }: { readonly config: Config; readonly arrival: IStateMachine },
  ) {
    super(scope, id);
    const secure = { enforceSSL: true, encryption: QueueEncryption.SQS_MANAGED };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...secure, retentionPeriod: Duration.days(14) });
    this.queue = new Queue(this, 'Queue', {
      ...secure,
      // What AWS advises for a Lambda consumer.
      visibilityTimeout: Duration.seconds(6 * SECONDS).plus(GATHERING),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 5 },
    });

    const { lambda } = new JobFunction(this, 'Notify', {
      config,
      job: 'scheduling',
      handler: 'notify',
      memoryMb: 256,
      seconds: SECONDS,
    });
    lambda.addEnvironment('ARRIVAL_STATE_MACHINE', arrival.stateMachineArn);
    arrival.grantStartExecution(lambda);
    lambda.addEventSource(
      new SqsEventSource(this.queue, {
        enabled: config.aws.schedules,
        batchSize: 2000,
        maxBatchingWindow: GATHERING,
        maxConcurrency: 2,
        reportBatchItemFailures: true,
      }),
    );

    const bucket = Bucket.fromBucketName(this, 'Archive', config.archive.bucket);
    if (config.archive.notifications) {
      requireRegion(this, config.archive);
      bucket.addEventNotification(EventType.OBJECT_CREATED, new SqsDestination(this.queue), { prefix: 'raw/' });
      const provider = Stack.of(this).node.children.find(({ node }) =>
        node.id.startsWith('BucketNotificationsHandler'),
      );
      if (provider)
        acknowledge(provider, {
          [`IAM4[Policy::${BASIC_EXECUTION}]`]: 'This function belongs to the CDK and runs only on deployment.',
        });
    } else {
      // The bucket's owner may still point notifications here, from another account.
      this.queue.addToResourcePolicy(
        new PolicyStatement({
          principals: [new ServicePrincipal('s3.amazonaws.com')],
          actions: ['sqs:SendMessage'],
          resources: [this.queue.queueArn],
          conditions: { ArnEquals: { 'aws:SourceArn': bucket.bucketArn } },
        }),
      );
    }
  }
}

import { Duration, RemovalPolicy, Stack, Token } from 'aws-cdk-lib/core';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, type CfnFunction, Code, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { assetPath } from '../functions/platform/assets.js';
import type { Config, Section } from '../functions/platform/config-schema.js';
import { UsageError } from '../functions/platform/errors.js';
import { environmentOf, secretsOf } from './environment.js';
import { acknowledge, acknowledgeWildcards } from './nag.js';

export interface FunctionSize {
  readonly memoryMb: number;
  readonly seconds: number;
  /** The sections of the configuration that it reads, beside `clickhouse` and `telemetry`. Default: none. */
  readonly sections?: readonly Section[];
  /** Whether it may read the secrets that hold webhooks. Default: false. */
  readonly sendsAlerts?: boolean;
  /** Whether it may read the secret of the API's user too. Default: false. */
  readonly checksReader?: boolean;
  /** Default: no limit and no reservation. */
  readonly reservedConcurrency?: number;
}

export interface JobFunctionProps extends FunctionSize {
  readonly config: Config;
  readonly job: string;
  readonly handler: string;
}

const NETWORK_INTERFACE_ACTIONS = [
  'ec2:AssignPrivateIpAddresses',
  'ec2:CreateNetworkInterface',
  'ec2:DeleteNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:UnassignPrivateIpAddresses',
];

/**
 * Give `vendedAs` for logs that an AWS service delivers. Each such group outside `/aws/vendedlogs/` lengthens one policy
 * of the account, and deployments fail once that is full.
 */
export function logGroup(scope: Construct, { aws }: Config, vendedAs?: string): LogGroup {
  const allowed = Object.values(RetentionDays).filter((days) => typeof days === 'number');
  if (!allowed.includes(aws.log_retention_days))
    throw new UsageError(`aws.log_retention_days must be one of ${allowed.join(', ')}`);
  return new LogGroup(scope, 'Logs', {
    logGroupName: vendedAs && `/aws/vendedlogs/${vendedAs}`,
    retention: aws.log_retention_days,
    removalPolicy: RemovalPolicy.DESTROY,
  });
}

/** A handler as a Lambda function. Its own role starts with access to only its log group and its secrets. */
export class JobFunction extends Construct {
  readonly lambda: LambdaFunction;

  constructor(scope: Construct, id: string, props: JobFunctionProps) {
    super(scope, id);
    const { config, job, handler, memoryMb, seconds, reservedConcurrency } = props;
    const sections: Section[] = ['clickhouse', 'telemetry', ...(props.sections ?? [])];
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    const logs = logGroup(this, config);
    logs.grantWrite(role);
    for (const [index, name] of secretsOf(config, props).entries()) {
      const id = `Secret${index}`;
      const secret =
        name.startsWith('arn:') || Token.isUnresolved(name)
          ? Secret.fromSecretCompleteArn(this, id, name)
          : Secret.fromSecretNameV2(this, id, name);
      // Secrets Manager ends each ARN with six characters of its own.
      const arn = secret.secretFullArn ?? `${secret.secretArn}-??????`;
      role.addToPolicy(new PolicyStatement({ actions: ['secretsmanager:GetSecretValue'], resources: [arn] }));
    }

    this.lambda = new LambdaFunction(this, 'Function', {
      description: `${Stack.of(this).stackName}: ${id}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      code: Code.fromAsset(assetPath('dist', 'lambda', job)),
      handler: `index.${handler}`,
      memorySize: memoryMb,
      timeout: Duration.seconds(seconds),
      reservedConcurrentExecutions: reservedConcurrency,
      environment: environmentOf(config, sections),
      logGroup: logs,
      role,
    });
    acknowledge(this.lambda, { L1: 'This is the newest runtime that is known to be generally available.' });
    if (config.aws.subnet_ids.length > 0) this.joinNetwork(role, config.aws);
  }

  /** The network is given by ids, since a VPC lookup would need credentials at synthesis. */
  private joinNetwork(role: Role, { subnet_ids, security_group_ids }: Config['aws']): void {
    if (security_group_ids.length === 0) throw new UsageError('aws.subnet_ids needs aws.security_group_ids too');
    (this.lambda.node.defaultChild as CfnFunction).vpcConfig = {
      subnetIds: subnet_ids,
      securityGroupIds: security_group_ids,
    };
    role.addToPolicy(new PolicyStatement({ actions: NETWORK_INTERFACE_ACTIONS, resources: ['*'] }));
    acknowledgeWildcards(role, ['*'], 'Lambda requires these network interface actions on every resource.');
  }
}

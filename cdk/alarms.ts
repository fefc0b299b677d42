import { Duration } from 'aws-cdk-lib/core';
import type { IHttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import { ComparisonOperator, type IMetric, Metric, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { CHECKS } from '../functions/queries/health/checks.js';
import { failingMetric, METRIC_NAMESPACE } from '../functions/queries/health/metrics.js';
import type { StateMachines } from './workflows.js';

export interface AlarmDefinition {
  /** Also the heading of its entry in docs/runbook.md. */
  readonly name: string;
  readonly severity: 'urgent' | 'routine';
  readonly description: string;
  readonly metric: IMetric;
  readonly threshold: number;
  readonly comparisonOperator?: ComparisonOperator;
  readonly evaluationPeriods: number;
  readonly treatMissingData: TreatMissingData;
}

export interface Watched {
  readonly stackName: string;
  readonly machines: StateMachines;
  readonly deadLetters: IQueue;
  readonly api: IHttpApi;
}

const HOURLY = { period: Duration.hours(1) };

/** For a count of faults: the first one sets the alarm off, and no data means that there was none. */
const ON_ANY_FAULT = {
  severity: 'routine',
  threshold: 1,
  evaluationPeriods: 1,
  treatMissingData: TreatMissingData.NOT_BREACHING,
} as const;

export function healthMetric(stackName: string, metricName: string): Metric {
  return new Metric({
    namespace: METRIC_NAMESPACE,
    metricName,
    dimensionsMap: { service: stackName },
    statistic: 'Maximum',
    period: Duration.minutes(15),
  });
}

function healthAlarms({ stackName }: Watched): AlarmDefinition[] {
  return CHECKS.map(({ name, severity, description }) => ({
    name,
    severity,
    description,
    metric: healthMetric(stackName, failingMetric(name)),
    threshold: 1,
    evaluationPeriods: 2,
    // A passing check reports zero, so missing data means that the checks are not running.
    treatMissingData: TreatMissingData.BREACHING,
  }));
}

function workflowAlarms({ machines }: Watched): AlarmDefinition[] {
  const failures = Object.entries(machines).map(([workflow, machine]): AlarmDefinition => ({
    ...ON_ANY_FAULT,
    name: `${workflow}-failed`,
    severity: workflow === 'window' ? 'urgent' : 'routine',
    description: `An execution of the ${workflow} workflow failed`,
    metric: machine.metricFailed(HOURLY),
  }));
  const silence: AlarmDefinition = {
    name: 'window-silent',
    severity: 'urgent',
    description: 'No execution of the window workflow has succeeded for two hours',
    metric: machines.window.metricSucceeded(HOURLY),
    threshold: 1,
    comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    evaluationPeriods: 2,
    treatMissingData: TreatMissingData.BREACHING,
  };
  return [...failures, silence];
}

export function alarmDefinitions(watched: Watched): AlarmDefinition[] {
  return [
    ...healthAlarms(watched),
    ...workflowAlarms(watched),
    {
      ...ON_ANY_FAULT,
      name: 'dead-letters',
      description: 'An S3 notification could not be handled',
      metric: watched.deadLetters.metricApproximateNumberOfMessagesVisible(),
    },
    {
      ...ON_ANY_FAULT,
      name: 'api-errors',
      description: 'The API is answering with errors',
      metric: watched.api.metricServerError(),
      threshold: 20,
    },
  ];
}

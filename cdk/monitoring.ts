import { Stack } from 'aws-cdk-lib/core';
import { Alarm, AlarmStatusWidget, Dashboard, GraphWidget, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import type { Config } from '../functions/platform/config-schema.js';
import { CHECKS } from '../functions/queries/health/checks.js';
import { alarmDefinitions, healthMetric, type Watched } from './alarms.js';

function alarmTopic(scope: Construct, id: string, email: string | undefined): Topic {
  const topic = new Topic(scope, id, { enforceSSL: true });
  // The policy that enforces TLS replaces the default one, which is what let CloudWatch publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );
  if (email) topic.addSubscription(new EmailSubscription(email));
  return topic;
}

/** The alarms, the topics that tell an engineer of them, and a CloudWatch dashboard. */
export class Monitoring extends Construct {
  readonly topic: Topic;
  readonly urgentTopic: Topic;

  constructor(scope: Construct, id: string, watched: Watched, aws: Config['aws']) {
    super(scope, id);
    const { stackName, machines } = watched;
    this.topic = alarmTopic(this, 'Alarms', aws.alarm_email);
    this.urgentTopic = alarmTopic(this, 'UrgentAlarms', aws.urgent_alarm_email);

    const alarms = alarmDefinitions(watched).map(({ name, severity, description, ...rule }) => {
      const alarmDescription = `[${severity}] ${description}. See docs/runbook.md#${name}`;
      // With the schedules off, missing data is expected.
      const actionsEnabled = aws.schedules || rule.treatMissingData !== TreatMissingData.BREACHING;
      const alarm = new Alarm(this, name, {
        ...rule,
        actionsEnabled,
        alarmName: `${stackName}-${name}`,
        alarmDescription,
      });
      const actions = [this.topic, ...(severity === 'urgent' ? [this.urgentTopic] : [])].map(
        (topic) => new SnsAction(topic),
      );
      alarm.addAlarmAction(...actions);
      alarm.addOkAction(...actions);
      return alarm;
    });

    const dashboard = new Dashboard(this, 'Dashboard', { dashboardName: stackName });
    dashboard.addWidgets(new AlarmStatusWidget({ title: 'Alarms', alarms, width: 24, height: 5 }));
    dashboard.addWidgets(
      ...CHECKS.map(
        ({ name, unit }) => new GraphWidget({ title: `${name} (${unit})`, left: [healthMetric(stackName, name)] }),
      ),
      ...Object.entries(machines).map(
        ([title, machine]) =>
          new GraphWidget({
            title,
            left: [machine.metricSucceeded(), machine.metricFailed()],
            right: [machine.metricTime()],
          }),
      ),
    );
  }
}

import { Stack } from 'aws-cdk-lib';
import { Alarm, AlarmStatusWidget, Dashboard, GraphWidget, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Topic } from 'aws-cdk-lib/aws-sns';
import { EmailSubscription } from 'aws-cdk-lib/aws-sns-subscriptions';
import { Construct } from 'constructs';
import { CHECKS } from '../functions/queries/health/checks.js';
import { alarmDefinitions, healthMetric, type Watched } from './alarms.js';

/** The alarms, the topic that tells an engineer of them, and a CloudWatch dashboard. */
export class Monitoring extends Construct {
  readonly topic: Topic;

  constructor(
    scope: Construct,
    id: string,
    watched: Watched & { readonly email: string | undefined; readonly isScheduled: boolean },
  ) {
    super(scope, id);
    const { stackName, machines, email, isScheduled } = watched;
    this.topic = new Topic(this, 'Alarms', { enforceSSL: true });
    // The policy that enforces TLS replaces the default one, which is what let CloudWatch publish.
    this.topic.addToResourcePolicy(
      new PolicyStatement({
        principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
        actions: ['sns:Publish'],
        resources: [this.topic.topicArn],
        conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(this).account } },
      }),
    );
    if (email) this.topic.addSubscription(new EmailSubscription(email));

    const alarms = alarmDefinitions(watched).map(({ name, severity, description, ...rule }) => {
      const alarmDescription = `[${severity}] ${description}. See docs/runbook.md#${name}`;
      // With the schedules off, silence is no fault.
      const actionsEnabled = isScheduled || rule.treatMissingData !== TreatMissingData.BREACHING;
      const alarm = new Alarm(this, name, {
        ...rule,
        actionsEnabled,
        alarmName: `${stackName}-${name}`,
        alarmDescription,
      });
      alarm.addAlarmAction(new SnsAction(this.topic));
      alarm.addOkAction(new SnsAction(this.topic));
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

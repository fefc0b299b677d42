import { App, CfnOutput, Stack, Validations } from 'aws-cdk-lib/core';
import { AwsSolutionsChecks } from 'cdk-nag';
import { loadConfig } from '../functions/platform/config.js';
import { OoniPipe } from './oonipipe.js';

const config = loadConfig(process.env);
const app = new App();
const stack = new Stack(app, config.aws.stack_name, {
  description: 'oonipipe: OONI measurements to censorship events',
});
const pipeline = new OoniPipe(stack, 'Pipeline', { config });

new CfnOutput(stack, 'DashboardUrl', { value: pipeline.dashboardUrl });
new CfnOutput(stack, 'AlertTopic', { value: pipeline.alertTopic.topicArn });
new CfnOutput(stack, 'AlarmTopic', { value: pipeline.alarmTopic.topicArn });
new CfnOutput(stack, 'UrgentAlarmTopic', { value: pipeline.urgentAlarmTopic.topicArn });
if (config.api.domain) new CfnOutput(stack, 'DashboardTarget', { value: pipeline.dashboardTarget });
new CfnOutput(stack, 'BackupLocation', { value: pipeline.backupLocation });

// Synthesis fails on any cdk-nag violation that is not acknowledged with a reason.
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));

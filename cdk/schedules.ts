import { EventField, Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { SfnStateMachine } from 'aws-cdk-lib/aws-events-targets';
import { Construct } from 'constructs';
import type { Workflow } from '../functions/platform/workflows.js';
import type { StateMachines } from './workflows.js';

interface Entry {
  readonly cron: string;
  readonly workflow: Workflow;
  readonly input: object;
}

/** The time is the schedule's own, so a delayed event still means the same hour. */
const time = EventField.time;

const SCHEDULES: Readonly<Record<string, Entry>> = {
  Hourly: { cron: '30 * * * ? *', workflow: 'window', input: { time } },
  Sweep: { cron: '0 * * * ? *', workflow: 'arrival', input: { mode: 'sweep', time } },
  Repair: { cron: '30 0 * * ? *', workflow: 'arrival', input: { mode: 'repair', time } },
  TestLists: { cron: '5,35 * * * ? *', workflow: 'reference', input: { sets: ['test_lists'] } },
  Fingerprints: { cron: '50 * * * ? *', workflow: 'reference', input: { sets: ['fingerprints'] } },
  Networks: { cron: '15 3 ? * MON *', workflow: 'reference', input: { sets: ['asnmeta', 'netinfo'] } },
  Health: { cron: '10/15 * * * ? *', workflow: 'health', input: {} },
  Backup: { cron: '50 * * * ? *', workflow: 'backup', input: {} },
  Retention: { cron: '40 2 * * ? *', workflow: 'retention', input: { time } },
};

export class Schedules extends Construct {
  constructor(scope: Construct, id: string, { machines, enabled }: { machines: StateMachines; enabled: boolean }) {
    super(scope, id);
    for (const [name, { cron, workflow, input }] of Object.entries(SCHEDULES)) {
      const target = new SfnStateMachine(machines[workflow], { input: RuleTargetInput.fromObject(input) });
      new Rule(this, name, {
        description: name,
        schedule: Schedule.expression(`cron(${cron})`),
        targets: [target],
        enabled,
      });
    }
  }
}

import { readFileSync } from 'node:fs';
import { ArnFormat, Stack } from 'aws-cdk-lib/core';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { DefinitionBody, LogLevel, StateMachine } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { assetPath } from '../functions/platform/assets.js';
import type { Config } from '../functions/platform/config-schema.js';
import type { Workflow } from '../functions/platform/workflows.js';
import { acknowledge, acknowledgeWildcards } from './nag.js';
import { logGroup } from './job-function.js';
import type { Steps } from './steps.js';

interface MachineProps {
  readonly config: Config;
  readonly file: Workflow | 'operate';
  readonly lambdas: Readonly<Record<string, IFunction>>;
  /** The machine that `${Window}` stands for. Default: it starts none. */
  readonly window?: Machine;
}

/** One state machine, made from its shipped file, and allowed to call only what that file names. */
class Machine extends Construct {
  readonly name: string;
  readonly stateMachine: StateMachine;
  private readonly role: Role;

  constructor(scope: Construct, id: string, { config, file, lambdas, window }: MachineProps) {
    super(scope, id);
    this.name = `${config.aws.stack_name}-${id}`;
    this.role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('states.amazonaws.com') });
    const definition = readFileSync(assetPath('state-machines', `${file}.asl.json`), 'utf8');
    const called = Object.entries(lambdas).filter(([step]) => definition.includes(`\${${step}}`));
    const arns = Object.fromEntries(called.map(([step, lambda]) => [step, lambda.functionArn]));
    this.allow(['lambda:InvokeFunction'], Object.values(arns));
    if (window) this.allowToRun(window);
    if (definition.includes('"DISTRIBUTED"')) this.allowMapRuns();

    this.stateMachine = new StateMachine(this, 'StateMachine', {
      stateMachineName: this.name,
      definitionBody: DefinitionBody.fromString(definition),
      definitionSubstitutions: { ...arns, ...(window && { Window: window.stateMachine.stateMachineArn }) },
      role: this.role,
      logs: { destination: logGroup(this, config, `states/${this.name}`), level: LogLevel.ALL },
    });
    acknowledge(this.stateMachine, {
      SF2: 'The history of an execution already times each step, so X-Ray would add only cost.',
    });
    acknowledgeWildcards(this.role, ['*'], 'The actions of log delivery have no resource-level permissions.');
  }

  private arn(resource: string, resourceName: string): string {
    return Stack.of(this).formatArn({
      service: 'states',
      resource,
      resourceName,
      arnFormat: ArnFormat.COLON_RESOURCE_NAME,
    });
  }

  private allow(actions: string[], resources: string[]): void {
    this.role.addToPolicy(new PolicyStatement({ actions, resources }));
  }

  private allowOnExecutions(actions: string[], patterns: string[]): void {
    const arns = patterns.map((pattern) => this.arn('execution', pattern));
    this.allow(actions, arns);
    acknowledgeWildcards(this.role, arns, 'Executions get their names as they start.');
  }

  private allowToRun({ name, stateMachine }: Machine): void {
    this.allow(['states:StartExecution'], [stateMachine.stateMachineArn]);
    this.allowOnExecutions(['states:DescribeExecution', 'states:StopExecution'], [`${name}:*`]);
    // Step Functions learns through this rule of its own that the other execution has ended.
    const rule = Stack.of(this).formatArn({
      service: 'events',
      resource: 'rule',
      resourceName: 'StepFunctionsGetEventsForStepFunctionsExecutionRule',
    });
    this.allow(['events:DescribeRule', 'events:PutRule', 'events:PutTargets'], [rule]);
  }

  /** A Distributed Map runs its items as executions of the same machine. */
  private allowMapRuns(): void {
    this.allow(['states:StartExecution'], [this.arn('stateMachine', this.name)]);
    this.allowOnExecutions(
      ['states:DescribeExecution', 'states:RedriveExecution', 'states:StopExecution'],
      [`${this.name}:*`, `${this.name}/*`],
    );
  }
}

export type StateMachines = Readonly<Record<Workflow, StateMachine>>;

export class Workflows extends Construct {
  readonly machines: StateMachines;

  constructor(scope: Construct, id: string, { config, steps }: { readonly config: Config; readonly steps: Steps }) {
    super(scope, id);
    const create = (file: Workflow, window?: Machine): Machine =>
      new Machine(this, file, { config, file, lambdas: steps.live, window });
    const window = create('window');
    const backfillWindow = new Machine(this, 'backfill-window', { config, file: 'window', lambdas: steps.backfill });
    new Machine(this, 'operate', { config, file: 'operate', lambdas: { Operate: steps.operate } });
    this.machines = {
      window: window.stateMachine,
      arrival: create('arrival', window).stateMachine,
      backfill: create('backfill', backfillWindow).stateMachine,
      reference: create('reference').stateMachine,
      health: create('health').stateMachine,
      backup: create('backup').stateMachine,
      retention: create('retention').stateMachine,
    };
  }
}

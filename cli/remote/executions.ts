import { setTimeout } from 'node:timers/promises';
import {
  DescribeExecutionCommand,
  paginateListStateMachines,
  SFNClient,
  StartExecutionCommand,
} from '@aws-sdk/client-sfn';
import { randomUUID } from 'node:crypto';
import type { Config } from '../../functions/platform/config-schema.js';
import { causeText } from '../../functions/scheduling/close-window.js';

const FIRST_POLL_MS = 500;
const SLOWEST_POLL_MS = 15_000;

export async function findStateMachine(client: SFNClient, name: string): Promise<string> {
  for await (const { stateMachines = [] } of paginateListStateMachines({ client }, {})) {
    const arn = stateMachines.find((machine) => machine.name === name)?.stateMachineArn;
    if (arn) return arn;
  }
  throw new Error(`This account and region have no state machine called ${name}. Check AWS_REGION and aws.stack_name`);
}

/** Waits for an execution to end, and returns its output. `meanwhile` is called each time that it is still running. */
export async function outputOf(
  client: SFNClient,
  executionArn: string,
  meanwhile?: () => Promise<void>,
): Promise<unknown> {
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(1.3 * wait, SLOWEST_POLL_MS)) {
    await setTimeout(wait);
    const { status, output = '{}', cause = '' } = await client.send(new DescribeExecutionCommand({ executionArn }));
    if (status === 'SUCCEEDED') return JSON.parse(output);
    if (status !== 'RUNNING') throw new Error(`The execution ended as ${status}. ${causeText(cause)}`);
    await meanwhile?.();
  }
}

/** Runs one of the stack's state machines to its end. */
export async function runOnStack({ stack_name }: Config['aws'], machine: string, input: object): Promise<unknown> {
  const client = new SFNClient();
  try {
    const stateMachineArn = await findStateMachine(client, `${stack_name}-${machine}`);
    // With a name, a request that the SDK repeats starts no second execution.
    const start = new StartExecutionCommand({ stateMachineArn, name: randomUUID(), input: JSON.stringify(input) });
    return await outputOf(client, (await client.send(start)).executionArn ?? '');
  } finally {
    client.destroy();
  }
}

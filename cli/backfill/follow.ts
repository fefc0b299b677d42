import { setTimeout } from 'node:timers/promises';
import {
  DescribeExecutionCommand,
  DescribeMapRunCommand,
  ListMapRunsCommand,
  type SFNClient,
} from '@aws-sdk/client-sfn';
import { causeText } from '../../functions/scheduling/close-window.js';
import { note } from '../terminal.js';

const FIRST_POLL_MS = 500;
const SLOWEST_POLL_MS = 15_000;

async function progressOf(client: SFNClient, executionArn: string): Promise<string> {
  const { mapRuns = [] } = await client.send(new ListMapRunsCommand({ executionArn }));
  if (mapRuns[0] === undefined) return 'Starting';
  const { itemCounts } = await client.send(new DescribeMapRunCommand({ mapRunArn: mapRuns[0].mapRunArn }));
  const { total = 0, succeeded = 0, failed = 0, running = 0 } = itemCounts ?? {};
  const done = succeeded + failed;
  return total > 0 && done === total
    ? `${total} of ${total} days done; detecting`
    : `${done} of ${total} days done, ${running} running`;
}

/** Reports progress until the execution ends, and returns its output. */
export async function follow(client: SFNClient, executionArn: string): Promise<string> {
  let reported = '';
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(2 * wait, SLOWEST_POLL_MS)) {
    await setTimeout(wait);
    const { status, output = '{}', cause = '' } = await client.send(new DescribeExecutionCommand({ executionArn }));
    if (status === 'SUCCEEDED') return output;
    if (status !== 'RUNNING') throw new Error(`The backfill ended as ${status}. ${causeText(cause)}`);
    const progress = await progressOf(client, executionArn);
    if (progress !== reported) note(progress);
    reported = progress;
  }
}

import { DescribeMapRunCommand, ListMapRunsCommand, type SFNClient } from '@aws-sdk/client-sfn';
import { outputOf } from '../remote/executions.js';
import { note } from '../terminal.js';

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
export function follow(client: SFNClient, executionArn: string): Promise<unknown> {
  let reported = '';
  return outputOf(client, executionArn, async () => {
    const progress = await progressOf(client, executionArn);
    if (progress !== reported) note(progress);
    reported = progress;
  });
}

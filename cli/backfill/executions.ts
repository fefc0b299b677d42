import {
  ListExecutionsCommand,
  DescribeExecutionCommand,
  type SFNClient,
  StartExecutionCommand,
} from '@aws-sdk/client-sfn';
import { digestOf } from '../../functions/platform/digest.js';
import { type Seconds, toIso } from '../../functions/platform/time.js';

export interface BackfillInput {
  readonly from: string;
  readonly to: string;
  readonly reingest: boolean;
}

export interface Started {
  readonly arn: string;
  readonly how: 'Started' | 'Resumed' | 'Following';
}

/** Attaches to the running execution with this input, or starts one. Work that an earlier execution finished is skipped. */
export async function startOrAttach(
  client: SFNClient,
  {
    stateMachineArn,
    input,
    now,
  }: { readonly stateMachineArn: string; readonly input: BackfillInput; readonly now: Seconds },
): Promise<Started> {
  const prefix = `${input.from.slice(0, 10)}_${input.to.slice(0, 10)}_${digestOf(input).slice(0, 8)}_`;
  // Newest first; a page of this size reaches back far enough for a machine that people start by hand.
  const { executions = [] } = await client.send(new ListExecutionsCommand({ stateMachineArn, maxResults: 1000 }));
  const last = executions.find(({ name }) => name?.startsWith(prefix));
  if (last?.status === 'RUNNING' && last.executionArn) return { arn: last.executionArn, how: 'Following' };

  const isUnfinished = last !== undefined && last.status !== 'SUCCEEDED';
  // A resumed reingest keeps its original cut-off time, or it would read everything again.
  const earlier = isUnfinished
    ? await client.send(new DescribeExecutionCommand({ executionArn: last.executionArn }))
    : undefined;
  const fresh = { ...input, ...(input.reingest && { reingest_before: toIso(Math.ceil(now)) }) };
  const name = prefix + new Date(now * 1000).toISOString().replace(/\D/g, '');
  const { executionArn = '' } = await client.send(
    new StartExecutionCommand({ stateMachineArn, name, input: earlier?.input ?? JSON.stringify(fresh) }),
  );
  return { arn: executionArn, how: isUnfinished ? 'Resumed' : 'Started' };
}

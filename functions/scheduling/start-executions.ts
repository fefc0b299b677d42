import { z } from 'zod';
import { parseOrExplain } from '../platform/config.js';

/** Starts `arrival` executions. One that a redelivered batch has started already is left as it is. */
export async function startArrivals(executions: ReadonlyMap<string, object>): Promise<void> {
  const stateMachineArn = parseOrExplain(z.string(), process.env.ARRIVAL_STATE_MACHINE, 'ARRIVAL_STATE_MACHINE');
  const { ExecutionAlreadyExists, SFNClient, StartExecutionCommand } = await import('@aws-sdk/client-sfn');
  const client = new SFNClient();
  try {
    for (const [name, input] of executions) {
      await client
        .send(new StartExecutionCommand({ stateMachineArn, name, input: JSON.stringify(input) }))
        .catch((error: unknown) => {
          if (!(error instanceof ExecutionAlreadyExists)) throw error;
        });
    }
  } finally {
    client.destroy();
  }
}

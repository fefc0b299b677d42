import { z } from 'zod';
import { parseOrExplain } from '../../platform/config.js';

/** Triggers the delivery function through SNS. Only that function writes alerts, and Lambda queues its invocations. */
export async function wakeDelivery(): Promise<void> {
  const TopicArn = parseOrExplain(z.string(), process.env.MARKS_TOPIC, 'MARKS_TOPIC');
  const { PublishCommand, SNSClient } = await import('@aws-sdk/client-sns');
  const client = new SNSClient();
  try {
    const abortSignal = AbortSignal.timeout(5000);
    await client.send(new PublishCommand({ TopicArn, Message: 'An event was marked' }), { abortSignal });
  } finally {
    client.destroy();
  }
}

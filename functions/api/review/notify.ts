import { z } from 'zod';
import { parseOrExplain } from '../../platform/config.js';

/** The stack's delivery function subscribes to this topic. It is the one writer of alerts, and Lambda queues its calls. */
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

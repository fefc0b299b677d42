import { isTransient, messageOf } from '../platform/errors.js';
import type { Message } from './message.js';
import { type Outcome, SEND_TIMEOUT_SECONDS } from './outcome.js';

/** SNS takes 256 KiB in all. */
const MOST_LISTED = 200;

/**
 * Every subscriber gets the same JSON, since SNS drops the attributes that filter policies need from a message with a
 * body for each protocol. It is indented and begins with its sentences, for those who read it as an email.
 */
function publication(topic: string, { alert_id, entry, title, lines, links, event }: Message): object {
  const brief =
    event &&
    Object.fromEntries(
      Object.entries(event).map(([name, value]) => [name, Array.isArray(value) ? value.slice(0, MOST_LISTED) : value]),
    );
  const attributes = Object.entries({ entry, kind: event?.kind, probe_cc: event?.probe_cc }).filter(
    ([, value]) => value,
  );
  return {
    // A subject has fewer than 100 characters and no line breaks or control characters.
    Subject: title.replace(/[^ -~]/g, '?').slice(0, 99),
    Message: JSON.stringify({ title, lines, links, alert_id, entry, event: brief }, null, 1),
    MessageAttributes: Object.fromEntries(
      attributes.map(([name, StringValue]) => [name, { DataType: 'String', StringValue }]),
    ),
    ...(topic.endsWith('.fifo') && { MessageGroupId: 'alerts', MessageDeduplicationId: alert_id }),
  };
}

export async function sendToSns(topic: string, message: Message): Promise<Outcome> {
  const { PublishCommand, SNSClient } = await import('@aws-sdk/client-sns');
  // Retries are ours, so that each is in the log.
  const client = new SNSClient({ region: topic.split(':')[3], maxAttempts: 1 });
  try {
    const command = new PublishCommand({ TopicArn: topic, Message: '', ...publication(topic, message) });
    await client.send(command, { abortSignal: AbortSignal.timeout(SEND_TIMEOUT_SECONDS * 1000) });
    return { status: 'sent' };
  } catch (error) {
    const { name } = error as Error;
    const detail = `${name}: ${messageOf(error)}`.slice(0, 300);
    if (isTransient(error) || /^AbortError$|Throttl/.test(name)) return { status: 'unavailable', detail };
    return { status: name.startsWith('InvalidParameter') ? 'rejected' : 'refused', detail };
  } finally {
    client.destroy();
  }
}

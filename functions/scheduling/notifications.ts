import { z } from 'zod';
import { parseArchiveKey } from '../platform/archive-key.js';
import { digestOf } from '../platform/digest.js';
import { type Seconds, toIso } from '../platform/time.js';
import { MAX_HOURS } from './find-arrivals.js';

export const queueEventSchema = z.object({ Records: z.array(z.object({ messageId: z.string(), body: z.string() })) });

const notificationSchema = z.union([
  z.object({
    Records: z.array(z.object({ eventName: z.string(), s3: z.object({ object: z.object({ key: z.string() }) }) })),
  }),
  // S3 sends one of these when notifications are turned on.
  z.object({ Event: z.literal('s3:TestEvent') }).transform(() => ({ Records: [] })),
]);

export interface Notified {
  /** The inputs of the `arrival` executions to start, by name. The same messages give the same names. */
  readonly executions: ReadonlyMap<string, object>;
  /** Messages that are no S3 notification. They go back to the queue, and so in the end to the dead-letter queue. */
  readonly unreadable: readonly string[];
}

function hoursIn(body: string): Seconds[] {
  return notificationSchema
    .parse(JSON.parse(body))
    .Records.filter(({ eventName }) => eventName.startsWith('ObjectCreated'))
    .flatMap(({ s3 }) => parseArchiveKey(decodeURIComponent(s3.object.key.replaceAll('+', ' ')))?.arrivalHour ?? []);
}

/** Keeps only the hours that messages name. Those are listed afresh, so repeats and the order do not matter. */
export function readNotifications({ Records }: z.output<typeof queueEventSchema>): Notified {
  const hours = new Set<Seconds>();
  const unreadable: string[] = [];
  for (const { messageId, body } of Records) {
    try {
      for (const hour of hoursIn(body)) hours.add(hour);
    } catch {
      unreadable.push(messageId);
    }
  }
  const batch = digestOf(Records.map(({ messageId }) => messageId).sort());
  const sorted = [...hours].sort((a, b) => a - b).map(toIso);
  const executions = new Map<string, object>();
  for (let start = 0; start < sorted.length; start += MAX_HOURS) {
    executions.set(`notified-${batch}-${start}`, { mode: 'notified', hours: sorted.slice(start, start + MAX_HOURS) });
  }
  return { executions, unreadable };
}

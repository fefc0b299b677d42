import pLimit from 'p-limit';
import { ALERTING_KINDS } from '../../rules/event-kinds.js';
import { sql } from '../platform/assets.js';
import { queryOne } from '../platform/database/database.js';
import { digestOf } from '../platform/digest.js';
import type { Services } from '../platform/services.js';
import { HOUR, type Seconds, toIso } from '../platform/time.js';
import {
  type Destination,
  destinationsOf,
  isPaused,
  readDestinationStates,
  readUndelivered,
} from '../queries/events-alerts.js';
import { readableTime } from '../queries/claims/format.js';
import { announce } from './announce.js';
import { Courier } from './courier.js';
import { append } from './log.js';
import { type Message, messageFor } from './message.js';
import type { Outcome } from './outcome.js';
import { recordSubscribers } from './subscribers.js';

export interface Delivered {
  readonly announced: number;
  readonly sent: number;
  /** Alerts that a later run will retry, including those for a destination whose settings this process lacks. */
  readonly failed: number;
  /** Alerts that this round had no time for. */
  readonly remaining: number;
}

type Notice = Pick<Message, 'entry' | 'title' | 'lines'> & { destination: Destination; courier: Courier };

/** Logs and sends a message that is not about an event. If it fails, it is not retried. */
export async function sendNotice(services: Services, { destination, courier, ...notice }: Notice): Promise<Outcome> {
  const alert_id = digestOf([notice.entry, destination.name, services.now()]);
  await append(services, [{ entry: notice.entry, alert_id, destinations: [destination.name] }]);
  return courier.send(destination, { ...notice, alert_id, links: [] });
}

async function heartbeatLines({ db, now }: Services): Promise<string[]> {
  const pulse = await queryOne<{ newest_hour: Seconds; ongoing: number; unmeasured: number }>(db, sql('alerts/pulse'), {
    alerting_kinds: ALERTING_KINDS,
    now: Math.floor(now()),
  });
  const data = pulse.newest_hour
    ? `The newest data is of ${readableTime(toIso(pulse.newest_hour))}.`
    : 'There is no data yet.';
  const unknown =
    pulse.unmeasured > 0 ? ` Not measured for a week, and so not known to go on: ${pulse.unmeasured}.` : '';
  return [`Nothing new to report, and delivery works. ${data} Ongoing events: ${pulse.ongoing}.${unknown}`];
}

/** Sends a heartbeat to each destination that has had no message for a while. */
async function sendHeartbeats(
  services: Services,
  courier: Courier,
  destinations: readonly Destination[],
): Promise<void> {
  const states = await readDestinationStates(services.db);
  for (const destination of destinations) {
    const state = states.get(destination.name);
    if (!state || !courier.hasTime()) continue;
    const silence = services.now() - (state.last_sent || state.first_entry);
    if (silence < services.config.alerts.heartbeat_hours * HOUR) continue;
    const lines = await heartbeatLines(services);
    await sendNotice(services, { destination, courier, entry: 'heartbeat', title: 'oonipipe heartbeat', lines });
  }
}

async function deliverAlone(services: Services): Promise<Delivered> {
  const { db, config, now } = services;
  const result = { announced: 0, sent: 0, failed: 0, remaining: 0 };
  await recordSubscribers(services);
  if (await isPaused(db)) return result;
  result.announced = await announce(services);
  const destinations = destinationsOf(config);
  const courier = new Courier(services);
  const states = await readDestinationStates(db);
  // A destination that fails gets nothing more in this run, which keeps its alerts in order.
  const closed = new Set(destinations.filter(({ name }) => (states.get(name)?.retry_at ?? 0) > now()));
  for (const alert of await readUndelivered(db, config)) {
    const destination = destinations.find(({ name }) => name === alert.destination);
    if (!destination || closed.has(destination)) result.failed++;
    else if (!courier.hasTime()) result.remaining++;
    else if (await isPaused(db)) return result;
    else {
      const { status } = await courier.send(destination, messageFor(alert, config), alert.event_id);
      result[status === 'sent' ? 'sent' : 'failed']++;
      if (status === 'unavailable' || status === 'refused') closed.add(destination);
    }
  }
  services.signal.throwIfAborted();
  const open = destinations.filter((each) => !closed.has(each));
  if (result.remaining === 0) await sendHeartbeats(services, courier, open);
  // Ask for another round only if this one sent something.
  return result.sent > 0 ? result : { ...result, failed: result.failed + result.remaining, remaining: 0 };
}

const oneAtATime = pLimit(1);

/** Logs alerts for what has changed, then sends all pending ones. Calls in one process are serialised. */
export function deliver(services: Services): Promise<Delivered> {
  return oneAtATime(() => deliverAlone(services));
}

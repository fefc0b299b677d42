import { HOUR } from '../../platform/time.js';
import { deliveryState } from '../events-alerts.js';
import type { Check } from './check.js';

/** Delivery is tried with each hourly run, so this allows for one attempt that fails. */
const MAX_WAIT_HOURS = 2;

export const DELIVERY_CHECK: Check = {
  name: 'undelivered-alerts',
  severity: 'urgent',
  description: 'An alert is waiting to be delivered, or a heartbeat is overdue',
  unit: 'count',
  async read({ db, config, now }) {
    const { paused, destinations, undelivered, oldest_undelivered, last_heartbeat } = await deliveryState(db, config);
    const hoursSince = (time: number | null): number => (time === null ? 0 : (now() - time) / HOUR);
    const isSilent = hoursSince(last_heartbeat) > config.alerts.heartbeat_hours + MAX_WAIT_HOURS;
    const remarks = [
      paused && 'delivery is paused',
      isSilent && 'a heartbeat is overdue',
      destinations === 0 && 'no destination is set',
    ];
    return {
      ok: hoursSince(oldest_undelivered) <= MAX_WAIT_HOURS && !isSilent,
      value: undelivered,
      detail: [`${undelivered} waiting (limit ${MAX_WAIT_HOURS} hours)`, ...remarks.filter(Boolean)].join('; '),
    };
  },
};

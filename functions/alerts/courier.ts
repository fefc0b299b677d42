import { setTimeout as sleep } from 'node:timers/promises';
import { retry } from 'es-toolkit';
import type { Services } from '../platform/services.js';
import type { Destination } from '../queries/events-alerts.js';
import { append, type NewEntry } from './log.js';
import type { Message } from './message.js';
import { type Outcome, SEND_TIMEOUT_SECONDS } from './outcome.js';
import { sendToSlack } from './slack.js';
import { sendToSns } from './sns.js';
import { sendToWebhook } from './webhook.js';

const ATTEMPTS = 3;
/** Slack allows a webhook one message a second. */
const SLACK_GAP_SECONDS = 1;
/** A longer wait is left to a later run. */
const LONGEST_WAIT_SECONDS = 30;
const LONGEST_RETRY_AFTER_SECONDS = 3600;

function sendOnce({ service, address, secret = '' }: Destination, message: Message): Promise<Outcome> {
  if (service === 'webhook') return sendToWebhook(address, secret, message);
  return (service === 'slack' ? sendToSlack : sendToSns)(address, message);
}

/** Sends the messages of one run, at the pace that each address allows, and logs every attempt. */
export class Courier {
  /** By address, on the process's own clock. */
  private readonly freeAt = new Map<string, number>();

  constructor(private readonly services: Services) {}

  /** Whether a send that starts after this wait can be finished and logged. */
  hasTime(wait = SLACK_GAP_SECONDS): boolean {
    return !this.services.signal.aborted && this.services.secondsLeft() > wait + SEND_TIMEOUT_SECONDS;
  }

  async send(destination: Destination, message: Message, event_id = ''): Promise<Outcome> {
    const { name, service, address } = destination;
    for (let attempt = 1; ; attempt++) {
      const early = (this.freeAt.get(address) ?? 0) - performance.now();
      if (early > 0) await sleep(Math.ceil(early), undefined, { signal: this.services.signal });
      const outcome = await sendOnce(destination, message);
      const isUnavailable = outcome.status === 'unavailable';
      const asked = Math.min((isUnavailable && outcome.retryAfter) || 0, LONGEST_RETRY_AFTER_SECONDS);
      const wait = Math.max(asked, isUnavailable ? attempt : service === 'slack' ? SLACK_GAP_SECONDS : 0);
      this.freeAt.set(address, performance.now() + wait * 1000);
      await this.record({ alert_id: message.alert_id, event_id, destinations: [name] }, outcome, asked);
      if (!isUnavailable || attempt === ATTEMPTS || wait > LONGEST_WAIT_SECONDS || !this.hasTime(wait)) return outcome;
    }
  }

  private async record(about: object, outcome: Outcome, retryAfter: number): Promise<void> {
    const { services } = this;
    const entry: NewEntry = { ...about, entry: outcome.status === 'sent' ? 'sent' : 'failed' };
    if (outcome.status !== 'sent') {
      entry.detail = outcome.detail;
      entry.retry_at = retryAfter && Math.ceil(services.now() + retryAfter);
      services.logger.warn('An alert was not delivered', entry);
    }
    // A send that is not logged would be repeated, so a failed write to the log is retried once.
    await retry(() => append(services, [entry]), { retries: 1, delay: 500 });
  }
}

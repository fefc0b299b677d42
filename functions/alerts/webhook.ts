import { createHmac } from 'node:crypto';
import { reveal } from '../platform/secrets.js';
import type { Message } from './message.js';
import type { Outcome } from './outcome.js';
import { post } from './post.js';

/** Standard Webhooks writes a key in base64 after this prefix. Any other text is the key as it stands. */
const KEY_PREFIX = 'whsec_';

/** The headers of Standard Webhooks. The time is signed too, so that a receiver can refuse a replay. */
export function signatureOf(secret: string, id: string, time: number, body: string): Record<string, string> {
  const key = secret.startsWith(KEY_PREFIX) ? Buffer.from(secret.slice(KEY_PREFIX.length), 'base64') : secret;
  const signature = createHmac('sha256', key).update(`${id}.${time}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': String(time), 'webhook-signature': `v1,${signature}` };
}

export function sendToWebhook(address: string, secret: string, message: Message): Promise<Outcome> {
  const { alert_id, entry, title, lines, links, event } = message;
  const body = JSON.stringify({ title, lines, links, alert_id, entry, event });
  const sign = async (): Promise<Record<string, string>> =>
    signatureOf(await reveal(secret), alert_id, Math.floor(Date.now() / 1000), body);
  return post(address, { alert_id, body, sign });
}

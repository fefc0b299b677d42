import { afterAll, expect, it } from 'vitest';
import { sendToSlack } from '../../../functions/alerts/slack.js';
import { listen } from '../../support/http.js';

const message = { alert_id: 'a1b2c3', entry: 'announced', title: 'A title', lines: ['A line'], links: [] };
let replyHeaders: Record<string, string> = {};
let received: { key: unknown; payload: any };
const webhook = await listen((request, body, response) => {
  received = { key: request.headers['idempotency-key'], payload: JSON.parse(body.toString()) };
  response.writeHead(429, replyHeaders).end();
});
afterAll(webhook.close);

it.each([
  ['120', 120],
  ['Sun, 01 Mar 2026 10:02:00 GMT', 120],
  ['Sun, 01 Mar 2026 09:00:00 GMT', undefined],
  ['-5', undefined],
  ['soon', undefined],
])("reads Retry-After: %s by the receiver's own clock", async (header, retryAfter) => {
  replyHeaders = { date: 'Sun, 01 Mar 2026 10:00:00 GMT', 'retry-after': header };
  expect(await sendToSlack(webhook.url, message)).toEqual({ status: 'unavailable', detail: 'HTTP 429', retryAfter });
});

it("gives programs and people the alert's id, by which to tell a repeat", async () => {
  await sendToSlack(webhook.url, message);
  expect(received.key).toBe('"a1b2c3"');
  expect(received.payload.text).toContain('Alert a1b2c3');
  expect(JSON.stringify(received.payload.blocks)).toContain('Alert a1b2c3');
});

import { reveal } from '../platform/secrets.js';
import type { Message } from './message.js';
import { type Outcome, SEND_TIMEOUT_SECONDS } from './outcome.js';

/** Slack's limit for the text of a section. */
const SECTION_CHARACTERS = 3000;

/** With these three escaped, no text can mention anybody or make a link. */
function escaped(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\ufffd')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** Hostnames go only where Slack formats nothing, since it would turn a blocked site into a link and fetch it. */
export function slackPayload({ alert_id, title, lines, links }: Message): object {
  const plain = (text: string): object => ({
    type: 'section',
    text: { type: 'plain_text', text: escaped(text).slice(0, SECTION_CHARACTERS), emoji: false },
  });
  const anchors = links.map(({ label, url }) => ({
    type: 'mrkdwn',
    text: `<${escaped(url)}|${label}>`,
    verbatim: true,
  }));
  const label = `Alert ${alert_id}`;
  return {
    text: [title, ...lines, label].map(escaped).join('\n'),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'header', text: { type: 'plain_text', text: escaped(title).slice(0, 150), emoji: false } },
      ...lines.map(plain),
      { type: 'context', elements: [...anchors, { type: 'plain_text', text: label, emoji: false }] },
    ],
  };
}

/** `Retry-After` is seconds or a date. A date is on the receiver's clock, which may differ from ours. */
function secondsToStayAway(headers: Headers): number | undefined {
  const asked = headers.get('retry-after') ?? '';
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const seconds = Number.isNaN(Number(asked)) ? (Date.parse(asked) - now) / 1000 : Number(asked);
  return seconds > 0 ? seconds : undefined;
}

export async function sendToSlack(address: string, message: Message): Promise<Outcome> {
  try {
    const response = await fetch(await reveal(address), {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': `"${message.alert_id}"` },
      body: JSON.stringify(slackPayload(message)),
      // Slack redirects an unknown webhook to its home page, which would look like success.
      redirect: 'manual',
      signal: AbortSignal.timeout(SEND_TIMEOUT_SECONDS * 1000),
    });
    const body = await response.text().catch(() => '');
    if (response.ok) return { status: 'sent' };
    // Slack names its errors in one word. Any other body may quote the URL.
    const detail = `HTTP ${response.status} ${/^[a-z_]{1,60}$/.test(body) ? body : ''}`.trim();
    if (response.status === 429 || response.status >= 500) {
      return { status: 'unavailable', detail, retryAfter: secondsToStayAway(response.headers) };
    }
    return { status: response.status === 400 ? 'rejected' : 'refused', detail };
  } catch (error) {
    // The error's own message may quote the URL too.
    const { name, cause } = error as Error & { cause?: { code?: string } };
    const doubt = name === 'TimeoutError' ? '. It may have arrived, and will then arrive twice' : '';
    return { status: 'unavailable', detail: `No answer: ${cause?.code ?? name}${doubt}` };
  }
}

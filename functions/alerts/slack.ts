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
export function slackPayload({ title, lines, links }: Message): object {
  const plain = (text: string): object => ({
    type: 'section',
    text: { type: 'plain_text', text: escaped(text).slice(0, SECTION_CHARACTERS), emoji: false },
  });
  const anchors = links.map(({ label, url }) => ({
    type: 'mrkdwn',
    text: `<${escaped(url)}|${label}>`,
    verbatim: true,
  }));
  return {
    text: [title, ...lines].map(escaped).join('\n'),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'header', text: { type: 'plain_text', text: escaped(title).slice(0, 150), emoji: false } },
      ...lines.map(plain),
      ...(anchors.length > 0 ? [{ type: 'context', elements: anchors }] : []),
    ],
  };
}

export async function sendToSlack(address: string, message: Message): Promise<Outcome> {
  try {
    const response = await fetch(await reveal(address), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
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
      return { status: 'unavailable', detail, retryAfter: Number(response.headers.get('retry-after')) || undefined };
    }
    return { status: response.status === 400 ? 'rejected' : 'refused', detail };
  } catch (error) {
    // The error's own message may quote the URL too.
    const { name, cause } = error as Error & { cause?: { code?: string } };
    return { status: 'unavailable', detail: `No answer: ${cause?.code ?? name}` };
  }
}

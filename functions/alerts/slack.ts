import type { Message } from './message.js';
import type { Outcome } from './outcome.js';
import { post } from './post.js';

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

export function sendToSlack(address: string, message: Message): Promise<Outcome> {
  return post(address, { alert_id: message.alert_id, body: JSON.stringify(slackPayload(message)) });
}

import { reveal } from '../platform/secrets.js';
import { type Outcome, SEND_TIMEOUT_SECONDS } from './outcome.js';

/** `Retry-After` is seconds or a date. A date is on the receiver's clock, which may differ from ours. */
function secondsToStayAway(headers: Headers): number | undefined {
  const asked = headers.get('retry-after') ?? '';
  const now = Date.parse(headers.get('date') ?? '') || Date.now();
  const seconds = Number.isNaN(Number(asked)) ? (Date.parse(asked) - now) / 1000 : Number(asked);
  return seconds > 0 ? seconds : undefined;
}

interface Post {
  readonly alert_id: string;
  /** JSON. */
  readonly body: string;
  /** Returns extra headers. If it throws, the attempt fails. */
  sign?(): Promise<Record<string, string>>;
}

/** One attempt at a webhook of any kind. */
export async function post(address: string, { alert_id, body: json, sign }: Post): Promise<Outcome> {
  try {
    const response = await fetch(await reveal(address), {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': `"${alert_id}"`, ...(await sign?.()) },
      body: json,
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

/** Like `192.0.2.1:443` or `[2001:db8::1]:443`, with whatever part is known. */
export function placeOf(address: string | null, port: number | null): string {
  if (!address || !port) return address ?? '';
  return `${address.includes(':') ? `[${address}]` : address}:${port}`;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** What an exclusion covers, like `release 5.2.0 in IT`. */
export function excludedName(exclusion: { subject: string; value: string; probe_cc: string }): string {
  const { subject, value, probe_cc } = exclusion;
  return `${subject === 'probe' ? 'one probe' : `${subject} ${value}`}${probe_cc && ` in ${probe_cc}`}`;
}

interface Body {
  readonly http_response_body_length: number | null;
  readonly http_response_body_is_truncated?: number | null;
  readonly http_failure: string | null;
}

/** A probe keeps only the start of a long page, and of one that failed midway, so that is not the page's size. */
export function bodySize({
  http_response_body_length: length,
  http_response_body_is_truncated,
  http_failure,
}: Body): string {
  if (length === null || length < 0) return 'no body recorded';
  const bytes = `${length.toLocaleString('en-US')} bytes`;
  if (http_response_body_is_truncated) return `at least ${bytes} (cut off by the probe)`;
  return http_failure ? `at least ${bytes}` : bytes;
}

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

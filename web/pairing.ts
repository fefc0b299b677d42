import type { ControlRow, Endpoint } from '../functions/queries/explanation-rows.js';

/** An address or hostname, with what the probe and the control each saw of it. */
export interface Pair {
  readonly hostname: string;
  /** An address, or the name that a CNAME gave. Empty for a lookup that gave nothing. */
  readonly address: string;
  readonly port: number | null;
  readonly probe: readonly Endpoint[];
  readonly control: readonly ControlRow[];
}

const bare = (name: string | null): string => (name ?? '').toLowerCase().replace(/\.$/, '');

const hasConnection = (row: Endpoint): boolean =>
  [
    row.dns_answer,
    row.dns_failure,
    row.tcp_success,
    row.tcp_failure,
    row.tls_server_name,
    row.tls_failure,
    row.target_protocol,
  ].some((value) => value !== null);

export const hasFailed = (row: Endpoint): boolean =>
  Boolean(row.dns_failure ?? row.tcp_failure ?? row.tls_failure ?? row.target_failure);

/** The probe's requests, in the order of its redirects. */
export function requestsOf(endpoints: readonly Endpoint[]): Endpoint[] {
  return endpoints
    .filter(({ http_request_url }) => http_request_url !== null)
    .sort((a, b) => (a.redirect_depth ?? 0) - (b.redirect_depth ?? 0));
}

/** The control follows redirects and reports only the final page, under the URL with which it started. */
export function finalPageOf(control: readonly ControlRow[]): ControlRow | undefined {
  return control.find(({ http_request_url }) => http_request_url !== null);
}

/**
 * Pairs each of the probe's endpoints with the control's rows for it. Endpoints that only the control tried come last.
 */
export function pairsOf(endpoints: readonly Endpoint[], control: readonly ControlRow[]): Pair[] {
  const others = control.filter(({ http_request_url }) => http_request_url === null);
  const own = endpoints.filter(hasConnection).map((row): Pair => {
    const [hostname, address] = [bare(row.hostname), bare(row.ip ?? row.dns_answer)];
    const matches = others.filter((other) =>
      address === ''
        ? // A lookup without an answer is compared with all of the control's answers.
          bare(other.hostname) === hostname && (other.dns_success === 1 || other.dns_failure !== null)
        : bare(other.ip) === address && (!row.port || !other.port || other.port === row.port),
    );
    return { hostname, address, port: row.port, probe: [row], control: matches };
  });
  const paired = new Set(own.flatMap((pair) => pair.control));
  const rest = others
    .filter((row) => !paired.has(row))
    .map((row): Pair => ({
      hostname: bare(row.hostname),
      address: bare(row.ip),
      port: row.port,
      probe: [],
      control: [row],
    }));
  return [...own, ...rest];
}

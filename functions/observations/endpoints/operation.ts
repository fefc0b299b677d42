import type { ObsWebRow } from '../../platform/rows/observations.js';
import type { Seconds } from '../../platform/time.js';
import { LIMITS } from '../limits.js';
import { type Fields, list, number, texts } from '../measurement/values.js';
import type { Endpoint } from './addresses.js';

/** The columns of `obs_web` that one endpoint sets. Those left out are null or empty. */
export type WebRow = Partial<ObsWebRow<Seconds>>;

/** A DNS answer, connect, handshake or request: what is needed to match it with others, and its own columns. */
export interface Operation extends Endpoint {
  /** The transaction id. Probes write 0 for none. */
  readonly id: number | null;
  /** Probes of 2020 linked a connect and its handshake by `conn_id`. */
  readonly connection: number | null;
  readonly tags: readonly string[];
  /** The hop of a redirect chain, where the probe tagged it. */
  readonly depth: number | null;
  readonly columns: WebRow;
}

export function operationOf(entry: Fields, { ip, port, name }: Endpoint, columns: WebRow): Operation {
  const tags = texts(list(entry.tags).slice(0, LIMITS.tags));
  const depth = number(tags.find((tag) => tag.startsWith('depth='))?.slice('depth='.length));
  const [id, connection] = [number(entry.transaction_id) || null, number(entry.conn_id) || null];
  return { ip, port, name, id, connection, tags, depth, columns };
}

/** The transport of an operation, with QUIC as `udp`. */
export function networkOf(written: string | null): string {
  return written === 'quic' ? 'udp' : written || 'tcp';
}

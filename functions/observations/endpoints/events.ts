import { type Fields, number, records } from '../measurement/values.js';
import type { WebRow } from './operation.js';

function linkOf(entry: Fields): string | undefined {
  const [connection, id] = [number(entry.conn_id), number(entry.transaction_id)];
  if (connection) return `connection ${connection}`;
  return id ? `transaction ${id}` : undefined;
}

function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group) group.push(item);
  else groups.set(key, [item]);
}

/** The network events of a measurement, sorted into connections. */
export class NetworkEvents {
  readonly #linked = new Map<string, Fields[]>();
  /** Each connection is given out once to a handshake and once to a request, which keeps the work linear. */
  readonly #forHandshakes: Map<string, Fields[]>;
  /** With no ids, the events from a connect to the end of its handshake, by the time of that end. */
  readonly #byEnd = new Map<number | null, Fields[][]>();

  constructor(events: unknown) {
    let run: Fields[] = [];
    const open = new Map<unknown, Fields[]>();
    for (const event of records(events)) {
      const link = linkOf(event);
      if (link !== undefined) {
        append(this.#linked, link, event);
        continue;
      }
      if (event.operation === 'connect' || event.operation === 'quic_handshake_start') {
        run = [];
        open.set(event.address, run);
      } else if (event.address) {
        // Where reads and writes name their address, connections that overlap are kept apart.
        run = open.get(event.address) ?? run;
      }
      run.push(event);
      if (event.operation === 'tls_handshake_done' || event.operation === 'quic_handshake_done') {
        append(this.#byEnd, number(event.t), run);
        open.set(run[0]?.address, []);
        run = [];
      }
    }
    this.#forHandshakes = new Map(this.#linked);
  }

  /** The events of a handshake's connection, up to the handshake's end. Ask once for each, in their order. */
  takeHandshake(handshake: Fields): Fields[] {
    const end = number(handshake.t);
    const link = linkOf(handshake) ?? '';
    const linked = this.#forHandshakes.get(link);
    this.#forHandshakes.delete(link);
    if (!linked) return this.#byEnd.get(end)?.shift() ?? [];
    const done = linked.findIndex(
      ({ operation }) => operation === 'tls_handshake_done' || operation === 'quic_handshake_done',
    );
    return done >= 0 ? linked.slice(0, done + 1) : linked.filter(({ t }) => (number(t) ?? 0) <= (end ?? Infinity));
  }

  /** The bytes that came in on a request's connection, if its events can be told from others. */
  takeBytesReceived(request: Fields): number | null {
    const link = linkOf(request) ?? '';
    const events = this.#linked.get(link);
    this.#linked.delete(link);
    if (!events) return null;
    let [read, reported] = [0, 0];
    for (const event of events) {
      if (directionOf(event) === 'read') read += number(event.num_bytes) ?? 0;
      // Probes keep only the first reads, and then report running totals.
      if (event.operation === 'bytes_received_cumulative') reported = Math.max(reported, number(event.num_bytes) ?? 0);
    }
    return Math.max(read, reported);
  }
}

function directionOf({ operation }: Fields): 'read' | 'write' | undefined {
  if (operation === 'read' || operation === 'read_from') return 'read';
  return operation === 'write' || operation === 'write_to' ? 'write' : undefined;
}

/** Adds the reads and writes of a handshake that moved bytes, and how long it took. */
export function addTraffic(row: WebRow, events: readonly Fields[]): void {
  if (events.length === 0) return;
  const totals = { read: { count: 0, bytes: 0 }, write: { count: 0, bytes: 0 } };
  let last: string | null = null;
  let lastReadAt: unknown;
  for (const event of events) {
    const direction = directionOf(event);
    const bytes = number(event.num_bytes);
    if (!direction || !bytes) continue;
    totals[direction].bytes += bytes;
    if (direction === 'read') lastReadAt = event.t;
    last = `${direction}_${++totals[direction].count}`;
  }
  row.tls_handshake_read_count = totals.read.count;
  row.tls_handshake_write_count = totals.write.count;
  row.tls_handshake_read_bytes = totals.read.bytes;
  row.tls_handshake_write_bytes = totals.write.bytes;
  row.tls_handshake_last_operation = last;
  row.tls_handshake_read_time = elapsed(events[0]?.t, lastReadAt);
  row.tls_handshake_time = elapsed(events[0]?.t, events.at(-1)?.t);
}

/** Seconds between two of a probe's times, to the nanosecond that it measures in. */
export function elapsed(from: unknown, to: unknown): number | null {
  const [start, end] = [number(from), number(to)];
  return start === null || end === null ? null : Math.round((end - start) * 1e9) / 1e9;
}

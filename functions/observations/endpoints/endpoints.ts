import { LIMITS, Rejection } from '../limits.js';
import { type Fields, isFields, list, records } from '../measurement/values.js';
import { readQuery } from './dns.js';
import { NetworkEvents } from './events.js';
import { type HttpContext, readRequests } from './http.js';
import { merge } from './merge.js';
import type { WebRow } from './operation.js';
import { readConnect, withoutAliases } from './tcp.js';
import { type CertificateCheck, readHandshake } from './tls.js';

/** Reads the endpoints of one measurement, a group at a time, and holds them all to one limit. */
export class EndpointReader {
  readonly #context: HttpContext;
  #operations = 0;

  constructor(context: HttpContext) {
    this.#context = context;
  }

  /** Counts operations that a nettest reads by itself. */
  count(operations: number): void {
    this.#operations += operations;
    if (this.#operations <= LIMITS.operations) return;
    const kinds = 'DNS answers, connects, handshakes and requests';
    throw new Rejection('too_many_endpoints', `It has more than ${LIMITS.operations} ${kinds}`);
  }

  /** The rows of an object with the usual keys: `queries`, `tcp_connect`, handshakes, `requests`, `network_events`. */
  read(group: Fields, checkCertificate?: CertificateCheck): WebRow[] {
    const queries = records(group.queries);
    const connects = records(group.tcp_connect);
    const quic = records(group.quic_handshakes).map((handshake) => ({ ...handshake, network: 'udp' }));
    const handshakes = [...records(group.tls_handshakes), ...quic];
    const requests = records(group.requests).filter(({ request }) => isFields(request));
    const lookups = queries.reduce(
      (sum, query) => sum + (list(query.answers).length + list(query.addrs).length || 1),
      0,
    );
    this.count(lookups + connects.length + handshakes.length + requests.length);

    const events = new NetworkEvents(group.network_events);
    const answers = queries.flatMap(readQuery);
    return merge({
      answers,
      connects: withoutAliases(connects.map(readConnect), answers),
      handshakes: handshakes.map((handshake) => readHandshake(handshake, events, checkCertificate)),
      requests: readRequests(requests, events, this.#context),
    });
  }
}

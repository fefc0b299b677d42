import { failureOf } from '../endpoints/failures.js';
import { list, text } from '../measurement/values.js';
import type { MiddleboxRow, Nettest } from './nettest.js';

/** Probes send their five requests in any order, so a column is chosen by the request's shape. */
const SHAPES = [/^\w{4} \/ HTTP/, /^\w+ \w+ \w+ \w+\s*$/, /^\w{1024} \/ HTTP/, /^GET \/ HTTP\//, /^GET cache_object:/];

export const httpInvalidRequestLine: Nettest = ({ keys }) => {
  const [sent, received] = [list(keys.sent), list(keys.received)];
  const pairs = Math.min(sent.length, received.length, SHAPES.length);
  const row: MiddleboxRow = {};
  for (let at = 0; at < pairs; at++) {
    const [request, echo] = [text(sent[at]) ?? '', text(received[at]) ?? ''];
    const shape = SHAPES.findIndex((pattern) => pattern.test(request));
    const column = shape < 0 ? at : shape;
    if (request !== echo) Object.assign(row, { [`hirl_sent_${column}`]: request, [`hirl_received_${column}`]: echo });
  }
  if (sent.length === 0) row.hirl_failure = 'missing_sent';
  else if (received.length === 0) row.hirl_failure = 'missing_received';
  else if (pairs < SHAPES.length) row.hirl_failure = `missing_received_${pairs}`;
  else row.hirl_failure = list(keys.failure_list).map(failureOf).find(Boolean);
  row.hirl_success = row.hirl_failure ? 0 : 1;
  return { middlebox: [row] };
};

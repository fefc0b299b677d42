import { expect, test } from 'vitest';
import { DAY, HOUR, stepsOf, toIso } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { detectAndFold, insertRows } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const LIFTED = START + 30 * HOUR;

function row(probe_cc: string, time: number, isBlocked: boolean, columns: object = {}) {
  return {
    measurement_uid: `${probe_cc}-${time}`,
    probe_cc,
    probe_asn: 64500,
    resolver_asn: 64500,
    domain: `${probe_cc.toLowerCase()}.example`,
    input: `https://${probe_cc.toLowerCase()}.example/`,
    test_name: 'web_connectivity',
    measurement_start_time: toIso(time),
    dns_ok: 1,
    tcp_ok: 1,
    tls_ok: isBlocked ? 0 : 1,
    tls_blocked: isBlocked ? 0.9 : 0,
    ...columns,
  };
}

test('a flood of rows with no session is not a standing block that ends, while a lasting block is', async () => {
  const services = await testServices();
  const hours = stepsOf({ from: START, to: START + 3 * DAY }, HOUR);
  await insertRows(services.db, [
    ...hours.map((time) => row('XA', time, false, { session_id: `s${time}`, software_name: 'probe' })),
    ...Array.from({ length: 300 }, (_, index) => row('XA', LIFTED + 1 + index * 10, true, { report_id: 'flood' })),
    ...hours.flatMap((time) => [0, 600].map((offset) => row('XB', time + offset, time < LIFTED))),
  ]);
  await detectAndFold(services);
  expect(await listEvents(services.db)).toMatchObject([{ probe_cc: 'XB', kind: 'standing', status: 'ended' }]);
});

import { expect, test } from 'vitest';
import { DAY, HOUR, stepsOf, toIso } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { detectEvents, insertRows } from '../../support/tier2-rows.js';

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

test('a flood of rows with no session is no block, new or standing, while a lasting block is', async () => {
  const services = await testServices();
  const hours = stepsOf({ from: START, to: START + 3 * DAY }, HOUR);
  const probe = (probe_cc: string, from: number) =>
    hours
      .filter((time) => time >= from)
      .map((time) => row(probe_cc, time, false, { session_id: `s${time}`, software_name: 'probe' }));
  const flood = (probe_cc: string, columns = (_: number) => ({})) =>
    Array.from({ length: 300 }, (_, index) => row(probe_cc, LIFTED + 1 + index * 10, true, columns(index)));
  await insertRows(services.db, [
    ...probe('XA', START),
    ...flood('XA'),
    ...hours.flatMap((time) => [0, 600].map((offset) => row('XB', time + offset, time < LIFTED))),
    // With no good vote before it, and from two kinds of device, it would be a standing block but for lying in one hour.
    ...probe('XC', LIFTED + HOUR),
    ...flood('XC', (index) => ({ software_version: `${index % 2}` })),
  ]);
  await detectEvents(services);
  // Each row is an observer of its own, or the flood would be one vote and reach no guard.
  expect(
    await services.db.query(
      "SELECT probe_cc, count() AS votes FROM observer_votes WHERE vote = 'blocked' AND probe_cc != 'XB' GROUP BY ALL ORDER BY ALL",
    ),
  ).toEqual([
    { probe_cc: 'XA', votes: 300 },
    { probe_cc: 'XC', votes: 300 },
  ]);
  expect(await listEvents(services.db, { kinds: ['blocking', 'standing'] })).toMatchObject([
    { probe_cc: 'XB', kind: 'standing', status: 'ended' },
  ]);
});

import { expect, test } from 'vitest';
import { fieldOf } from '../../../bench/scorecard/field.js';
import { monthOf } from '../../../bench/scorecard/month.js';
import type { Visit } from '../../../cli/synthetic/measurement.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { DAY, HOUR, MINUTE, stepsOf } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { addVisits, detectAndFold, insertRows, tier2Row } from '../../support/tier2-rows.js';

const START = Date.UTC(2025, 5, 1) / 1000;
const range = { from: START, to: START + 6 * DAY };

test('the only probe of a network, with no id and on a timer, pages nobody, while as many sessions of strangers do', async () => {
  const random = seededRandom(2);
  const sessions = (probe_cc: string, times: number[], fails: (time: number) => boolean): Visit[] =>
    times.map((time) => ({
      probe: {
        probe_cc,
        probe_asn: 64500,
        resolver_asn: 64500,
        software_version: '5.1.0',
        name: 'any',
        sendsId: false,
      },
      url: `https://${probe_cc.toLowerCase()}.example/`,
      time,
      outcome: fails(time) ? 'tls_reset' : 'ok',
    }));
  const timer = () => stepsOf(range, HOUR).map((hour) => hour + random.between(0, 15 * MINUTE));
  const chance = () => timer().map(() => random.between(range.from, range.to - 1));
  const breaks = (time: number) => time >= START + 3 * DAY;
  const mends = (time: number) => !breaks(time);
  const services = await testServices();
  await addVisits(services, [
    ...sessions('XA', timer(), breaks),
    ...sessions('XB', timer(), mends),
    ...sessions('XC', chance(), breaks),
    ...sessions('XD', chance(), mends),
  ]);
  expect((await listEvents(services.db)).map(({ probe_cc, kind, status }) => [probe_cc, kind, status])).toEqual([
    ['XC', 'blocking', 'ongoing'],
    ['XD', 'standing', 'ended'],
  ]);
});

test('two probes that fail on a site for hours are no block, and three are', async () => {
  const visitsOf = (probe_cc: string, failing: number): Visit[] =>
    stepsOf({ from: START, to: START + DAY }, HOUR).flatMap((hour, index) =>
      Array.from({ length: index < 20 ? 4 : failing }, (_, probe) => ({
        probe: {
          probe_cc,
          probe_asn: 64500,
          resolver_asn: 64500,
          software_version: '5.1.0',
          name: `${probe}`,
          sendsId: true,
        },
        url: `https://${probe_cc.toLowerCase()}.example/`,
        time: hour + probe * MINUTE,
        outcome: index < 20 ? 'ok' : 'tls_reset',
      })),
    );
  const services = await testServices();
  await addVisits(services, [...visitsOf('XA', 2), ...visitsOf('XB', 3)]);
  expect(await listEvents(services.db)).toMatchObject([{ probe_cc: 'XB', kind: 'blocking' }]);
});

test('a probe on which nothing works for days, among others that work, is never promoted to a block', async () => {
  const { visits, planted } = monthOf(504, {});
  const { probe_cc, range } = planted.find(({ name }) => name === 'broken probe')!;
  const services = await testServices();
  await addVisits(
    services,
    visits.filter(({ probe, time }) => probe.probe_cc === probe_cc && time < range.from + 3 * DAY),
  );
  const kinds = (await listEvents(services.db)).map(({ kind }) => kind);
  expect(kinds).not.toEqual([]);
  expect(kinds).not.toContain('blocking');
});

test('two chance timeouts after probes were cut off do not page on the evidence of that outage', async () => {
  const { visits, planted } = monthOf(901, {});
  const { probe_cc, range } = planted.find(({ name }) => name === 'network shutdown')!;
  const services = await testServices();
  await addVisits(
    services,
    visits.filter(
      ({ probe, time }) => probe.probe_cc === probe_cc && time > range.to - 6 * DAY && time < range.to + 8 * HOUR,
    ),
  );
  const kinds = (await listEvents(services.db)).map(({ kind }) => kind);
  expect(kinds).toContain('network_fault');
  expect(kinds).not.toContain('blocking');
});

/** The kinds of event in the first of some countries, up to a day after one of its decoys began. */
async function kindsAfter(decoy: string, seed: number, countries: string[]) {
  const { visits, planted, range } = fieldOf(seed);
  const to = planted.find(({ name }) => name === decoy)!.range.from + DAY;
  const own = visits.filter(
    ({ probe, time, url }) => countries.includes(probe.probe_cc) && time < to && url.includes('popular'),
  );
  const services = await testServices();
  await insertRows(services.db, own.map(tier2Row), [{ from: range.from, to }]);
  await detectAndFold(services);
  return (await listEvents(services.db)).filter(({ probe_cc }) => probe_cc === countries[0]).map(({ kind }) => kind);
}

test("one device's failures, held as a fault with those of a broken resolver, are not promoted once that is over", async () => {
  expect(await kindsAfter('four failures in a night', 601, ['QX'])).toEqual(['network_fault']);
});

test("one device's failures do not page with the help of chance failures on a network that is not named", async () => {
  expect(await kindsAfter('four failures in a night', 921, ['QX'])).not.toContain('blocking');
});

test('a probe that ran day and night is switched off, and the night in which the others rest is no shutdown', async () => {
  expect(await kindsAfter('busy probe switched off', 504, ['QS', 'QZ', 'QO'])).not.toContain('shutdown');
});

import { expect, test } from 'vitest';
import { fieldOf } from '../../../bench/scorecard/field.js';
import { DAY, HOUR } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { addVisits } from '../../support/tier2-rows.js';

test('a site that fails by chance before a set is blocked, and once more during it, is not named with the set', async () => {
  const { visits, planted } = fieldOf(601, {});
  const { probe_cc, range, targets } = planted.find(({ name }) => name === 'mornings')!;
  const services = await testServices();
  const isNear = (time: number) => time >= range.from - 7 * DAY && time < range.from + 8 * HOUR;
  await addVisits(
    services,
    visits.filter(({ probe, time }) => probe.probe_cc === probe_cc && isNear(time)),
  );
  expect(await listEvents(services.db, { kinds: ['blocking'] })).toMatchObject([{ sites: targets.toSorted() }]);
});

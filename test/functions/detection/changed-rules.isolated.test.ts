import { expect, test, vi } from 'vitest';
import { DAY } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { listEvents } from '../../../functions/queries/events.js';
import { testServices } from '../../support/services.js';
import { addVisits } from '../../support/tier2-rows.js';
import { twoCountries } from '../../support/two-countries.js';

const START = Date.UTC(2025, 5, 1) / 1000;

test('a change of a number, or a new alias, has every day detected again, and no block loses its counts', async () => {
  const services = await testServices();
  await addVisits(services, twoCountries({ start: START, onset: 12, end: 60, sessionsPerHour: 3 }).visits);
  const counts = async () =>
    (await listBlocks(services.db)).map(({ target, n_failed, n_before }) => [target, n_failed, n_before]);
  const before = await counts();
  expect(await listEvents(services.db)).toMatchObject([{ is_national: false }, { is_national: false }]);

  vi.resetModules();
  vi.doMock('../../../rules/services.js', async (original) => {
    const rules = await original<typeof import('../../../rules/services.js')>();
    return {
      ...rules,
      APP_SERVICES: { ...rules.APP_SERVICES, renamed: { apps: [], websites: ['a.example'], category: 'COMT' } },
      serviceOf: (target: string) => (target === 'a.example' ? 'renamed' : rules.serviceOf(target)),
      serviceSql: () => `if(target = 'a.example', 'renamed', ${rules.serviceSql()})`,
    };
  });
  const { DETECTION } = await import('../../../rules/detection.js');
  Object.assign(DETECTION.events, { several: 1 });
  const changed = await import('../../../cli/local/pipeline.js');
  // A scheduled run builds only the votes of the last weeks again.
  await changed.runDetection(services, { range: { from: START + 19 * DAY, to: START + 20 * DAY } });
  expect(await counts()).toEqual(before);
  expect(await changed.runDetection(services)).toMatchObject({ detect: { done: 3 } });
  expect(await listEvents(services.db)).toMatchObject([{ is_national: true }, { is_national: true }]);
  expect(await listBlocks(services.db, { countries: ['XA'] })).toMatchObject([{ service: 'renamed' }]);
  expect(await counts()).toEqual(before);
});

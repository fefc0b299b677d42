import { expect, test } from 'vitest';
import { accuses, isRight, loadReference, measureAccuracy } from '../../../bench/accuracy.js';
import { hasRealData, realData, scratchFolder, testServices } from '../../support/services.js';

test.skipIf(!hasRealData)(
  'every simulated network is judged rightly, and at most 3 measurements of a US hour are accused',
  async () => {
    const services = await testServices();
    await loadReference(services, realData);
    const { scenarios, real } = await measureAccuracy(services, { data: realData, folder: scratchFolder() });
    expect(scenarios).toHaveLength(36);
    expect(scenarios.filter((one) => !isRight(one)).map(({ scenario }) => scenario)).toEqual([]);
    expect(real).toHaveLength(1067);
    expect(real.filter(accuses).length).toBeLessThanOrEqual(3);
  },
  300_000,
);

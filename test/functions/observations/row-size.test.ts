import { expect, it } from 'vitest';
import { LIMITS } from '../../../functions/observations/limits.js';
import { jsonl, writeTree } from '../../support/archives.js';
import { runTier1 } from '../../support/ingest.js';
import { ADDRESS, measurement, query, webMeasurement } from '../../support/measurements.js';
import { scratchFolder, testServices } from '../../support/services.js';

const services = await testServices();
const answers = Array(1000).fill(ADDRESS);
const long = 'x'.repeat(8000);
const run = (measurements: unknown[]) =>
  runTier1(services, [writeTree(scratchFolder(), { 'a.jsonl': jsonl(measurements) })]);

it('refuses a small measurement whose rows would repeat long texts, and that one alone', async () => {
  const asking = (more: object) => ({ queries: [query('a.example', answers, more)] });
  const result = await run([
    webMeasurement('a.example', { input: `https://a.example/${long.repeat(3)}` }, asking({})),
    webMeasurement('a.example', {}, asking({ engine: long.repeat(3) })),
    webMeasurement('a.example', {}, asking({ tags: ['a', 'b', 'c'].map((tag) => tag + long) })),
    webMeasurement('a.example', {}, asking({})),
  ]);
  expect(result).toMatchObject({ ingested: 1, rejected: 3 });
  expect(await services.db.query('SELECT line, cause FROM rejected_input FINAL ORDER BY line')).toEqual(
    [1, 2, 3].map((line) => ({ line, cause: 'too_large' })),
  );
});

it('cuts a long list of tags before each answer repeats it', async () => {
  const tags = Array.from({ length: 5000 }, (_, index) => `tag${index}`);
  await run([measurement('urlgetter', { queries: [query('b.example', answers.slice(0, 5), { tags })] })]);
  expect(await services.db.query('SELECT max(length(tags)) AS n FROM obs_web FINAL')).toEqual([{ n: LIMITS.tags }]);
});

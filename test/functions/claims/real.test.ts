// The first paragraph of the report of a real block.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { readContent } from '../../../functions/api/report/content.js';
import { leadOf } from '../../../functions/api/report/prose.js';
import type { Services } from '../../../functions/platform/services.js';
import { parseTime } from '../../../functions/platform/time.js';
import { updateReference } from '../../../functions/reference/update.js';
import { hasRealData, realData, testServices } from '../../support/services.js';
import { detectEvents, insertRows } from '../../support/tier2-rows.js';

async function lead({ db }: Services, probe_cc: string, from: string, to: string) {
  return leadOf(await readContent(db, { probe_cc, range: { from: parseTime(from), to: parseTime(to) } }));
}

it.skipIf(!hasRealData)('Myanmar blocked a list with many news sites, through DNS', async () => {
  const services = await testServices();
  await updateReference(services, { set: 'test_lists', source: join(realData, 'reference/test-lists') });
  const lines = gunzipSync(readFileSync(join(realData, 'real-series/myanmar-2020.jsonl.gz')))
    .toString()
    .trim()
    .split('\n');
  await insertRows(
    services.db,
    lines.map((line) => JSON.parse(line)),
  );
  await detectEvents(services);
  expect(await lead(services, 'MM', '2020-03-01', '2020-04-10')).toMatch(
    /^1\d\d sites, among them \d\d in the category news media .* in Myanmar, the first since .* 13 March 2020 and most since .* 2\d March 2020, through DNS/,
  );
});

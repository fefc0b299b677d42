import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromIso, HOUR } from '../../../functions/platform/time.js';
import { cli, jsonLines } from '../../support/cli.js';
import { hasRealData, realData, scratchFolder } from '../../support/services.js';

test.skipIf(!hasRealData)('the block of Twitter in Uganda is one event, declared by 10:00', async () => {
  const data = ['--data', scratchFolder()];
  const input = `INSERT INTO analysis_web_measurement FORMAT JSONEachRow\n${readFileSync(join(realData, 'series/uganda-twitter.jsonl'))}`;
  expect(await cli(['sql', '-', ...data], { input })).toMatchObject({ status: 0 });
  expect(await cli(['detect', ...data])).toMatchObject({ status: 0 });
  const events = jsonLines((await cli(['events', '--format', 'json', ...data])).stdout);
  expect(events).toMatchObject([
    { kind: 'blocking', probe_cc: 'UG', targets: ['twitter.com'], asns: [20294], layers: ['tcp'], status: 'ended' },
  ]);
  const [{ started_at, detected_at, ended_at }] = events as any;
  expect(detected_at <= '2026-01-18T10:00:00Z').toBe(true);
  expect(Math.abs(fromIso(started_at) - fromIso('2026-01-18T05:00:00Z'))).toBeLessThanOrEqual(HOUR);
  expect(Math.abs(fromIso(ended_at) - fromIso('2026-01-23T21:00:00Z'))).toBeLessThanOrEqual(HOUR);
  expect(await cli(['demo', ...data])).toMatchObject({ status: 2, stderr: expect.stringContaining('holds real data') });
});

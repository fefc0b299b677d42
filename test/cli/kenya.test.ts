// A real block, from its raw file to a report that can be reproduced.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cli, jsonLines } from '../support/cli.js';
import { hasRealData, realData, scratchFolder } from '../support/services.js';

describe.skipIf(!hasRealData)("the block of Telegram in Kenya's exam hours", () => {
  const [report, data] = [scratchFolder(), ['--data', scratchFolder()]];
  const raw = join(realData, 'field/series/kenya-telegram-2023.jsonl.gz');
  let lead = '';

  beforeAll(async () => {
    await cli(['run', raw, ...data]);
    lead = (await cli(['report', 'KE', '--from', '2023-11-01', '--to', '2023-12-01', '--out', report, ...data])).stderr;
  });

  it("is one event, which OONI's label finds", async () => {
    const events = jsonLines((await cli(['events', '--format', 'json', ...data])).stdout);
    expect(events).toMatchObject([{ kind: 'blocking', ended_at: expect.stringMatching(/^2023-11-24/) }]);
    expect(events[0].detected_at <= '2023-11-08T12:00:00Z').toBe(true);
    expect(events[0].n_intervals).toBeGreaterThan(5);

    const labels = join(realData, 'field/labels/event-labels.json');
    const lines = jsonLines((await cli(['evaluate', labels, '--format', 'json', ...data])).stdout);
    expect(lines.filter(({ result }) => result === 'found')).toMatchObject([{ probe_cc: 'KE', asns: [12455, 33771] }]);
    expect(lines.at(-1)).toMatchObject({ results: { found: 1, 'not loaded': 66 }, unusable: 1 });
  });

  it('has a report that names its weekdays and hours', () => {
    expect(lead).toMatch(
      /^Telegram was repeatedly blocked .* in Kenya from .* 8 November 2023 to .* 24 November 2023.* local time\), Monday to Friday, the hours of work, school and exams/,
    );
  });

  it("is reproduced from the report's folder and the raw file alone", async () => {
    const { objects, figures } = JSON.parse(readFileSync(join(report, 'manifest.json'), 'utf8'));
    expect(objects).toMatchObject([{ key: 'kenya-telegram-2023.jsonl.gz', sha256: expect.any(String) }]);
    expect(figures['the period'].n_blocks).toBeGreaterThan(0);
    const moved = join(scratchFolder(), 'renamed.gz');
    cpSync(raw, moved);
    expect(await cli(['reproduce', report, moved])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Reproduced/),
    });
  });
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import validate from 'asl-validator';
import { chunk } from 'es-toolkit';
import { describe, expect, it } from 'vitest';
import { runWindow, runWorkflow } from '../../cli/local/pipeline.js';
import { writeArchive } from '../../cli/synthetic/archive.js';
import { tinyVisits, writeTinyArchive } from '../../cli/synthetic/demo-world.js';
import { seededRandom } from '../../cli/synthetic/random.js';
import { TransientError } from '../../functions/platform/errors.js';
import { DAY, HOUR, parseTime, toIso } from '../../functions/platform/time.js';
import { STEPS, WORKFLOWS } from '../../functions/platform/workflows.js';
import { readStatus } from '../../functions/queries/status.js';
import { SCALE } from '../support/scale.js';
import { scratchFolder, testServices } from '../support/services.js';
import { results } from '../support/tables.js';

describe.each(WORKFLOWS)('the %s state machine', (workflow) => {
  const definition = readFileSync(`state-machines/${workflow}.asl.json`, 'utf8');

  it('is valid, and names only steps that exist', () => {
    const { isValid, errorsText } = validate(JSON.parse(definition));
    expect(isValid, errorsText()).toBe(true);
    for (const [, name] of definition.matchAll(/\$\{(\w+)\}/g))
      expect(['Window', ...Object.keys(STEPS)]).toContain(name);
  });
});

describe('on a small archive', async () => {
  const folder = scratchFolder();
  const endsAt = parseTime('2026-03-09T04');
  const { keys, range } = await writeTinyArchive(folder, { endsAt });
  const services = await testServices({ paths: [folder] });
  const summary = await runWindow(services);
  const expected = await results(services);

  it('accounts for every measurement and finds the event', () => {
    expect(summary).toMatchObject({
      ingest: { objects: 8, read: 288, ingested: 288 },
      tier2: { score: { done: 8 } },
      fold: { events: 1 },
    });
  });

  it('has no time before its data in any table', async () => {
    const columns = await services.db.query<any>(
      "SELECT table, name FROM system.columns WHERE database = currentDatabase() AND type LIKE '%DateTime64%'",
    );
    expect(columns.length).toBeGreaterThan(15);
    for (const { table, name } of columns) {
      const early = await services.db.query(`SELECT ${name} FROM ${table} WHERE toUInt32(${name}) BETWEEN 1 AND 1e9`);
      expect(early, `${table}.${name}`).toEqual([]);
    }
  });

  it('does no work and changes nothing the second time', async () => {
    expect(await runWindow(services)).toMatchObject({
      ingest: { listed: 8, objects: 0 },
      tier2: { score: { done: 0 }, quality: { done: 0 } },
      detect: { done: 0 },
      fold: { changed: 0 },
    });
    expect(await results(services)).toEqual(expected);
  });

  it('gives the same tables from the objects in shuffled groups', async () => {
    const other = await testServices();
    const paths = seededRandom(3)
      .shuffled(keys)
      .map((key) => join(folder, key));
    for (const group of chunk(paths, Math.ceil(3 / SCALE))) await runWindow({ ...other, paths: group });
    expect(await results(other)).toEqual(expected);
  });

  it('heals a run that stopped between tiers', async () => {
    const other = await testServices({ paths: [folder] });
    await runWindow(other, { tiers: [1] });
    expect((await readStatus(other.db)).hours_scored).toEqual({ done: 0, stale: 8, failed: 0 });
    await runWindow({ ...other, paths: undefined }, { tiers: [2, 3, 4, 5] });
    expect(await results(other)).toEqual(expected);
  });

  it('finishes a backfill around a day that fails, names it, and repeats only that day', async () => {
    const other = await testServices({ paths: [folder] });
    const input = { from: toIso(range.from), to: toIso(range.to) };
    const broken = (step: string, event: any, run: () => Promise<unknown>) =>
      step === 'Ingest' && event.scope.from.startsWith('2026-03-08')
        ? Promise.reject(new TransientError('injected'))
        : run();
    await expect(runWorkflow('backfill', { services: other, input, around: broken, retryMs: 0 })).rejects.toThrow(
      /^Incomplete: 2026-03-08\. /,
    );
    expect((await readStatus(other.db)).objects).toMatchObject({ done: 4, pending: 4 });

    let read = 0;
    const counting = async (step: string, _: unknown, run: () => Promise<any>) => {
      const result = await run();
      if (step === 'Ingest') read += result.objects;
      return result;
    };
    expect(await runWorkflow('backfill', { services: other, input, around: counting })).toMatchObject({ parts: 2 });
    expect(read).toBe(4);
    expect(await results(other)).toEqual(expected);
  });
});

it('lets measurements that arrive a day late change their own hours, and raise an event', async () => {
  const folder = scratchFolder();
  const services = await testServices({ paths: [folder] });
  const visits = tinyVisits();
  const cells = 'SELECT toUInt32(sum(n_measurements)) AS n FROM cell_state WHERE ts_hour = {hour:DateTime}';
  const hour = parseTime('2026-03-09') - HOUR;
  await writeArchive(
    folder,
    visits.filter(({ outcome }) => outcome === 'ok'),
  );
  expect(await runWindow(services)).toMatchObject({ fold: { events: 0 } });
  expect(await services.db.query(cells, { hour })).toEqual([{ n: 24 }]);

  await writeArchive(
    folder,
    visits.flatMap((visit) => (visit.outcome === 'ok' ? [] : { ...visit, arrival: visit.time + DAY })),
  );
  const late = { from: toIso(hour + DAY - 2 * HOUR), to: toIso(hour + DAY + HOUR) };
  expect(await runWindow(services, late)).toMatchObject({ tier2: { score: { done: 3 } }, fold: { events: 1 } });
  expect(await services.db.query(cells, { hour })).toEqual([{ n: 36 }]);
});

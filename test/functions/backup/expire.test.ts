import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { backUp } from '../../../functions/backup/backup.js';
import { expiredOf } from '../../../functions/backup/expire.js';
import { nameAt } from '../../../functions/backup/manifest.js';
import { faultOf } from '../../../functions/backup/piece.js';
import { restore } from '../../../functions/backup/restore.js';
import { withStore } from '../../../functions/backup/store.js';
import { DAY, HOUR, parseTime, stepsOf, toIso } from '../../../functions/platform/time.js';
import { listen } from '../../support/http.js';
import { scratchFolder, testServices } from '../../support/services.js';

const START = parseTime('2026-01-01');

it('keeps the backups of two days, the last of each day before, and one from before a loss', () => {
  let kept: string[] = [];
  for (const now of stepsOf({ from: START, to: START + 60 * DAY }, HOUR)) {
    const names = [...kept, nameAt(now)];
    const expired = expiredOf(names, { now, days: 10, unrestored: [nameAt(START)] });
    kept = names.filter((name) => !expired.includes(name));
  }
  expect(kept.slice(0, 3)).toEqual(['20260101T000000.000Z', '20260219T230000.000Z', '20260220T230000.000Z']);
  expect(kept).toHaveLength(1 + 8 + 49);
  expect(expiredOf(['0 by hand', nameAt(0)], { now: START, days: 1, unrestored: [] })).toEqual([]);
});

const location = scratchFolder();
const services = await testServices({}, { backup: { location }, retention: { backup_days: 2 } });
const at = (time: number) => ({ ...services, now: () => time });
const files = (folder: string) => readdirSync(join(location, folder));

it('removes the pieces that only expired backups need, and what is left can be restored', async () => {
  for (let day = 0; day < 5; day++) {
    await services.db.insert('event_marks', [{ event_id: `event ${day}` }]);
    await backUp(at(START + day * DAY));
  }
  expect([files('manifests').length, files('tables').length]).toEqual([3, 3]);
  const empty = await testServices({}, { backup: { location } });
  expect((await restore(empty, nameAt(START + 2 * DAY))).rows).toEqual({ event_marks: 3 });
});

it('removes no piece while a manifest that stays cannot be read', async () => {
  writeFileSync(join(location, 'manifests', `${nameAt(START + 4 * DAY)}.json`), '{"format": 2}');
  expect(await backUp(at(START + 5 * DAY))).toMatchObject({ expired: 1 });
  expect(files('tables')).toHaveLength(3);
});

it('scans earlier verdicts once a day on the schedule, and whenever a person asks', async () => {
  const addVerdict = (measurement_id: string) =>
    services.db.insert('analysis_history', [{ measurement_id, measurement_start_time: toIso(START) }]);
  const rowsAt = async (hours: number, isScheduled = true) =>
    (await backUp(at(START + 6 * DAY + hours * HOUR), { isScheduled })).rows;
  await addVerdict('a');
  const first = await rowsAt(0);
  await addVerdict('b');
  expect([await rowsAt(1), await rowsAt(2, false)]).toEqual([first, first + 1]);
  await addVerdict('c');
  expect(await rowsAt(24)).toBe(first + 2);
});

it('does not take a piece that it may not read for a damaged one', async () => {
  const s3 = await listen((_, __, response) => response.writeHead(403).end('<Error><Code>AccessDenied</Code></Error>'));
  onTestFinished(s3.close);
  vi.stubEnv('AWS_ENDPOINT_URL_S3', s3.url);
  await expect(withStore('s3://kept', (store) => faultOf(store, 'tables/a.jsonl.gz', 1))).rejects.toMatchObject({
    name: 'AccessDenied',
  });
});

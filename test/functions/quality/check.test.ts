import { expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeArchive } from '../../../cli/synthetic/archive.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { DAY, HOUR, parseTime, toIso } from '../../../functions/platform/time.js';
import { check } from '../../../functions/quality/handler.js';
import { scratchFolder, testServices } from '../../support/services.js';

const noon = parseTime('2026-03-01T12');
const healthy = tinyVisits()[0]!;
const visit = (probe_asn: number, time: number, arrival: number, url = healthy.url) => ({
  ...healthy,
  probe: { ...healthy.probe, probe_asn },
  sessionStart: time,
  url,
  time,
  arrival,
});
const burst = (asn: number, size: number) =>
  Array.from({ length: size }, (_, index) =>
    visit(asn, noon + (index % 60), noon + 90, `https://news.example/${index}`),
  );

const folder = scratchFolder();
await writeArchive(folder, [
  ...burst(1, 200),
  ...burst(2, 199),
  visit(3, noon + 1800, noon),
  visit(4, noon + 1799, noon),
  visit(5, noon - 7200, noon),
  visit(6, noon - 7199, noon),
  visit(7, noon - 3000 * DAY, noon),
  visit(8, noon + 3000 * DAY, noon),
]);
const services = await testServices({ paths: [folder] });
const scope = { from: toIso(noon), to: toIso(noon + HOUR) };
await runWindow(services, { ...scope, tiers: [1] });
await check.run({ scope }, services);
const findings = () =>
  services.db.query<any>('SELECT * EXCEPT (row_version) FROM faulty_measurements FINAL ORDER BY probe_asn');

it('flags bursts and wrong clocks by arrival, and records a late upload without excluding it', async () => {
  expect(
    (await findings()).map(({ probe_asn, type, is_excluded, measurement_ids }) => [
      probe_asn,
      type,
      is_excluded,
      measurement_ids.length,
    ]),
  ).toEqual([
    [1, 'volume', 1, 200],
    [3, 'time_inconsistency_future', 1, 1],
    [5, 'time_inconsistency_past', 0, 1],
    [7, 'time_inconsistency_past', 1, 1],
    [8, 'time_inconsistency_future', 1, 1],
  ]);
});

it("gives details under OONI's keys", async () => {
  const [volume, , late] = (await findings()).map(({ details }) => JSON.parse(details));
  expect(volume).toMatchObject({ start_time: toIso(noon), end_time: toIso(noon + 60), total: 200, threshold: 200 });
  expect(late).toMatchObject({ diff_seconds: -7200, threshold: 7200, uid_timestamp: toIso(noon) });
});

it('writes the same rows when it runs again, and withdraws a finding that an earlier copy refutes', async () => {
  const before = await findings();
  expect(await check.run({ scope }, services)).toMatchObject({ hours: 0 });
  await services.db.command('TRUNCATE TABLE ledger_steps');
  await check.run({ scope }, services);
  expect(await findings()).toEqual(before);

  await writeArchive(folder, [visit(5, noon - 7200, noon - 7190)]);
  await runWindow(services, { tiers: [1] });
  await check.run({ scope: {} }, services);
  expect(await findings()).toEqual(before.filter(({ probe_asn }) => probe_asn !== 5));
});

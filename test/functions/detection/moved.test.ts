import { expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { addressOf, rawMeasurement, type Visit } from '../../../cli/synthetic/measurement.js';
import { DAY, HOUR, parseTime } from '../../../functions/platform/time.js';
import { listEvents } from '../../../functions/queries/events.js';
import { jsonl, writeTree } from '../../support/archives.js';
import { scratchFolder, testServices } from '../../support/services.js';

const END = parseTime('2026-03-09T12');
const FORGED = '192.88.99.250';
const visitsOf = (probe_cc: string, endsAt: number): Visit[] =>
  tinyVisits({ endsAt })
    .filter(({ url }) => url.includes('weather'))
    .map((visit) => ({
      ...visit,
      url: `https://site-${probe_cc.toLowerCase()}.example/`,
      probe: { ...visit.probe, probe_cc },
    }));

/** The probe is sent to an address that times out, while the control loads the site at a new one. */
function sentTo(visit: Visit, address: string, worksForControl: boolean): object {
  const moved = { ...visit, moved: true, outcome: 'tcp_timeout' } as const;
  const { test_keys, ...rest } = rawMeasurement(moved) as any;
  const keys = JSON.parse(JSON.stringify({ ...test_keys, control: null }).replaceAll(addressOf(moved), address));
  const failure = worksForControl ? null : 'generic_timeout_error';
  test_keys.control.tcp_connect[`${address}:443`] = { status: worksForControl, failure };
  return { ...rest, test_keys: { ...keys, control: test_keys.control } };
}

it("takes a site's old, dead address for no block, unlike a forged one or an old one that still works elsewhere", async () => {
  const [before, after] = [END - DAY, END + 4 * HOUR];
  const forger = visitsOf('XB', before)
    .slice(0, 3)
    .map((visit) => ({ ...visit, probe: { ...visit.probe, name: `forger/${visit.time}` }, time: visit.time + 90 }))
    .map((visit) => JSON.parse(JSON.stringify(rawMeasurement(visit)).replaceAll(addressOf(visit), FORGED)));
  const measurements = [
    ...['XA', 'XB', 'XC'].flatMap((code) => visitsOf(code, before).map(rawMeasurement)),
    ...forger,
    ...visitsOf('XA', after).map((visit) => sentTo(visit, addressOf(visit), false)),
    ...visitsOf('XB', after).map((visit) => sentTo(visit, FORGED, false)),
    ...visitsOf('XC', after).map((visit) => sentTo(visit, addressOf(visit), true)),
  ];
  const services = await testServices({ paths: [writeTree(scratchFolder(), { 'all.jsonl': jsonl(measurements) })] });
  await runWindow(services);
  const events = await listEvents(services.db, { kinds: ['blocking', 'suspected', 'standing'] });
  expect(events.map(({ probe_cc, kind }) => `${probe_cc} ${kind}`).sort()).toEqual(['XB blocking', 'XC blocking']);
});

// Whatever its test, and however it was set aside, a measurement is in no figure.
import { expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { writeArchive } from '../../../cli/synthetic/archive.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { rawMeasurement } from '../../../cli/synthetic/measurement.js';
import { createApp } from '../../../functions/api/app.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, DAY, HOUR, parseTime, toIso } from '../../../functions/platform/time.js';
import { countExcluded, exclude, probeOf, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { jsonlGz, rawKey, writeTree } from '../../support/archives.js';
import { connect, measurement } from '../../support/measurements.js';
import { scratchFolder, testServices } from '../../support/services.js';

const END = parseTime('2026-03-09T12');
const UPLOAD = rawKey('2026030911', { cc: 'XZ' });
const honest = tinyVisits({ endsAt: END });
const stranger = { probe_cc: 'XA', probe_asn: 'AS64511', software_version: '0.0.1', probe_id: 'a-strangers-probe' };
const clockOf = (time: number) => toIso(time).slice(0, 19).replace('T', ' ');

/** One measurement with a verdict, one with several, one with observations alone, and one with nothing. */
function oneOfEachKind(time: number, more: object = {}) {
  const common = { ...stranger, measurement_start_time: clockOf(time), test_start_time: clockOf(time), ...more };
  return [
    { ...rawMeasurement({ ...honest.at(-3)!, outcome: 'ok' }), ...common },
    measurement('telegram', { tcp_connect: [connect('149.154.175.50', 443)] }, common),
    measurement('http_invalid_request_line', { sent: ['A'], received: ['B'] }, common),
    measurement('ndt', {}, common),
  ].map((raw) => ({ ...raw, measurement_uid: `${raw.test_name}-${time}` }));
}

async function worldWith(files: Record<string, Buffer> = {}) {
  const folder = writeTree(scratchFolder(), files);
  await writeArchive(folder, honest);
  const services = await testServices({ paths: [folder], now: () => END + HOUR });
  await runWindow(services);
  return services;
}

const PATHS = [
  ...['global_overview', 'global_overview_by_month', 'countries', 'country_overview?probe_cc=XA', 'networks'].map(
    (name) => `_/${name}`,
  ),
  ...['countries', 'middleboxes', 'countries/XA/findings'].map((name) => `v1/${name}`),
  ...[
    'aggregation?axis_x=test_name',
    'aggregation/observations?group_by=test_name',
    'observations?probe_asn=64511',
    'measurements?probe_asn=64511',
    'analysis?probe_asn=64511',
    'series?by=probe_asn&probe_cc=XA',
  ].map((path) => `v1/${path}&since=2026-03-01&until=2026-03-20`),
];

async function figuresOf(services: Services) {
  const app = createApp(services);
  const figures: Record<string, unknown> = {
    fastpath: await services.db.query('SELECT test_name, count() AS n FROM fastpath GROUP BY ALL ORDER BY ALL'),
    cell_state: await services.db.query('SELECT sum(n_measurements) AS n FROM cell_state'),
  };
  for (const path of PATHS) {
    const reply = await app.request(`/api/${path}`);
    expect(reply.status, path).toBe(200);
    figures[path] = await reply.json();
  }
  const ignored = ['db_stats', 'query_time', 'n_set_aside'];
  return JSON.parse(JSON.stringify(figures, (key, value) => (ignored.includes(key) ? undefined : value)));
}

const truth = await figuresOf(await worldWith());
const tainted = await worldWith({ [UPLOAD]: jsonlGz(oneOfEachKind(END - 600)) });

it('counts them until they are set aside', async () => {
  const figures = await figuresOf(tainted);
  for (const name in truth) expect(figures[name], name).not.toEqual(truth[name]);
});

it.each([
  ['network', '64511'],
  ['release', '0.0.1'],
  ['probe', `ndt-${END - 600}`],
  ['object', UPLOAD],
] as const)('leaves the measurements of an excluded %s in no figure', async (subject, named) => {
  const { db } = tainted;
  const value = subject === 'probe' ? (await probeOf(db, named))!.value : named;
  const id = await exclude(db, { subject, value, range: ALL_TIME, reason: 'forged' }, END);
  const [count, figures] = [await countExcluded(db, id, ALL_TIME), await figuresOf(tainted)];
  await withdrawExclusion(db, id, END);
  expect([count, figures]).toEqual([4, truth]);
});

it('leaves what is flagged in no figure', async () => {
  const burst = Array.from({ length: 220 }, (_, at) =>
    oneOfEachKind(END - 600, { probe_id: `flood-name-${at}`, test_runtime: at }).map((raw) => ({
      ...raw,
      measurement_uid: raw.measurement_uid + at,
    })),
  );
  const ahead = [2 * HOUR, 20 * HOUR, 30 * HOUR, 400 * DAY].flatMap((lead) => oneOfEachKind(END + lead));
  const services = await worldWith({
    [UPLOAD]: jsonlGz([...burst.flat(), ...ahead]),
    'loose.jsonl.gz': jsonlGz(oneOfEachKind(END + 5 * HOUR)),
  });
  expect(await figuresOf(services)).toEqual(truth);
});

// What an uploader can and cannot do to the record, from raw objects to the API.
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { runWindow } from '../../../cli/local/pipeline.js';
import { tinyVisits } from '../../../cli/synthetic/demo-world.js';
import { addressOf, INJECTED_ADDRESS, rawMeasurement, uidOf, type Visit } from '../../../cli/synthetic/measurement.js';
import { writeArchive } from '../../../cli/synthetic/archive.js';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { createApp } from '../../../functions/api/app.js';
import type { Services } from '../../../functions/platform/services.js';
import { ALL_TIME, DAY, HOUR, parseTime, toIso } from '../../../functions/platform/time.js';
import { exclude, withdrawExclusion } from '../../../functions/queries/exclusions.js';
import { INTERFERENCE } from '../../../rules/verdicts.js';
import { jsonlGz, rawKey, tarOf, writeTree } from '../../support/archives.js';
import { SCALE } from '../../support/scale.js';
import { scratchFolder, testServices } from '../../support/services.js';

const END = parseTime('2026-03-09T12');
const UPLOAD = rawKey('2026030912', { cc: 'XZ' });
const OUTCOMES = [
  'ok',
  'dns_injection',
  'dns_nxdomain',
  'tcp_timeout',
  'tls_reset',
  'tls_timeout',
  'site_down',
] as const;

/** A block of one site, beside a few failures of every kind, some of them with no control. */
const honest = tinyVisits({ endsAt: END }).map((visit, at): Visit =>
  visit.url.includes('weather') && at % 5 === 0
    ? { ...visit, outcome: OUTCOMES[at % 7]!, moved: at % 2 === 0, controlFailed: at % 4 === 0 }
    : visit,
);

async function worldWith(files: Record<string, Buffer> = {}) {
  const folder = writeTree(scratchFolder(), files);
  await writeArchive(folder, honest);
  const services = await testServices({ paths: [folder], now: () => END + HOUR });
  await runWindow(services);
  return services;
}

const get = async (services: Services, path: string): Promise<any> => {
  const reply = await createApp(services).request(`/api/v1/${path}`);
  expect(reply.status, path).toBe(200);
  return reply.json();
};

/** Every block, event and count that is served of the honest days, less what tells how it was made. */
async function figuresOf(services: Services) {
  const range = 'since=2026-03-09&until=2026-03-10';
  const paths = [
    ...['blocks?', 'events?', 'analysis?count=true&limit=1&', 'measurements?limit=20&', 'aggregation?axis_x=probe_cc&'],
    ...['aggregation/analysis?', 'aggregation/observations?', 'aggregation/observations/ctrl?hostname=news.example&'],
    ...['cells?probe_cc=XA&', 'series?by=probe_cc&target=news.example&', 'series?by=probe_asn&probe_cc=XA&'],
    ...['country', 'target', 'network', 'mechanism'].map((by) => `countries/XA/findings?group_by=${by}&`),
    'countries/XA/blocked?',
  ];
  const figures: Record<string, unknown> = { countries: await get(services, 'countries') };
  for (const path of paths) figures[path] = await get(services, path + range);
  const ignored = ['db_stats', 'query_time', 'n_set_aside'];
  return JSON.parse(JSON.stringify(figures, (key, value) => (ignored.includes(key) ? undefined : value)));
}

const verdictsOf = async ({ db }: Services, visits: Visit[]) =>
  db.query(
    `SELECT measurement_uid, verdict, mechanism FROM analysis_web_measurement FINAL
     WHERE measurement_uid IN {uids:Array(String)} ORDER BY measurement_uid`,
    { uids: visits.map(uidOf) },
  );

/** Variants of honest measurements, under honest names and new ones, whose probes and controls say whatever suits. */
function forgeries(seed: number): object[] {
  const random = seededRandom(seed);
  const { pick } = random;
  const flooded = pick(honest.filter(({ outcome }) => outcome === 'tls_reset'));
  return Array.from({ length: 500 }, (_, at) => {
    const isFlood = at < 220;
    const model = isFlood ? flooded : pick(honest);
    const stranger = { probe_cc: pick(['XA', 'XB', 'XC', 'XD']), probe_asn: 64496 + (at % 9), name: `stranger/${at}` };
    const visit: Visit = {
      ...model,
      probe: isFlood ? { ...model.probe, name: stranger.name } : pick([model.probe, { ...model.probe, ...stranger }]),
      outcome: isFlood ? 'ok' : pick(OUTCOMES),
      time: model.time + (at % 50 === 49 ? random.between(1, 4000) * DAY : 0),
      moved: pick([true, false]),
      arrival: END + 60 + at,
    };
    const raw: any = { ...rawMeasurement(visit), test_runtime: 2 + at };
    const lie = pick([addressOf(visit), INJECTED_ADDRESS, '2001:db8::1']);
    return JSON.parse(JSON.stringify(raw).replaceAll(addressOf(visit), lie));
  });
}

const original = await worldWith();
const truth = await figuresOf(original);

it.each(Array.from({ length: SCALE }, (_, seed) => seed + 1))(
  'an upload changes no verdict that has a control of its own, and nothing at all once excluded (seed %i)',
  async (seed) => {
    expect((await get(original, 'events')).results).toMatchObject([{ kind: 'blocking', targets: ['news.example'] }]);
    const services = await worldWith({ [UPLOAD]: jsonlGz([...forgeries(seed), rawMeasurement(honest.at(-3)!)]) });
    const controlled = honest.filter(({ controlFailed }) => !controlFailed);
    const expected: any[] = await verdictsOf(original, controlled);
    expect(expected.filter(({ verdict }) => INTERFERENCE.includes(verdict)).length).toBeGreaterThan(36);
    expect(await verdictsOf(services, controlled)).toEqual(expected);
    const tainted = await figuresOf(services);
    expect(tainted).not.toEqual(truth);

    const id = await exclude(services.db, { subject: 'object', value: UPLOAD, range: ALL_TIME, reason: 'forged' }, END);
    await runWindow(services);
    expect(await verdictsOf(services, honest)).toEqual(await verdictsOf(original, honest));
    expect(await figuresOf(services)).toEqual(truth);

    if (seed > 1) return;
    await withdrawExclusion(services.db, id, END);
    await runWindow(services);
    expect(await figuresOf(services)).toEqual(tainted);
  },
  300_000,
);

describe('posts that speak of other posts, and of other times', async () => {
  const witness = honest.findLast(({ outcome }) => outcome === 'dns_injection')!;
  const post = (second: number, change: object, envelope: object = {}) => {
    const visit: Visit = { ...witness, outcome: 'ok', time: witness.time - second, arrival: END + second };
    const body = JSON.stringify({ format: 'json', content: { ...rawMeasurement(visit), ...change }, ...envelope });
    return { uid: uidOf(visit), body };
  };
  const thief = post(1, { measurement_uid: uidOf(witness), is_verified: 't' });
  const [verified, failed] = [post(2, {}, { is_verified: 't' }), post(3, {}, { is_verified: 'f' })];
  const months = Array.from({ length: 500 }, (_, at) =>
    post(10 + at, { measurement_start_time: toIso(END + (at % 2 ? -1 : 1) * (7 + at) * 31 * DAY) }),
  );
  const flood = Array.from({ length: 300 }, (_, at) =>
    post(1000 + at, { measurement_start_time: toIso(END - 30), probe_id: `flood-name-${at}` }),
  );
  const tomorrow = post(5, { measurement_start_time: toIso(END + DAY) });
  const posts = [thief, verified, failed, tomorrow, ...months, ...flood];
  const services = await worldWith({
    [rawKey('2026030912', { cc: 'XA', ending: '7.tar.gz' })]: gzipSync(
      await tarOf(Object.fromEntries(posts.map(({ uid, body }) => [`${uid}.post`, body]))),
    ),
    [UPLOAD]: jsonlGz([JSON.parse(post(4, { measurement_uid: uidOf(witness) }).body).content]),
    'loose.jsonl.gz': jsonlGz(
      ['1999', '2050'].map((year) => ({
        ...JSON.parse(thief.body).content,
        measurement_uid: null,
        measurement_start_time: `${year}-01-01 00:00:00`,
      })),
    ),
  });
  const { db } = services;

  it("leave a witness's uid to the witness, and arrive when the collector says", async () => {
    const uid = uidOf(witness);
    expect(await get(services, `measurements/${uid}/explanation`)).toMatchObject({
      judgments: [{ verdict: 'likely_blocked' }],
    });
    expect(await get(services, `raw_measurement?measurement_uid=${uid}`)).toMatchObject({
      test_keys: { blocking: 'dns' },
    });
    expect(await get(services, `raw_measurement?measurement_uid=${thief.uid}`)).toMatchObject({
      measurement_uid: thief.uid,
    });
    expect(
      await db.query(
        'SELECT arrival_time FROM measurements FINAL WHERE measurement_uid IN {uids:Array(String)} ORDER BY 1',
        { uids: [uid, thief.uid] },
      ),
    ).toEqual([witness.time + 2, END, END + 1].map((time) => ({ arrival_time: toIso(time) })));
  });

  it('are verified only by their envelope', async () => {
    const statuses = [];
    for (const { uid } of [thief, verified, failed])
      statuses.push((await get(services, `measurement_meta?measurement_uid=${uid}`)).verification_status);
    expect(statuses).toEqual(['unverified', 'verified', 'failed']);
  });

  it('make no partition with an impossible date, and are flagged or rejected for it', async () => {
    expect(await db.query('SELECT DISTINCT toYYYYMM(measurement_start_time) AS month FROM obs_web')).toEqual([
      { month: 202603 },
    ]);
    expect(
      await db.query("SELECT count() AS n FROM faulty_measurements FINAL WHERE is_excluded AND type LIKE 'time%'"),
    ).toEqual([{ n: 501 }]);
    expect(await db.query('SELECT cause, count() AS n FROM rejected_input FINAL GROUP BY cause')).toEqual([
      { cause: 'impossible_start_time', n: 2 },
    ]);
  });

  it('are in no count once flagged, though nobody excluded them', async () => {
    const { results } = await get(services, 'countries/XA/findings?group_by=country&since=2026-03-09&until=2026-03-10');
    expect(results).toMatchObject([{ n_measurements: honest.length + 4, n_set_aside: 800 }]);
    expect((await get(services, 'events')).results).toMatchObject([
      { status: 'ongoing', n_failed: 36, n_measurements: 36 + 4, last_measured_at: toIso(honest.at(-3)!.time) },
    ]);
    expect((await get(services, `measurements/${flood[0]!.uid}/explanation`)).remark).toMatch(/set aside/);
  });
});

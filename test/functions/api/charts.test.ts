import { range } from 'es-toolkit';
import { expect, it } from 'vitest';
import { addRows, END } from '../../../bench/judged-rows.js';
import { createApp } from '../../../functions/api/app.js';
import { RANKED_JUDGMENTS } from '../../../functions/api/chart-rows.js';
import { buildVotes } from '../../../functions/detection/votes/build.js';
import { checksumHours } from '../../../functions/ledger/hours.js';
import { DAY, HOUR, toIso } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { eventOf } from '../../../functions/queries/events-summary.js';
import { testServices } from '../../support/services.js';

const services = await testServices();
const { db } = services;
const day = { from: END - DAY, to: END };
const PAGE = 'https://page.example/a';

/** One measurement in each of three sessions, in the afternoon. */
const measured = (probe_cc: string, probe_asn: number, domain: string, outcome: object) =>
  range(3).map((at) => ({
    ...{ probe_cc, probe_asn, domain, input: `https://${domain}/a`, test_name: 'web_connectivity', row_version: 1 },
    ...{ measurement_uid: `${probe_asn} ${domain} ${at}`, session_id: `${probe_asn} ${at}`, dns_ok: 1, tcp_ok: 1 },
    measurement_start_time: toIso(day.from + (13 + at) * HOUR),
    ...outcome,
  }));
const block = (block_id: string, fields: object, started_at = toIso(day.from - DAY)) => ({
  ...{ block_id, event_id: block_id, kind: 'blocking', layers: ['tls'], last_measured_at: toIso(END) },
  ...{ started_at, interval_starts: [started_at], ...fields },
});
const works = (fetch_ms: number) => ({ tls_ok: 1, http_ok: 1, handshake_ms: fetch_ms / 4, fetch_ms });

await db.insert('analysis_web_measurement', [
  ...[64496, 64497].flatMap((asn) => measured('XA', asn, 'page.example', { tls_blocked: 0.9 })),
  ...measured('XA', 64498, 'abroad.example', works(400)),
  ...measured('AB', 64499, 'slow.example', works(60_000)),
  ...range(9).flatMap((at) => measured('AB', 64499, `quick${at}.example`, works(400))),
]);
await checksumHours(db, day);
await buildVotes(services, day);
await db.insert('folded_blocks', [
  block('XA-page', { probe_cc: 'XA', probe_asn: 64496, target: 'page.example', input: PAGE }),
  block('XA-site', { probe_cc: 'XA', probe_asn: 64497, target: 'page.example' }),
  block('XB-abroad', { probe_cc: 'XB', probe_asn: 64498, target: 'abroad.example' }),
  block(
    'AB-slow',
    { probe_cc: 'AB', probe_asn: 64499, target: 'slow.example', failure: 'slow' },
    toIso(day.from + 12 * HOUR),
  ),
]);
await db.insert('folded_events', [eventOf((await listBlocks(db, { event_ids: ['XA-page'] })) as any)]);

const api = createApp({ ...services, now: () => END });
async function totals(query: string) {
  const response = await api.request(`/api/v1/series?since=${toIso(day.from)}&until=${toIso(END)}&${query}`);
  return ((await response.json()) as any).totals;
}

it('calls a page blocked on a network that blocks its whole site', async () => {
  expect(await totals('by=probe_asn&event_id=XA-page')).toMatchObject([
    { probe_asn: 64496, state: 'blocked' },
    { probe_asn: 64497, state: 'blocked' },
  ]);
});

it("counts a network's block in a country where it measured nothing in the range", async () => {
  expect(await totals('probe_asn=64498')).toMatchObject([{ target: 'abroad.example', n_blocks: 1 }]);
});

it('charts a throttling that began in the range first, among more rows than are ranked', async () => {
  await addRows(db, day, 1.2 * RANKED_JUDGMENTS, { only_country: 1 });
  const [first] = await totals('probe_cc=AB&top=3&witness=false');
  expect(first).toMatchObject({ target: 'slow.example', n_blocks: 1, n_blocked: 0, n_slow: 3 });
});

// Claims about time, and about whose failures an event explains, on rows that are put straight into tiers 3 to 5.
import { expect, it } from 'vitest';
import { Conditions } from '../../../functions/api/conditions.js';
import { readObservers } from '../../../functions/api/observers.js';
import { readContent } from '../../../functions/api/report/content.js';
import { writeBlocks } from '../../../functions/detection/rollup/blocks.js';
import { summariseEvents } from '../../../functions/detection/rollup/events.js';
import { DAY, HOUR, parseTime, toIso } from '../../../functions/platform/time.js';
import { listBlocks } from '../../../functions/queries/blocks.js';
import { chooseEvents } from '../../../functions/queries/events-chosen.js';
import { testServices } from '../../support/services.js';

const { db } = await testServices();
const [MARCH, MAY] = [parseTime('2026-03-01'), parseTime('2026-05-01')];
const NEWEST = MAY + 10 * HOUR;

const record = (block_id: string, probe_cc: string, changes: object) => ({
  ...{ block_id, probe_cc, event_id: probe_cc, kind: 'blocking', failure: 'blocked', target: block_id, probe_asn: 1 },
  ...{ day: MARCH, starts: [MARCH], ends: [], layers: ['tls'], has_onset: true, ...changes },
});
const records = [
  record('freed.example', 'XA', { ends: [MARCH + DAY], end_detected_at: MARCH + 2 * DAY }),
  record('forgotten.example', 'XA', {}),
  record('defect.example', 'XB', { kind: 'probe_defect' }),
  record('silence', 'XC', { kind: 'shutdown', failure: 'silent', target: '', day: MAY, starts: [MAY] }),
  record('resolved.example', 'XD', { kind: 'resolver_fault', layers: ['dns'], resolvers: [2] }),
];
await db.insert('event_detector_blocks', records);
const votes: [probe_cc: string, target: string, hour: number, vote: string, layer: string, resolver_asn: number][] = [
  ['XA', 'freed.example', MARCH, 'blocked', 'tls', 1],
  ['XA', 'forgotten.example', MARCH, 'blocked', 'tls', 1],
  ['XB', 'defect.example', MARCH, 'blocked', 'tls', 1],
  ['XB', 'defect.example', MAY, 'ok', '', 1],
  ['XD', 'resolved.example', MARCH, 'blocked', 'dns', 2],
  ['XD', 'resolved.example', MARCH, 'blocked', 'tls', 1],
];
await db.command(
  `INSERT INTO votes (probe_cc, probe_asn, target, target_id, hour, vote, layer, resolver_asn, observer, n_measurements, n_blocked)
  SELECT v.1, 1, v.2, cityHash64(v.2), v.3, v.4, v.5, v.6, cityHash64(v), 1, v.4 = 'blocked'
  FROM (SELECT arrayJoin(JSONExtract({votes:String}, 'Array(Tuple(String, String, UInt32, String, String, UInt32))')) AS v)`,
  { votes: JSON.stringify(votes) },
);
await db.insert('ledger_votes', [{ hour: NEWEST, n_votes: 1, n_sources: 1 }]);
await writeBlocks(
  db,
  records.map(({ probe_cc, block_id }) => ({ code: probe_cc, block_id })),
  1,
);
await summariseEvents(db, 1);

it('an event that has ended is not listed as ongoing for a block that nobody measures', async () => {
  const listed = (status: string) => chooseEvents(db, { targets: ['forgotten.example'], statuses: [status] });
  expect(await listed('ongoing')).toEqual([]);
  expect(await listed('unmeasured')).toMatchObject([{ whole: { status: 'ended' } }]);
});

it('a silence that goes on is last measured in the newest hour of data', async () => {
  expect(await listBlocks(db, { kinds: ['shutdown'] })).toMatchObject([{ last_measured_at: toIso(NEWEST) }]);
});

it('a report cites a defect that nothing ended only in the period in which it was seen', async () => {
  const cited = async (from: number) =>
    (await readContent(db, { probe_cc: 'XB', range: { from, to: from + 30 * DAY } })).explained;
  expect(await cited(MARCH)).toHaveLength(1);
  expect(await cited(MAY)).toEqual([]);
});

it("a chart explains by a resolver's fault the same failures that its block counts", async () => {
  const places = new Conditions().equal({ probe_cc: 'XD' });
  const chart = { where: places.copy(), places, range: { from: MARCH, to: MAY }, key: 'probe_cc', keys: ['XD'] };
  expect(await listBlocks(db, { countries: ['XD'] })).toMatchObject([{ n_failed: 2, n_own: 1 }]);
  expect(await readObservers(db, { ...chart, grains: ['all'], defects: [] })).toMatchObject([
    { n_observers: 2, explained_share: 0.5, blocked_share: 0.5 },
  ]);
});

import { expect, test } from 'vitest';
import { seededRandom } from '../../../cli/synthetic/random.js';
import { sql } from '../../../functions/platform/assets.js';
import { groupBy } from '../../../functions/platform/collections.js';
import { fromIso, HOUR, toIso } from '../../../functions/platform/time.js';
import { eventOf, eventOfTallies } from '../../../functions/queries/events-summary.js';
import { type BlockFacts, type Tally, tallyOf } from '../../../functions/queries/events-tally.js';
import { DETECTION } from '../../../rules/detection.js';
import { testServices } from '../../support/services.js';

test('an event is the same whichever of its blocks the database sums up', async () => {
  const { db } = await testServices();
  const { between, chance, pick } = seededRandom(11);
  const time = () => toIso(fromIso('2025-06-01') + between(0, 99) * HOUR);
  const blocksOf = (event: number): BlockFacts[] => {
    const [kind, endedShare, inputs] = [
      pick(['blocking', 'shutdown']),
      pick([0, 0.8, 1]),
      pick([
        ['', '/a'],
        ['/a', '/b'],
      ]),
    ];
    return Array.from({ length: between(1, 25) }, (_, index) => {
      const [block_id, site, isEnded] = [`${event}-${index}`, pick(['a.example', 'b.example']), chance(endedShare)];
      return {
        ...{ block_id, event_id: `e${event}`, kind, probe_cc: 'XA', probe_asn: between(1, 4), site, service: site },
        ...{ target: pick([site, `www.${site}`]), input: pick(inputs), has_onset: true, is_national: chance(0.1) },
        ...{ mechanism: pick(['', 'tls.timeout', 'http.blockpage']), layers: pick([[], ['tls'], ['dns', 'tcp']]) },
        ...{ categories: pick([[], ['NEWS'], ['GRP', 'COMT']]), started_at: time(), detected_at: time() },
        ...{ last_detected_at: time(), last_blocked_at: time(), last_measured_at: time() },
        ...{ ended_at: isEnded ? time() : null, end_detected_at: isEnded ? time() : null },
        ...{ interval_starts: Array.from({ length: between(1, 3) }, time), interval_ends: [] },
        ...{ n_measurements: between(9, 20), n_blocked: 0, n_failed: between(0, 9), n_observers: between(1, 9) },
        ...{ n_before: between(5, 50), n_failed_before: between(0, 5) },
        ...{
          witness_before: pick(['', `b${block_id}`]),
          witness_during: `d${block_id}`,
          witness_after: `a${block_id}`,
        },
      };
    });
  };
  const blocks = Array.from({ length: 200 }, (_, event) => blocksOf(event)).flat();
  await db.insert('folded_blocks', blocks);
  const events = groupBy(blocks, ({ event_id }) => event_id);
  const expected = new Map([...events].map(([event_id, own]) => [event_id, eventOf(own)]));
  expect(new Set([...expected.values()].map(({ status }) => status)).size).toBe(2);

  for (const share of [0, 0.3]) {
    const recounted = blocks.filter(() => chance(share));
    const others = await db.query<Tally>(sql('detection/tally_blocks'), {
      ...{ countries: ['XA'], event_ids: [...events.keys()], witnesses: DETECTION.events.witnesses },
      ids: recounted.map(({ block_id }) => block_id),
    });
    const tallies = groupBy([...recounted.map(tallyOf), ...others], ({ event_id }) => event_id);
    expect(new Map([...tallies].map(([event_id, own]) => [event_id, eventOfTallies(own)]))).toEqual(expected);
  }
});

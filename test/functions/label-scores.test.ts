import { expect, it } from 'vitest';
import { reweighted } from '../../cli/evaluate/weights.js';
import { fromIso, HOUR } from '../../functions/platform/time.js';
import { scoreAgainstLabels, scoreLabel } from '../../functions/queries/label-scores.js';

const started_at = '2026-03-02T05:00:00Z';
const onset = fromIso(started_at);
const label: any = {
  ...{ event_class: 'true_event', event_kind: 'blocking', probe_cc: 'XA', asn_scope: [1], target_set: ['t.me'] },
  ...{ test_names: [], onset_earliest: onset, onset_latest: onset, resolution_latest: onset + 3 * HOUR },
};
const event = { event_id: 'a', kind: 'blocking', probe_cc: 'XA', started_at, sites: [], targets: ['t.me'], asns: [1] };
const denied = { event_class: 'false_positive_event' };

it.each([
  ['the same block', {}, {}, 'found'],
  ['its app, on another network', {}, { targets: ['telegram/web'], asns: [2] }, 'found'],
  ['what only a reviewer made a block', {}, { detected_kind: 'suspected' }, 'missed'],
  ['a retracted event', {}, { status: 'retracted' }, 'missed'],
  ['a block of days later', {}, { started_at: '2026-03-05T00:00:00Z' }, 'missed'],
  ['a block, for a shutdown', { event_kind: 'shutdown', target_set: [] }, {}, 'missed'],
  ['a standing block, for one', { event_kind: 'standing' }, { kind: 'standing' }, 'found'],
  ['what is denied', denied, {}, 'false alert'],
  ['what is denied, as an outage', denied, { kind: 'site_down' }, 'avoided'],
  ['another network than the denied one', denied, { asns: [2] }, 'avoided'],
  ['a block soon after the denied one', denied, { started_at: '2026-03-02T12:00:00Z' }, 'avoided'],
  ['what is disputed', { event_class: 'disputed' }, {}, 'disputed'],
])('scores %s', (_, ofLabel, ofEvent, result) => {
  expect(scoreLabel({ ...label, ...ofLabel }, [{ ...event, ...ofEvent }]).result).toBe(result);
});

it('counts each result', () => {
  const { totals } = scoreAgainstLabels([event], [label, { ...label, probe_cc: 'XB' }, { ...label, ...denied }]);
  expect(totals).toEqual({ found: 1, missed: 1, 'false alert': 1, avoided: 0, disputed: 0 });
});

it('weighs a label by its population over all that were adjudicated there, whichever draw they came from', () => {
  const draw = (population_estimate: number, frame_start = 'July') => ({
    strata: { quiet: { predicate: 'p', frame_start, frame_end: '', population_estimate } },
  });
  const from = (sampling_design_id: string, label = 'ok') => ({
    ...{ label, sampling_design_id, sampling_stratum: 'quiet', sampling_weight: 7 },
  });
  const labels = [from('a'), from('a'), from('b'), from('b', 'unusable'), from('c'), from('constructor')];
  const weighed = reweighted(labels, { a: draw(800), b: draw(1000), c: draw(50, 'August') });
  expect(weighed.map(({ sampling_weight }) => sampling_weight)).toEqual([300, 300, 300, 7, 50, 7]);
});

import { expect, test } from 'vitest';
import { inputOf } from '../../../../bench/scorecard/model.js';
import { beginDay } from '../../../../functions/detection/model/baseline.js';
import { pack, unpack } from '../../../../functions/detection/model/checkpoint.js';
import { type Country, newCountry } from '../../../../functions/detection/model/country.js';
import { takeVote } from '../../../../functions/detection/model/intake.js';
import { DAY, HOUR } from '../../../../functions/platform/time.js';
import { A, B, hostOf, START, visit } from '../../../support/model.js';

// Scores are sums over these places, and another order can round a tie the other way.
test('a network goes through its places in the same order after a checkpoint as in one pass', () => {
  const visits = [
    visit(START, A, 'ok', { probe_asn: 64500 }),
    visit(START + HOUR, B, 'ok', { probe_asn: 64501 }),
    visit(START + 2 * HOUR, A, 'ok', { probe_asn: 64501 }),
  ];
  const country = newCountry('XA');
  for (const vote of inputOf({ visits, loads: [{ from: START, to: START + DAY }] }).votes.get('XA')!)
    takeVote(country, vote, START + DAY);
  const orderOnNextDay = (each: Country) => {
    beginDay(each, START + DAY, 1);
    return [...each.networks.get(64501)!.recent].map(({ site }) => site.target);
  };
  const restored = orderOnNextDay(unpack('XA', pack(country)));
  expect(restored.toSorted()).toEqual([hostOf(A), hostOf(B)]);
  expect(orderOnNextDay(country)).toEqual(restored);
});

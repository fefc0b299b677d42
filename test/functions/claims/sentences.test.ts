import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { EMPTY_TALLY } from '../../../functions/queries/block-tally.js';
import { describeEvent, describeEvidence, outsideLinksOf, titleOf } from '../../../functions/queries/claims/event.js';
import { share } from '../../../functions/queries/claims/format.js';
import { eventOf } from '../../../functions/queries/events-summary.js';
import { rhythmOf } from '../../../functions/queries/rhythm.js';
import { CENSORSHIP_KINDS, EVENT_KINDS } from '../../../rules/event-kinds.js';
import { serviceOf } from '../../../rules/services.js';
import { siteOf } from '../../../rules/targets.js';

const ONSET = '2023-11-08T08:00:00Z';
const LATER = '2023-11-10T12:00:00Z';

/** A block that took all of 20 measurements, but for the changes. */
function block(target: string, changes: object = {}): any {
  return {
    ...EMPTY_TALLY,
    ...{ block_id: target, event_id: 'e', kind: 'blocking', failure: 'blocked', probe_cc: 'KE', probe_asn: 64496 },
    ...{ target, site: siteOf(target), service: serviceOf(target), input: '', categories: [], cause: '' },
    ...{ started_at: ONSET, interval_starts: [ONSET], interval_ends: [], has_onset: true, ended_at: null },
    ...{ detected_at: ONSET, last_detected_at: ONSET, last_blocked_at: LATER, last_measured_at: LATER },
    ...{
      mechanism: 'tls.reset.sni',
      layers: ['tls'],
      n_measurements: 20,
      n_failed: 20,
      n_own: 20,
      n_own_observers: 20,
    },
    ...changes,
  };
}
const eventWith = (...blocks: any[]) => eventOf(blocks as any);
const sites = (count: number, changes: object = {}) =>
  Array.from({ length: count }, (_, index) =>
    block(`${'abcdefghijkl'[index]}${JSON.stringify(changes).length}.example`, changes),
  );

describe('a headline', () => {
  const news = { categories: ['NEWS'] };
  it.each([
    ['Telegram blocked in Kenya', ['telegram/dc_pool', 'telegram/web', 'web.telegram.org'].map((name) => block(name))],
    ['Telegram (web) blocked in Kenya', [block('telegram/web')]],
    ['Tor (directory authorities) blocked in Myanmar', [block('tor/or_port_dirauth', { probe_cc: 'MM' })]],
    ['WhatsApp blocked in the Philippines', [block('whatsapp/all', { probe_cc: 'PH' })]],
    [
      'x.com, z.example and 4 more blocked in Kenya',
      [...sites(4), block('z.example', { n_before: 9 }), block('x.com')],
    ],
    ['7 sites, mostly news media, blocked in Kenya', [...sites(2), ...sites(5, news)]],
    ['9 sites, including news media, blocked in Kenya', [...sites(6), ...sites(3, news)]],
    [
      'a.example and b.example blocked or slowed in Kenya',
      [block('a.example'), block('b.example', { mechanism: 'throttle' })],
    ],
    [
      'https://b.example/post and a.example blocked in Kenya',
      [block('a.example'), block('b.example', { input: 'https://b.example/post', n_before: 1 })],
    ],
  ])('is like “%s”', (title, blocks) => {
    expect(titleOf(eventWith(...blocks))).toBe(title);
  });
});

describe('a site that failed with a set', () => {
  it.each([
    ['once in a hundred', { n_measurements: 100, n_own: 1 }],
    ['twice in a hundred', { n_measurements: 100, n_own: 2 }],
    ['in its only measurement', { n_measurements: 1, n_own: 1 }],
  ])('%s is named as inferred, and not as blocked', (_, counts) => {
    const event = eventWith(block('a.example'), block('rare.example', counts));
    expect(titleOf(event)).toBe('a.example blocked in Kenya');
    expect(describeEvent(event)).toMatch(
      /1 further site \(rare.example\) failed with the rest.*not counted as blocked/,
    );
  });

  it('is shown by one failure on each of two networks', () => {
    const once = (probe_asn: number) => block('b.example', { probe_asn, n_measurements: 1, n_own: 1 });
    expect(eventWith(block('a.example'), once(1), once(2)).inferred_sites).toEqual([]);
  });

  it('makes the claim a probable one if all the set is like it', () => {
    const event = eventWith(...sites(3, { n_measurements: 1, n_own: 1 }));
    expect(`${titleOf(event)} ${describeEvent(event)}`).toMatch(/probably blocked in Kenya.*they failed together/);
  });
});

it('a block with no known start is not set against the measurements before it', () => {
  const event = eventWith(block('a.example', { kind: 'standing', has_onset: false, n_before: 8 }));
  const text = `${describeEvent(event)} ${describeEvidence(event)}`;
  expect(text).toMatch(/When it began is not known.*The 8 measurements of the 30 days before did not establish/);
  expect(text).not.toMatch(/first measured|0 of 8/);
});

it.each([
  ['tcp.timeout', true],
  ['tls.reset.sni', false],
])('sites at one provider that fail by %s may be collateral: %s', (mechanism, mayBe) => {
  const text = describeEvent(eventWith(...sites(3, { mechanism, provider: 'AS64500' })));
  expect(text.includes('The hosting provider AS64500 hosts all these sites, so they may be collateral')).toBe(mayBe);
});

it('a site that joined later has its own date', () => {
  expect(describeEvent(eventWith(block('a.example'), block('b.example', { started_at: LATER })))).toContain(
    'Failures of b.example were first seen later, at 12:00 UTC on 10 November 2023.',
  );
});

it('a list does not take the date of its first site if most were first measured later', () => {
  const standing = { kind: 'standing', has_onset: false };
  const later = ['10', '11', '12', '13'].map((day) =>
    block(`${day}.example`, { ...standing, started_at: `2023-11-${day}T00:00:00Z` }),
  );
  expect(describeEvent(eventWith(block('a.example', standing), ...later))).toContain(
    'in Kenya, the first since at least 08:00 UTC on 8 November 2023 and most since at least 00:00 UTC on 11 November 2023, through',
  );
});

it.each(EVENT_KINDS.filter((kind) => !CENSORSHIP_KINDS.includes(kind)))('%s says that it is no censorship', (kind) => {
  const event = eventWith(block('a.example', { kind }));
  expect(describeEvent(event)).toMatch(/This is not (a finding of (new )?)?censorship/);
  expect(`${titleOf(event)} ${describeEvent(event)}`).not.toMatch(/blocked/);
});

it.each([
  [true, 'country/KE', 'ke'],
  [false, 'asn/64496', 'as64496'],
])('a silence says what was seen, and links its hours elsewhere (national: %s)', (is_national, ioda, radar) => {
  const event = eventWith(block('', { kind: 'shutdown', is_national, ended_at: LATER }));
  expect(titleOf(event)).toMatch(/^Measurements stopped .*in Kenya$/);
  expect(describeEvent(event)).toContain("a block of OONI's collector");
  expect(outsideLinksOf(event).map(({ url }) => url)).toEqual([
    `https://ioda.inetintel.cc.gatech.edu/${ioda}?from=1699344000&until=1699639200`,
    `https://radar.cloudflare.com/${radar}?dateStart=2023-11-07&dateEnd=2023-11-10`,
  ]);
});

it('a share is 0% only of none, and 100% only of all', () => {
  const parts = fc.integer({ min: 1, max: 5000 }).chain((whole) => fc.tuple(fc.nat(whole), fc.constant(whole)));
  fc.assert(
    fc.property(parts, ([part, whole]) => {
      expect([share(part, whole) === '0%', share(part, whole) === '100%']).toEqual([part === 0, part === whole]);
    }),
    { seed: 1 },
  );
});

describe('a schedule', () => {
  const HOURS = Array.from({ length: 168 }, (_, hour) => hour);
  const weekOf = (failures: (hour: number, day: number) => number, n_days = 12) =>
    rhythmOf({
      n_days,
      week: [HOURS, HOURS.map((at) => failures(at % 24, Math.floor(at / 24) + 1)), HOURS.map(() => 4)],
    });
  const inExams = (hour: number, day: number) => (day < 6 && [5, 6, 7, 11, 12].includes(hour) ? 4 : 0);
  const said = (rhythm: object, probe_cc: string) =>
    describeEvent(eventWith(block('a.example', { ...rhythm, probe_cc })));

  it('may have two windows and a weekend, and is also told by the local clock', () => {
    expect(said(weekOf(inExams), 'KE')).toContain(
      '05:00–08:00 and 11:00–13:00 UTC (08:00–11:00 and 14:00–16:00 local time), Monday to Friday, the hours of work, school and exams. Within it 100 of 100 (100%) measurements failed, and at other times 0 of 572 (0%).',
    );
  });

  it('may run through midnight and the weekend, and has no local time in a country of several zones', () => {
    const nights = weekOf((hour, day) => ((hour > 21 || hour < 3) && (day === 7 || day < 5) ? 4 : 0));
    expect(said(nights, 'RU')).toContain('schedule: 22:00–03:00 UTC, Sunday to Thursday. Within');
  });

  it('is not found in two outages, or in failures that come at any hour', () => {
    expect(weekOf(inExams, 2).rhythm_hours).toEqual([]);
    const draws = fc.sample(fc.array(fc.nat(4), { minLength: 168, maxLength: 168 }), {
      seed: 1,
      numRuns: 50,
      unbiased: true,
    });
    for (const counts of draws) expect(weekOf((hour, day) => counts[(day - 1) * 24 + hour]!).rhythm_hours).toEqual([]);
  });
});
